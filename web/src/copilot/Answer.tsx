import { LoaderCircle, Pencil, RotateCw } from "lucide-react";
import { lazy, Suspense } from "react";
import { Button, IconButton } from "@/ui/Button";
import { Markdown } from "@/ui/Markdown";
import { Failure } from "@/ui/States";
import { usageText } from "@/ui/usage";
import { draft } from "./state";
import { ToolResult } from "./ToolResult";
import type { ChatEvent, Shown } from "./useThread";

const RunInThread = lazy(() => import("@/features/desk/RunInThread"));

interface Props extends Shown {
  answering: boolean;
  last: boolean;
  send: (message: string) => void;
}

/** One question and its answer. */
export function Answer({ question, events, answering, last, send }: Props) {
  const of = <T extends ChatEvent["type"]>(type: T) =>
    events.filter((e): e is Extract<ChatEvent, { type: T }> => e.type === type);
  const [done] = of("done");
  const [run] = of("desk_run");
  const calls = of("tool_call");
  const sinceLookup = events.slice(events.findLastIndex((event) => event.type === "tool_result") + 1);
  const text = done?.text ?? sinceLookup.map((event) => (event.type === "text" ? event.delta : "")).join("");
  return (
    <article className="space-y-2">
      {question && (
        <p className="ml-auto w-fit max-w-[90%] rounded-lg bg-raised px-3 py-1.5 whitespace-pre-wrap wrap-anywhere">
          {question}
        </p>
      )}
      {calls.map((call, index) => {
        const result = events
          .slice(events.indexOf(call))
          .find((event) => event.type === "tool_result" && event.id === call.id);
        const found = result?.type === "tool_result" ? result : undefined;
        const choice = call.name === "ask_choice" ? found?.evidence[0] : undefined;
        if (!choice)
          return <ToolResult key={index} call={call} result={found} open={calls.length === 1} waiting={answering} />;
        return (
          <div key={index} className="flex flex-wrap gap-2">
            <p className="w-full">{choice.title}</p>
            {choice.rows.map(({ option }, i) => (
              <Button key={i} disabled={answering || !last} onClick={() => send(String(option))}>
                {option}
              </Button>
            ))}
          </div>
        );
      })}
      {run ? (
        <Suspense>
          <RunInThread id={run.id} />
        </Suspense>
      ) : (
        text && <Markdown text={text} />
      )}
      {!run && of("error").map((event, index) => <Failure key={index} error={new Error(event.detail)} />)}
      {!done && !answering && !run && !of("error").length && (
        <Failure error={new Error("This answer was interrupted.")} />
      )}
      {answering ? (
        !run && <LoaderCircle size={14} role="status" aria-label="Answering" className="animate-spin text-muted" />
      ) : (
        <div className="flex items-center text-xs text-muted">
          <span className="mr-auto">{done && usageText(done.usage)}</span>
          {last && question && (
            <IconButton label="Edit the question" icon={Pencil} onClick={() => draft.set(question)} />
          )}
          {last && question && <IconButton label="Ask again" icon={RotateCw} onClick={() => send(question)} />}
        </div>
      )}
    </article>
  );
}
