import type { Column, Evidence } from "@/api/schema";
import { Sourced } from "@/evidence/Sourced";
import { DataTable } from "@/ui/DataTable";

/** As statements are printed: a row for each line, and a column for each period. */
export function ByPeriod({ evidence, lines }: { evidence: Evidence; lines: Column[] }) {
  return (
    <DataTable
      name={evidence.title}
      rows={lines.filter(({ key }) => evidence.rows.some((row) => row[key] !== null))}
      columns={[
        { key: "label", label: "Period ending" },
        ...evidence.rows.map((period, row) => ({
          key: String(period.end),
          label: String(period.end),
          unit: "money" as const,
          value: (line: Column) => period[line.key],
          render: (line: Column) => <Sourced evidence={evidence} row={row} column={line.key} />,
        })),
      ]}
    />
  );
}
