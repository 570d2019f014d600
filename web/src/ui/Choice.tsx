/** Picking one of a few. Options are given as `{ value: label }`. */
import clsx from "clsx";

interface Props<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

function Options<T extends string>({
  options,
  value,
  onChange,
  styles,
}: Props<T> & { styles: [string, string, string] }) {
  return (Object.keys(options) as T[]).map((option) => (
    <button
      key={option}
      type="button"
      aria-pressed={option === value}
      onClick={() => onChange(option)}
      className={clsx("shrink-0 font-medium whitespace-nowrap", styles[0], option === value ? styles[1] : styles[2])}
    >
      {options[option]}
    </button>
  ));
}

export function Segmented<T extends string>(props: Props<T>) {
  return (
    <div
      role="group"
      aria-label={props.label}
      className="inline-flex max-w-full overflow-x-auto rounded-md bg-raised p-0.5"
    >
      <Options {...props} styles={["rounded px-2 py-1 text-xs", "bg-surface shadow-xs", "text-muted hover:text-ink"]} />
    </div>
  );
}

export function Tabs<T extends string>(props: Props<T>) {
  return (
    <div role="group" aria-label={props.label} className="flex gap-5 overflow-x-auto border-b">
      <Options
        {...props}
        styles={["border-b-2 py-2", "border-accent", "border-transparent text-muted hover:text-ink"]}
      />
    </div>
  );
}
