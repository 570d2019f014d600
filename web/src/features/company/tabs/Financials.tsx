import type { Column, Evidence } from "@/api/schema";
import { useTool } from "@/api/tools";
import { useUrlState } from "@/app/url";
import { usePublish } from "@/copilot/state";
import { Sourced } from "@/evidence/Sourced";
import { SeriesChart } from "@/ui/Chart";
import { Segmented } from "@/ui/Choice";
import { DataTable } from "@/ui/DataTable";
import { Panel } from "@/ui/Layout";
import { Async } from "@/ui/States";

/** Each statement's first line, and the lines that are charted. */
const STATEMENTS = {
  income: { first: "revenue", charted: ["revenue", "operating_income", "net_income"] },
  balance: { first: "cash", charted: ["total_assets", "total_liabilities", "equity"] },
  cash: { first: "operating_cash_flow", charted: ["operating_cash_flow", "capital_expenditure", "free_cash_flow"] },
};
type Statement = keyof typeof STATEMENTS;

function linesOf(evidence: Evidence, statement: Statement) {
  const starts = Object.values(STATEMENTS).map(({ first }) => evidence.columns.findIndex(({ key }) => key === first));
  const position = Object.keys(STATEMENTS).indexOf(statement);
  return evidence.columns
    .slice(starts[position], starts[position + 1])
    .filter(({ key }) => evidence.rows.some((row) => row[key] !== null));
}

function Statements({ evidence, statement }: { evidence: Evidence; statement: Statement }) {
  const lines = linesOf(evidence, statement);
  const oldestFirst = evidence.rows.toReversed();
  const charted = lines.filter(({ key }) => STATEMENTS[statement]?.charted.includes(key));
  return (
    <div className="space-y-3">
      <SeriesChart
        label={evidence.title}
        kind="bar"
        unit="money"
        currency={evidence.currency}
        x={oldestFirst.map((row) => String(row.end).slice(0, 7))}
        series={Object.fromEntries(
          charted.map(({ key, label }) => [label, oldestFirst.map((row) => row[key] as number | null)]),
        )}
      />
      <DataTable
        name={evidence.title}
        rows={lines}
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
    </div>
  );
}

export default function Financials({ symbol }: { symbol: string }) {
  const [period, setPeriod] = useUrlState<"annual" | "quarterly">("period", "annual");
  const [statement, setStatement] = useUrlState<Statement>("statement", "income");
  const statements = useTool("financial_statements", { symbol, period, count: period === "annual" ? 10 : 12 });
  usePublish({ Statement: `${period} ${statement}` });
  return (
    <Panel
      title="Financials"
      actions={
        <>
          <Segmented
            label="Statement"
            options={{ income: "Income", balance: "Balance sheet", cash: "Cash flow" }}
            value={statement}
            onChange={setStatement}
          />
          <Segmented
            label="Period"
            options={{ annual: "Annual", quarterly: "Quarterly" }}
            value={period}
            onChange={setPeriod}
          />
        </>
      }
    >
      <Async query={statements}>{({ evidence }) => <Statements evidence={evidence[0]!} statement={statement} />}</Async>
    </Panel>
  );
}
