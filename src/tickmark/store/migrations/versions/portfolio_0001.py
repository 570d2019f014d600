"""The ledger and its accounts."""

import sqlalchemy as sa
from alembic import op

revision = "portfolio_0001"
down_revision = "0001"


def _text(*names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=nullable) for name in names]


def upgrade() -> None:
    op.create_table(
        "portfolio_accounts",
        sa.Column("name", sa.String, primary_key=True),
        *_text("currency", "method"),
        sa.Column("taxable", sa.Boolean, nullable=False),
        sa.Column("margin", sa.Boolean, nullable=False),
        sa.Column("label", sa.String),
    )
    op.create_table(
        "portfolio_transactions",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("account", sa.String, nullable=False, index=True),
        sa.Column("date", sa.Date, nullable=False),
        *_text("kind", "currency", "amount", "fee", "cash_currency", "note"),
        *_text("symbol", "quantity", "price", "new_symbol", "new_quantity", "ratio", "cost", nullable=True),
        sa.Column("short", sa.Boolean, nullable=False),
        sa.Column("acquired", sa.Date),
        sa.Column("batch", sa.Integer, index=True),
        *_text("source", "mark", nullable=True),
    )
    op.create_table("portfolio_aliases", sa.Column("identifier", sa.String, primary_key=True), *_text("symbol"))
    op.create_table(
        "portfolio_choices",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("values", sa.JSON, nullable=False),
    )
