import { useEffect, useId, useState, type ComponentProps } from "react";
import { useTool } from "@/api/tools";

export function useDebounced<T>(value: T, milliseconds = 250): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

export function useSymbolSearch(text: string) {
  const query = useDebounced(text.trim().slice(0, 100));
  return useTool("search_symbols", { query }, { enabled: query.length > 1 });
}

type Props = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  value: string;
  onChange: (symbol: string) => void;
};

/** A ticker, with suggestions as one types. */
export function SymbolInput({ value, onChange, className = "w-36", ...rest }: Props) {
  const list = useId();
  const [typed, setTyped] = useState("");
  const found = useSymbolSearch(typed).data?.data.rows;
  return (
    <>
      <input
        list={list}
        value={value}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(target.value.toUpperCase());
        }}
        placeholder="Symbol"
        autoComplete="off"
        spellCheck={false}
        className={`control ${className}`}
        {...rest}
      />
      <datalist id={list}>
        {found?.map((hit) => (
          <option key={hit.symbol} value={hit.symbol} label={hit.name} />
        ))}
      </datalist>
    </>
  );
}
