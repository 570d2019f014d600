import clsx from "clsx";
import { ArrowUp, Square } from "lucide-react";
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { IconButton } from "@/ui/Button";
import { useCompletions } from "./completions";
import { draft } from "./state";

interface Props {
  answering: boolean;
  send: (message: string) => void;
  stop: () => void;
  above: ReactNode;
  beside: ReactNode;
}

export function Composer({ answering, send, stop, above, beside }: Props) {
  const text = draft.useValue();
  const box = useRef<HTMLTextAreaElement>(null);
  const { options, help } = useCompletions(text);
  const [steps, setSteps] = useState(0);
  const chosen = options.at(steps % (options.length || 1));
  useEffect(() => void (text && box.current?.focus()), [text]);

  function submit() {
    if (answering || !text.trim()) return;
    send(text.trim());
    draft.set("");
  }

  function onKeyDown(event: KeyboardEvent) {
    const enter = event.key === "Enter" && !event.shiftKey && !event.nativeEvent.isComposing;
    if (chosen && ["ArrowDown", "ArrowUp"].includes(event.key)) setSteps(steps + (event.key === "ArrowDown" ? 1 : -1));
    else if (chosen && chosen.word !== text && (enter || event.key === "Tab")) draft.set(`${chosen.word} `);
    else if (enter) submit();
    else return;
    event.preventDefault();
  }

  return (
    <div className="relative rounded-lg border bg-surface p-2 focus-within:border-accent">
      {chosen && (
        <ul
          aria-label="Completions"
          className="absolute inset-x-0 bottom-full z-10 mb-1 rounded-lg border bg-surface p-1 shadow-lg"
        >
          {options.map((option) => (
            <li key={option.word}>
              <button
                tabIndex={-1}
                aria-current={option === chosen}
                onClick={() => draft.set(`${option.word} `)}
                className={clsx("block w-full truncate rounded px-2 py-1 text-left", option === chosen && "bg-raised")}
              >
                <span className="font-medium">{option.word}</span> <span className="text-muted">{option.help}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {above}
      <textarea
        ref={box}
        aria-label="Message"
        rows={2}
        value={text}
        onChange={({ target }) => {
          draft.set(target.value);
          setSteps(0);
        }}
        onKeyDown={onKeyDown}
        placeholder="Ask, or type / for commands and @ for the desk"
        className="block field-sizing-content max-h-48 min-h-10 w-full resize-none px-1 outline-none placeholder:text-muted"
      />
      {help && <p className="px-1 pb-1 text-xs text-muted">{help}</p>}
      <div className="flex items-center justify-between">
        {beside}
        {answering ? (
          <IconButton label="Stop" icon={Square} onClick={stop} />
        ) : (
          <IconButton label="Send" icon={ArrowUp} onClick={submit} disabled={!text.trim()} />
        )}
      </div>
    </div>
  );
}
