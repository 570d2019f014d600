from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tickmark.app.server import api
from tickmark.store.database import Base


def test_migrations_build_the_tables_that_the_code_declares(real):
    api()  # imports every feature
    with real.workspace.database.engine.connect() as connection:
        # Full-text indexes have no ORM class.
        options = {"include_name": lambda name, *_: "_fts" not in (name or "")}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), Base.metadata) == []
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
