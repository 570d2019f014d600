"""Saved screens."""

import sqlalchemy as sa
from alembic import op

revision = "markets_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "saved_screens",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("criteria", sa.JSON, nullable=False),
    )
