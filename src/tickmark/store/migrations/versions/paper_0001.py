"""The paper account's orders."""

import sqlalchemy as sa
from alembic import op

revision = "paper_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "paper_orders",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("placed_on", sa.Date, nullable=False),
        *(sa.Column(name, sa.String, nullable=False) for name in ("symbol", "side", "type", "quantity")),
        sa.Column("price", sa.Double),
        sa.Column("cancelled_on", sa.Date),
        sa.Column("desk_run", sa.String),
    )
