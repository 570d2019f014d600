import { memo } from "react";
import ReactMarkdown from "react-markdown";
import gfm from "remark-gfm";
import { SourceLink } from "./Link";

/** A model's text. Raw HTML stays text, and images are dropped, since loading one would tell its host. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="prose">
      <ReactMarkdown
        remarkPlugins={[[gfm, { singleTilde: false }]]}
        disallowedElements={["img"]}
        components={{ a: ({ href, children }) => <SourceLink href={href}>{children}</SourceLink> }}
      >
        {text}
      </ReactMarkdown>
    </div>
  );
});
