import { Page, Panel } from "@/ui/Layout";
import { History } from "./History";
import { StartForm } from "./StartForm";

export default function DeskPage() {
  return (
    <Page title="Desk" subtitle="The case for and against, and a rating. Nothing is ever executed.">
      <Panel title="New run">
        <StartForm />
      </Panel>
      <Panel title="History">
        <History />
      </Panel>
    </Page>
  );
}
