"""The database: one engine per workspace, migrated when it is opened."""

from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, ClassVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import DeclarativeBase, Session, sessionmaker


class Instant(sa.TypeDecorator[datetime]):
    """A timezone-aware time. SQLite has none, so it is stored as UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    type_annotation_map: ClassVar = {datetime: Instant, dict[str, Any]: sa.JSON, list[Any]: sa.JSON, float: sa.Double}


def _tune_sqlite(connection: Any, _: Any) -> None:
    for pragma in ("journal_mode=WAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


class Database:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        address = sa.make_url(url) if url else sa.URL.create("sqlite", database=str(folder / "tickmark.db"))
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.engine = sa.create_engine(
            address, connect_args={"timeout": 30} if self.is_sqlite else {}, max_overflow=40, hide_parameters=True
        )
        if self.is_sqlite:
            sa.event.listen(self.engine, "connect", _tune_sqlite)
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)
        # A server and a command can open a new workspace at the same moment.
        with FileLock(folder / "migrate.lock"), self.engine.begin() as connection:
            if self.is_sqlite:  # Its driver would otherwise commit each schema change by itself.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "tickmark.store:migrations")
            command.upgrade(config, "heads")  # Each feature has its own branch of revisions.

    def session(self) -> AbstractContextManager[Session]:
        """A transaction: committed when the block ends, rolled back if it raises."""
        return self._sessions.begin()

    def insert(self, table: type[Base]) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update` on either database."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def close(self) -> None:
        self.engine.dispose()
