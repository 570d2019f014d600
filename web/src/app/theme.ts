import { store } from "./store";

const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
export const theme = store<"light" | "dark">(system, { in: localStorage, as: "theme" });
document.documentElement.dataset.theme = theme.get();

export function toggleTheme() {
  const next = theme.get() === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

const TOKENS = [
  "surface",
  "raised",
  "line",
  "ink",
  "muted",
  "accent",
  "gain",
  "loss",
  "warn",
  "info",
  "opinion",
] as const;
export type Colors = Record<(typeof TOKENS)[number], string>;

/** The tokens as plain colours, which a canvas needs. */
export function colors(): Colors {
  const probe = document.body.appendChild(document.createElement("i"));
  const entries = TOKENS.map((token) => {
    probe.style.color = `var(--color-${token})`;
    return [token, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(entries) as Colors;
}
