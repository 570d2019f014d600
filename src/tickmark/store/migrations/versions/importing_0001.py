"""Past imports and column mappings."""

import sqlalchemy as sa
from alembic import op

revision = "importing_0001"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "import_batches",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("file", "layout", "account")),
        sa.Column("added", sa.Integer, nullable=False),
        sa.Column("imported_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "import_mappings",
        sa.Column("header", sa.String, primary_key=True),
        sa.Column("options", sa.JSON, nullable=False),
    )
