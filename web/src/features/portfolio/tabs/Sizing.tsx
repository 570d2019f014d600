import { useState } from "react";
import { useTool } from "@/api/tools";
import { useUrlState } from "@/app/url";
import { Stats } from "@/evidence/Sourced";
import { Button } from "@/ui/Button";
import { Panel } from "@/ui/Layout";
import { Link } from "@/ui/Link";
import { Async } from "@/ui/States";
import { Form, Input, numberOf, type Values } from "../Form";

export function Sizing() {
  const [symbol] = useUrlState("symbol", "");
  const [entry] = useUrlState("entry", "");
  const [stop] = useUrlState("stop", "");
  const [run] = useUrlState("desk_run", "");
  const [asked, setAsked] = useState<Values>({ symbol, entry, stop, risk: "1", cap: "20" });
  const size = useTool(
    "size_position",
    {
      symbol: asked.symbol ?? "",
      entry: numberOf(asked.entry),
      stop: numberOf(asked.stop),
      risk: numberOf(asked.risk, 100),
      max_weight: numberOf(asked.cap, 100),
      capital: numberOf(asked.capital),
    },
    { enabled: !!asked.symbol },
  );
  const order = (ticker: string, shares: number) =>
    new URLSearchParams({
      tab: "paper",
      symbol: ticker,
      side: "buy",
      quantity: String(shares),
      ...(run && ticker === symbol && { desk_run: run }),
    });
  return (
    <Panel title="Size a position">
      <Form onSubmit={setAsked}>
        <Input label="Symbol" name="symbol" required defaultValue={symbol} />
        <Input label="Entry" name="entry" type="number" defaultValue={entry} placeholder="Last close" />
        <Input label="Stop" name="stop" type="number" defaultValue={stop} placeholder="20-day low" />
        <Input label="Risk, % of capital" name="risk" type="number" defaultValue="1" />
        <Input label="Largest weight, %" name="cap" type="number" defaultValue="20" />
        <Input label="Capital" name="capital" type="number" placeholder="The portfolio" />
        <Button type="submit">Size it</Button>
      </Form>
      {asked.symbol && (
        <Async query={size}>
          {({ data, evidence }) => (
            <div className="mt-4 space-y-2">
              <Stats
                evidence={evidence[0]}
                shape="tiles"
                keys={["shares", "position_value", "weight", "loss_at_stop", "stop"]}
              />
              <p>
                A {data.side} position, limited by the {data.limited_by}.{" "}
                {data.side === "long" && data.shares > 0 && (
                  <Link href={`/portfolio?${order(data.symbol!, data.shares)}`}>Try it on paper</Link>
                )}
              </p>
            </div>
          )}
        </Async>
      )}
    </Panel>
  );
}
