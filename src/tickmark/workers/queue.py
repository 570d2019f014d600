"""The durable queue. DBOS decides where a task runs, and starts it again if its process was lost."""

import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from tickmark.agent.workspace import Workspace

Work = Callable[[Workspace, str], None]
Finder = Callable[[bool], Workspace]
"""Gives the demo workspace, or the user's own."""


@dataclass(frozen=True)
class Task:
    """`work(workspace, key)` must be safe to repeat, and record its own failures: it is not retried."""

    name: str
    work: Work
    at_once: int


class Queue:
    """One for the process, since DBOS is."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._workflow: Future[Any] | None = None
        self._shared = False
        self._lock = threading.RLock()

    def task(self, name: str, work: Work, *, at_once: int) -> Task:
        return self._tasks.setdefault(name, Task(name, work, at_once))

    def launch(self, home: Workspace, find: Finder, at_once: Mapping[str, int] | None = None) -> None:
        """Returns at once; `enqueue` waits until the queue is up. It closes with `home`."""
        self._shared = not home.database.is_sqlite
        self._workflow = ThreadPoolExecutor(1).submit(self._start, home, find, at_once or {})
        home.service(lambda _: self)

    def _start(self, home: Workspace, find: Finder, at_once: Mapping[str, int]) -> Any:
        from dbos import DBOS

        url = (
            home.database.engine.url
            if self._shared
            else sa.URL.create("sqlite", database=str(home.folder / "queue.db"))
        )
        DBOS(
            config={
                "name": "tickmark",
                "system_database_url": url.render_as_string(hide_password=False),
                "application_version": "1",  # Fixed, so that a new release finishes what the last one left.
                # A lone server takes its own work up again at once. Among several, each is a new executor.
                "executor_id": secrets.token_hex(6) if self._shared else "local",
                "log_level": "ERROR",
            }
        )

        @DBOS.workflow(name="task")
        def workflow(name: str, demo: bool, key: str) -> None:
            self._tasks[name].work(find(demo), key)

        DBOS.listen_queues(list(self._tasks))
        DBOS.launch()
        for task in self._tasks.values():
            DBOS.register_queue(
                task.name, worker_concurrency=at_once.get(task.name, task.at_once), polling_interval_sec=0.5
            )
        return workflow

    def enqueue(self, task: Task, workspace: Workspace, key: str) -> None:
        """A command on Postgres joins the shared queue. One on SQLite, and a demo beside Postgres, use a thread."""
        with self._lock:
            if not self._workflow and not workspace.database.is_sqlite:
                self.launch(workspace, lambda _: workspace)
        if not self._workflow or (self._shared and workspace.demo):
            threading.Thread(target=task.work, args=(workspace, key), daemon=True).start()
            return
        workflow = self._workflow.result()
        from dbos import DBOS

        DBOS.enqueue_workflow(task.name, workflow, task.name, workspace.demo, key)
        DBOS.wake_queue(task.name)

    def close(self) -> None:
        with self._lock:
            if self._workflow:
                self._workflow.exception()
                from dbos import DBOS

                DBOS.destroy(destroy_registry=True)
                self._workflow = None


queue = Queue()
