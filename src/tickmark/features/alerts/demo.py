from tickmark.agent.context import Context
from tickmark.features.alerts import alerts
from tickmark.features.alerts.tools import create_automation


def seed(ctx: Context) -> None:
    alerts.create(ctx, alerts.condition_for("earnings", "HALO.DEMO", 3, None))
    alerts.create(ctx, alerts.condition_for("when", "TERN.DEMO", None, "RSI below 30"))
    alerts.create(ctx, alerts.condition_for("drawdown", None, 0.15, None))
    create_automation(ctx, "/review", "fri", "17:00")
