from decimal import Decimal

from tickmark.agent.context import Context
from tickmark.features.paper import service


def seed(ctx: Context) -> None:
    for days, symbol, dollars in ((120, "QUIL.DEMO", 12_000), (40, "TERN.DEMO", 9_000)):
        then = ctx.workspace.context(ctx.as_of.days_ago(days))
        service.place(then, symbol, "buy", Decimal(int(dollars / then.market.bars(symbol).value.close[-1])))
    last = float(ctx.market.bars("HALO.DEMO").value.close[-1])
    service.place(ctx, "HALO.DEMO", "buy", Decimal(int(8_000 / last)), "limit", round(last * 0.9, 2))
