import asyncio

from tickmark.agent.context import Context
from tickmark.features.today.briefs import compose


def seed(ctx: Context) -> None:
    asyncio.run(compose(ctx, "morning", summarise=False))
