import { Download, Stethoscope } from "lucide-react";
import type { ComponentType } from "react";
import { api, useWrite } from "@/api/client";
import { useTool, useToolAction } from "@/api/tools";
import { EvidenceTable } from "@/evidence/Sourced";
import { Button } from "@/ui/Button";
import { Badge, Page, Panel, type Tone } from "@/ui/Layout";
import { Link } from "@/ui/Link";
import { Async, Failure, Notes } from "@/ui/States";
import { Spend } from "./Spend";

/** Another feature adds to this page with features/NAME/DataPanel.tsx. */
const others = import.meta.glob<ComponentType>("../*/DataPanel.tsx", { eager: true, import: "default" });
const TONES: Record<string, Tone> = { Working: "gain", Failing: "loss", "Not set up": "warn" };

function Sources() {
  const health = useTool("source_health", {});
  const trial = useWrite(() => api.POST("/api/data/try-sources"));
  const failed = trial.data?.filter(({ status }) => status === "failed");
  return (
    <Panel
      title="Sources"
      actions={
        <Button icon={Stethoscope} busy={trial.isPending} onClick={() => trial.mutate()}>
          Try each source
        </Button>
      }
    >
      <Failure error={trial.error} />
      {failed && (
        <div role="status" className="mb-3">
          {failed.length ? `${failed.length} did not work:` : "Every source that is set up works."}
          <Notes notes={failed.map(({ name, detail }) => `${name}: ${detail}`)} />
        </div>
      )}
      <Async query={health}>
        {({ evidence }) => (
          <EvidenceTable
            evidence={evidence[0]}
            columns={[
              "source",
              {
                key: "status",
                label: "Status",
                render: ({ status }) => <Badge tone={TONES[String(status)]}>{status}</Badge>,
              },
              "last_success",
              "last_failure",
              {
                key: "last_error",
                label: "Last error",
                value: (row) => row.to_do ?? row.last_error,
                render: (row) => (row.to_do ? <Link href="/settings">{row.to_do}</Link> : (row.last_error ?? "—")),
              },
              "gives",
            ]}
          />
        )}
      </Async>
    </Panel>
  );
}

function Coverage() {
  const coverage = useTool("data_coverage", {});
  const ingest = useToolAction("ingest_history");
  const gaps = ingest.data?.data.rows.flatMap(({ symbol, gaps }) => (gaps ? [`${symbol}: ${gaps}`] : []));
  return (
    <Panel
      title="Stored for what you hold and watch"
      actions={
        <Button icon={Download} busy={ingest.isPending} onClick={() => ingest.mutate({})}>
          Download history
        </Button>
      }
    >
      <Failure error={ingest.error} />
      {gaps && (
        <div role="status" className="mb-3">
          {gaps.length ? "Downloaded, with gaps:" : "Downloaded."}
          <Notes notes={gaps} />
        </div>
      )}
      <Async query={coverage} quiet>
        {({ evidence }) => (
          <EvidenceTable
            evidence={evidence[0]}
            limit={15}
            empty={<Link href="/watchlists">Watch a symbol to see its coverage</Link>}
          />
        )}
      </Async>
    </Panel>
  );
}

export default function DataPage() {
  return (
    <Page title="Data">
      <Sources />
      <Coverage />
      <Spend />
      {Object.entries(others).map(([file, Other]) => (
        <Other key={file} />
      ))}
    </Page>
  );
}
