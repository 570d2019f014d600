"""The library: documents, their pages, and a full-text index of the pages."""

import sqlalchemy as sa
from alembic import op

revision = "library_0001"
down_revision = "0001"

_FULL_TEXT = {
    "sqlite": (
        "CREATE VIRTUAL TABLE library_pages_fts USING fts5"
        "(text, content=library_pages, content_rowid=id, tokenize='porter unicode61')",
        "CREATE TRIGGER library_pages_fts_add AFTER INSERT ON library_pages BEGIN"
        " INSERT INTO library_pages_fts(rowid, text) VALUES (new.id, new.text); END",
        "CREATE TRIGGER library_pages_fts_remove AFTER DELETE ON library_pages BEGIN"
        " INSERT INTO library_pages_fts(library_pages_fts, rowid, text) VALUES ('delete', old.id, old.text); END",
    ),
    "postgresql": (
        "ALTER TABLE library_pages ADD text_fts tsvector GENERATED ALWAYS AS (to_tsvector('english', text)) STORED",
        "CREATE INDEX ix_library_pages_fts ON library_pages USING gin (text_fts)",
    ),
}


def upgrade() -> None:
    op.create_table(
        "library_documents",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("fingerprint", sa.String, nullable=False, unique=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("symbol", sa.String),
        sa.Column("date", sa.Date),
        sa.Column("known_at", sa.DateTime),
        sa.Column("url", sa.String),
        sa.Column("filename", sa.String),
        sa.Column("original", sa.LargeBinary),
        sa.Column("pages", sa.Integer, nullable=False),
        sa.Column("blank_pages", sa.Integer, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("shelved", sa.Boolean, nullable=False),
        sa.Column("added_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "library_pages",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "document", sa.String, sa.ForeignKey("library_documents.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("statement", sa.String),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("vectors", sa.LargeBinary),
    )
    for statement in _FULL_TEXT[op.get_bind().dialect.name]:
        op.execute(statement)
