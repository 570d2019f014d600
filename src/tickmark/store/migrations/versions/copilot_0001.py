"""Actions, saved commands, specialists and artifacts."""

import sqlalchemy as sa
from alembic import op

revision = "copilot_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("tool", sa.String, nullable=False),
        sa.Column("arguments", sa.JSON, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("changes", sa.JSON, nullable=False),
        sa.Column("at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "commands",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("description", sa.String, nullable=False),
        sa.Column("template", sa.String, nullable=False),
    )
    op.create_table(
        "specialists",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("declaration", sa.JSON, nullable=False),
    )
    op.create_table(
        "artifacts",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("thread_id", sa.String, sa.ForeignKey("threads.id", ondelete="CASCADE"), index=True),
        sa.Column("body", sa.JSON, nullable=False),
    )
