"""The desk's calls and their lessons."""

import sqlalchemy as sa
from alembic import op

revision = "desk_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "desk_calls",
        sa.Column("log", sa.String, primary_key=True),
        sa.Column("symbol", sa.String, primary_key=True),
        sa.Column("date", sa.Date, primary_key=True),
        sa.Column("run_id", sa.String, nullable=False),
        sa.Column("rating", sa.String, nullable=False),
        sa.Column("reasoning", sa.String, nullable=False),
        sa.Column("holding_days", sa.Integer, nullable=False),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("known_on", sa.Date),
        sa.Column("outcome", sa.JSON),
        sa.Column("lesson", sa.String),
        sa.Column("written_at", sa.DateTime),
        sa.Column("written_by", sa.String),
    )
