import { memo, useMemo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";
import type { Evidence, Figure } from "@/api/schema";
import { tokensToElements, withTokens } from "@/evidence/marks";
import { Tick } from "@/evidence/Tick";
import { SourceLink } from "./Link";

interface Props {
  text: string;
  figures?: Figure[];
  evidence?: Evidence[];
}
const NONE: never[] = [];

const isCited = (href: string, evidence: Evidence[]) =>
  evidence.some(({ rows, origins, cites }) =>
    [...rows, ...origins, ...Object.values(cites).flatMap(Object.values)].some((it) => it.url === href),
  );

/**
 * A model's text, with a tick on each figure. Raw HTML stays text and images are dropped. A link works only if a
 * source gave its address, since one that the model composed could carry the user's data away.
 */
export const Markdown = memo(function Markdown({ text, figures = NONE, evidence = NONE }: Props) {
  const components = useMemo(
    (): Components => ({
      a: ({ href = "", children }) => (
        <SourceLink href={href.startsWith("/") || isCited(href, evidence) ? href : null}>{children}</SourceLink>
      ),
      data: ({ value }) => figures[Number(value)] && <Tick figure={figures[Number(value)]!} evidence={evidence} />,
      table: ({ children }) => <table tabIndex={0}>{children}</table>,
    }),
    [figures, evidence],
  );
  return (
    <div className="prose">
      <ReactMarkdown
        remarkPlugins={[[gfm, { singleTilde: false }]]}
        rehypePlugins={[tokensToElements]}
        disallowedElements={["img"]}
        components={components}
      >
        {withTokens(text, figures)}
      </ReactMarkdown>
    </div>
  );
});
