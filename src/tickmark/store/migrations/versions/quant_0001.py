"""Saved strategies."""

import sqlalchemy as sa
from alembic import op

revision = "quant_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "quant_strategies",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("about", sa.String, nullable=False),
        sa.Column("rule", sa.JSON, nullable=False),
    )
