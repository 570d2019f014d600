"""Source health."""

import sqlalchemy as sa
from alembic import op

revision = "data_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "source_health",
        sa.Column("source", sa.String, primary_key=True),
        sa.Column("failing", sa.Boolean, nullable=False),
        sa.Column("succeeded_at", sa.DateTime),
        sa.Column("failed_at", sa.DateTime),
        sa.Column("error", sa.String),
    )
