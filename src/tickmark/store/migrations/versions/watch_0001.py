"""Jobs, notices, alerts, automations, theses, the journal, briefs and dashboards."""

import sqlalchemy as sa
from alembic import op

revision = "watch_0001"
down_revision = "0001"


def upgrade() -> None:
    done = sa.text("status = 'done'")
    op.create_table(
        "job_passes",
        sa.Column("job", sa.String, primary_key=True),
        sa.Column("slot", sa.String, primary_key=True),
        sa.Column("attempt", sa.Integer, primary_key=True),
        sa.Column("status", sa.String, nullable=False, index=True),
        sa.Column("owner", sa.String, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False, index=True),
        sa.Column("seen_at", sa.DateTime, nullable=False),
        sa.Column("detail", sa.String),
        sa.Index("uq_job_passes_done", "job", "slot", unique=True, sqlite_where=done, postgresql_where=done),
    )
    op.create_table("job_pauses", sa.Column("job", sa.String, primary_key=True))
    op.create_table(
        "notices",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("date", sa.Date, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False, index=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("body", sa.String, nullable=False),
        sa.Column("link", sa.String, nullable=False),
        sa.Column("read", sa.Boolean, nullable=False),
    )
    op.create_table(
        "notice_deliveries",
        sa.Column("key", sa.String, sa.ForeignKey("notices.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("channel", sa.String, primary_key=True),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("created_on", sa.Date, nullable=False),
        sa.Column("condition", sa.JSON, nullable=False),
        sa.Column("fired_on", sa.Date),
    )
    op.create_table(
        "automations",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("message", sa.String, nullable=False),
        sa.Column("days", sa.String, nullable=False),
        sa.Column("at", sa.String, nullable=False),
        sa.Column("max_tokens", sa.Integer, nullable=False),
    )
    op.create_table(
        "theses",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("symbol", sa.String, nullable=False),
        sa.Column("claim", sa.String, nullable=False),
        sa.Column("opened_on", sa.Date, nullable=False),
        sa.Column("horizon", sa.Date),
        sa.Column("criteria", sa.JSON, nullable=False),
        sa.Column("by_eye", sa.JSON, nullable=False),
        sa.Column("desk_run", sa.String),
        sa.Column("closed_on", sa.Date),
    )
    op.create_table(
        "journal_entries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("date", sa.Date, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("symbol", sa.String),
        sa.Column("thesis", sa.String, sa.ForeignKey("theses.id", ondelete="CASCADE")),
        sa.Column("text", sa.String, nullable=False),
    )
    op.create_table(
        "briefs",
        sa.Column("date", sa.Date, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("body", sa.JSON, nullable=False),
    )
    op.create_table("visits", sa.Column("date", sa.Date, primary_key=True))
    op.create_table(
        "dashboard_tabs",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("symbol", sa.String),
        sa.Column("widgets", sa.JSON, nullable=False),
    )
