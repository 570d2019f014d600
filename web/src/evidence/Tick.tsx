import { Check, TriangleAlert } from "lucide-react";
import type { Evidence, Figure } from "@/api/schema";
import { selection } from "./selection";

const MEANINGS: Record<Figure["status"], string> = {
  quoted: "Checked: the source has this figure. That does not make the source, or the argument, right.",
  derived: "Checked: it follows from these figures.",
  given: "You gave this figure.",
  proposed: "An opinion about the future. There is nothing to check it against.",
  contradicted: "Contradicted.",
  unsupported: "Unsupported.",
};
const isFlagged = ({ status }: Figure) => status === "contradicted" || status === "unsupported";

export function Tick({ figure, evidence }: { figure: Figure; evidence: Evidence[] }) {
  const verdict = [MEANINGS[figure.status], figure.reason].filter(Boolean).join(" ");
  const proposed = figure.status === "proposed";
  const Icon = isFlagged(figure) ? TriangleAlert : Check;
  const look = isFlagged(figure)
    ? "bg-loss/10 px-0.5 text-loss"
    : proposed
      ? "text-opinion italic"
      : "hover:bg-accent/10";
  const open = () =>
    selection.set({
      title: figure.text,
      verdict,
      formula: figure.formula,
      spots: figure.sources.flatMap((source) =>
        evidence.filter(({ id }) => id === source.evidence).map((found) => ({ ...source, evidence: found })),
      ),
    });
  return (
    <button
      type="button"
      title={verdict}
      data-status={figure.status}
      onClick={open}
      className={`inline rounded whitespace-nowrap tabular-nums ${look}`}
    >
      {figure.text}
      {!proposed && (
        <Icon
          size={11}
          strokeWidth={3}
          aria-hidden
          className={`ml-px inline align-text-top ${isFlagged(figure) ? "" : "text-accent"}`}
        />
      )}
      <span className="sr-only"> ({figure.status})</span>
    </button>
  );
}

/** "14 checked, 1 unsupported", and the reason for each figure that failed. */
export function Tally({ figures, corrected = [] }: { figures: Figure[]; corrected?: string[] }) {
  if (!figures.length && !corrected.length) return null;
  const group = ({ status }: Figure) => (["quoted", "derived", "given"].includes(status) ? "checked" : status);
  const counts = ["checked", "proposed", "contradicted", "unsupported"].flatMap((name) => {
    const count = figures.filter((figure) => group(figure) === name).length;
    return count ? [`${count} ${name}`] : [];
  });
  const summary = [...counts, ...(corrected.length ? [`${corrected.length} corrected`] : [])].join(", ");
  const flagged = figures.filter(isFlagged);
  if (!flagged.length && !corrected.length) return <p className="text-xs text-muted">{summary}</p>;
  return (
    <details className="text-xs" open={flagged.length > 0 && flagged.length < 4}>
      <summary className={flagged.length ? "text-loss" : "text-muted"}>{summary}</summary>
      <ul className="mt-1 space-y-0.5 text-muted">
        {flagged.map((figure) => (
          <li key={figure.start}>
            {figure.text}: {figure.reason}
          </li>
        ))}
        {corrected.map((line, index) => (
          <li key={index}>The first draft said {line}</li>
        ))}
      </ul>
    </details>
  );
}
