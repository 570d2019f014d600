"""The archive, rate limits, watchlists, threads and desk runs."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "archive_blobs",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("compressed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "archive_fetches",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("hash", sa.String, sa.ForeignKey("archive_blobs.hash"), nullable=False),
        sa.Column("fetched_at", sa.DateTime, nullable=False),
        sa.Index("ix_archive_fetches_key", "key", "fetched_at"),
    )
    op.create_table(
        "rate_slots",
        sa.Column("vendor", sa.String, primary_key=True),
        sa.Column("taken_at", sa.Double, nullable=False),
    )
    op.create_table(
        "model_calls",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("at", sa.DateTime, nullable=False, index=True),
        sa.Column("model", sa.String, nullable=False),
        sa.Column("purpose", sa.String, nullable=False, index=True),
        sa.Column("input_tokens", sa.Integer, nullable=False),
        sa.Column("cached_tokens", sa.Integer, nullable=False),
        sa.Column("output_tokens", sa.Integer, nullable=False),
        sa.Column("cost", sa.Double),
    )
    op.create_table(
        "watchlist_entries",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("symbol", sa.String, primary_key=True),
        sa.Column("added_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "threads",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("groups", sa.JSON, nullable=False),
        sa.Column("updated_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "exchanges",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("thread_id", sa.String, sa.ForeignKey("threads.id", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("question", sa.String, nullable=False),
        sa.Column("answer", sa.String, nullable=False),
        sa.Column("as_of", sa.Date, nullable=False),
        sa.Column("asked_at", sa.DateTime, nullable=False),
        sa.Column("events", sa.JSON, nullable=False),
        sa.Column("transcript", sa.JSON, nullable=False),
    )
    op.create_table(
        "desk_runs",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("symbol", sa.String, nullable=False, index=True),
        sa.Column("order", sa.JSON, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("rating", sa.String),
        sa.Column("error", sa.String),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("ended_at", sa.DateTime),
        sa.Column("owner", sa.String),
        sa.Column("seen_at", sa.DateTime),
    )
    op.create_table(
        "desk_events",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("run_id", sa.String, sa.ForeignKey("desk_runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("once", sa.String),
        sa.Column("type", sa.String, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
        sa.UniqueConstraint("run_id", "once", name="uq_desk_events_once"),
        sqlite_autoincrement=True,
    )
