from tickmark.agent.context import Context
from tickmark.features.dashboards.tools import add_tab


def seed(ctx: Context) -> None:
    add_tab(ctx, "Company", "company", "HALO.DEMO")
    add_tab(ctx, "My book", "portfolio")
