import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tickmark.app.server import api
from tickmark.core.errors import Refused
from tickmark.features import registry
from tickmark.store import schema
from tickmark.store.database import Base, Database


def test_migrations_build_the_tables_that_the_code_declares(either):
    api(), registry.parts("jobs")  # which import every feature
    with either.workspace.database.engine.connect() as connection:
        # Full-text indexes have no ORM class.
        options = {"include_name": lambda name, *_: "_fts" not in (name or "")}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), Base.metadata) == []


def test_an_upgrade_backs_up_first_and_a_newer_database_is_refused(tmp_path):
    with sa.create_engine(f"sqlite:///{tmp_path}/tickmark.db", poolclass=sa.NullPool).begin() as connection:
        schema.upgrade(connection, ["0001"])
    Database(tmp_path).close()
    (backup,) = (tmp_path / "backups").iterdir()
    with (
        closing(sqlite3.connect(backup)) as old,
        closing(sqlite3.connect(tmp_path / "tickmark.db", isolation_level=None)) as new,
    ):
        assert old.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
        assert new.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        new.execute("INSERT INTO alembic_version VALUES ('from_the_future')")
    with pytest.raises(Refused, match="newer Tickmark"):
        Database(tmp_path)
