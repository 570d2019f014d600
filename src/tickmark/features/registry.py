"""Finds each feature's parts by their file names, so that adding a feature touches no shared list.

tools.py    `catalogue`, its tools
routes.py   `router`, its routes under /api
demo.py     `seed(ctx)`, run once in a new demo workspace
jobs.py     `jobs(workspace)`, its scheduled jobs
startup.py  `start(workspace)`, run in the background when a server opens a workspace
"""

import importlib
import threading
from functools import cache
from pathlib import Path
from types import ModuleType

from filelock import FileLock

from tickmark.agent.catalogue import Catalogue
from tickmark.agent.context import Context
from tickmark.agent.workspace import Workspace
from tickmark.core.clock import AsOf, Clock, system_clock
from tickmark.core.settings import SettingsStore


def parts(name: str) -> list[ModuleType]:
    files = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [importlib.import_module(f"{__package__}.{file.parent.name}.{name}") for file in files]


@cache
def catalogue() -> Catalogue:
    return Catalogue(tool for module in parts("tools") for tool in module.catalogue)


def open_workspace(
    settings: SettingsStore | None = None, *, demo: bool = False, clock: Clock = system_clock
) -> Workspace:
    workspace = Workspace(settings or SettingsStore(), catalogue(), demo=demo, clock=clock)
    if demo:
        with FileLock(workspace.folder / "seed.lock"):
            for module in parts("demo"):
                seeded = workspace.folder / f".seeded-{module.__name__.split('.')[-2]}"
                if not seeded.exists():
                    module.seed(Context(workspace, AsOf.at(None, clock())))
                    seeded.touch()
    return workspace


class Workspaces:
    """A server's own workspace and its demo, each opened on first use. With `only_demo`, both are the demo."""

    def __init__(self, settings: SettingsStore, *, only_demo: bool = False) -> None:
        self.settings = settings
        self.only_demo = only_demo
        self._open: dict[bool, Workspace] = {}
        self._lock = threading.Lock()

    def get(self, demo: bool = False) -> Workspace:
        demo = demo or self.only_demo
        if demo not in self._open:
            with self._lock:
                if demo not in self._open:
                    self._open[demo] = workspace = open_workspace(self.settings, demo=demo)
                    for module in parts("startup"):
                        threading.Thread(target=module.start, args=(workspace,), daemon=True).start()
        return self._open[demo]

    def close(self) -> None:
        for workspace in self._open.values():
            workspace.close()
