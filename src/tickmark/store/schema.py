"""Versions of the schema, and copying a workspace between databases."""

import datetime as dt
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from tickmark.core.errors import Refused

_BATCH = 200


def _config(connection: sa.Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "tickmark.store:migrations")
    return config


def revisions_of(connection: sa.Connection) -> set[str]:
    return set(MigrationContext.configure(connection).get_current_heads())


@cache
def _known_revisions() -> tuple[set[str], set[str]]:
    """All of them, and the heads."""
    scripts = ScriptDirectory.from_config(_config())
    return {script.revision for script in scripts.walk_revisions()}, set(scripts.get_heads())


def is_behind(revisions: set[str]) -> bool:
    known, heads = _known_revisions()
    if revisions - known:
        raise Refused(
            "This workspace was written by a newer Tickmark. Upgrade Tickmark to open it; nothing was changed."
        )
    return revisions != heads


def upgrade(connection: sa.Connection, revisions: Iterable[str] = ("heads",)) -> None:
    """Each feature has its own branch of revisions, so there are several heads."""
    for revision in revisions:
        command.upgrade(_config(connection), revision)


def tables_of(connection: sa.Connection) -> dict[str, sa.Table]:
    """Ours, parents first. Full-text indexes rebuild themselves, and checkpoints are not worth keeping."""
    found = sa.MetaData()
    found.reflect(connection, only=lambda name, _: not ("_fts" in name or name.startswith(("alembic", "checkpoint"))))
    return {table.name: table for table in found.sorted_tables}


def copy_rows(source: sa.Connection, target: sa.Connection) -> None:
    """Replaces all that `target` holds. Both must be at the same revisions."""
    theirs, ours = tables_of(source), tables_of(target)
    shared = [table for name, table in ours.items() if name in theirs]
    for table in reversed(shared):
        target.execute(sa.delete(table))
    for table in shared:
        columns = [column for column in theirs[table.name].columns if "_fts" not in column.name]
        query = sa.select(*columns).order_by(*theirs[table.name].primary_key).execution_options(yield_per=_BATCH)
        for batch in source.execute(query).mappings().partitions():
            target.execute(sa.insert(table), [dict(row) for row in batch])
        if target.dialect.name == "postgresql" and (serial := table.autoincrement_column) is not None:
            sequence = sa.func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(sa.select(sa.func.setval(sequence, sa.func.coalesce(sa.func.max(serial), 0) + 1, False)))


def snapshot(engine: sa.Engine, file: Path) -> Path:
    """A consistent copy as one SQLite file, whichever database this is. Writers carry on meanwhile."""
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    draft = file.with_name(f"{file.name}.partial")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        if engine.dialect.name == "sqlite":
            with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as source:
                source.exec_driver_sql("VACUUM INTO ?", (str(draft),))
        else:
            copy = sa.create_engine(sa.URL.create("sqlite", database=str(draft)), poolclass=sa.NullPool)
            with (
                engine.connect().execution_options(isolation_level="REPEATABLE READ") as source,
                copy.begin() as target,
            ):
                upgrade(target, revisions_of(source))
                copy_rows(source, target)
        return draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def backup_name(folder: Path, occasion: str) -> Path:
    return folder / "backups" / f"{occasion}-{dt.datetime.now(dt.UTC):%Y%m%d-%H%M%S}.db"
