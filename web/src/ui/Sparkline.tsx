export function Sparkline({ values, label }: { values: number[]; label: string }) {
  if (values.length < 2) return null;
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map(
    (value, i) => `${(i / (values.length - 1)) * 88},${21 - ((value - low) / (high - low || 1)) * 20}`,
  );
  return (
    <svg
      width="88"
      height="22"
      role="img"
      aria-label={label}
      className={values.at(-1)! >= values[0]! ? "text-gain" : "text-loss"}
    >
      <polyline points={points.join(" ")} fill="none" stroke="currentColor" strokeWidth="1.25" />
    </svg>
  );
}
