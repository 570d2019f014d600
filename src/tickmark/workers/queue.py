"""The durable queue. DBOS decides where a task runs, and starts it again if its process was lost."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from tickmark.agent.workspace import Workspace

Work = Callable[[Workspace, str], None]


@dataclass(frozen=True)
class Task:
    """`work(workspace, key)` must be safe to repeat, and record its own failures: it is not retried."""

    name: str
    work: Work
    at_once: int


class Queue:
    """One for the process, since DBOS is. Where none was launched, as in a command, a task runs in a thread."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}
        self._workflow: Any = None
        self._launch: threading.Thread | None = None

    def task(self, name: str, work: Work, *, at_once: int) -> Task:
        return self._tasks.setdefault(name, Task(name, work, at_once))

    def launch(self, home: Workspace, workspace_for: Callable[[bool], Workspace]) -> None:
        """Returns at once; `enqueue` waits until the queue is up."""
        self._launch = threading.Thread(target=self._start, args=(home, workspace_for), daemon=True)
        self._launch.start()

    def _start(self, home: Workspace, workspace_for: Callable[[bool], Workspace]) -> None:
        from dbos import DBOS

        url = home.database.engine.url
        if home.database.is_sqlite:
            url = sa.URL.create("sqlite", database=str(home.folder / "queue.db"))
        # A fixed version lets a new release finish what the last one left.
        DBOS(
            config={
                "name": "tickmark",
                "system_database_url": url.render_as_string(hide_password=False),
                "application_version": "1",
                "log_level": "ERROR",
            }
        )

        @DBOS.workflow(name="task")
        def workflow(name: str, demo: bool, key: str) -> None:
            self._tasks[name].work(workspace_for(demo), key)

        DBOS.launch()
        for task in self._tasks.values():
            DBOS.register_queue(task.name, worker_concurrency=task.at_once, polling_interval_sec=0.5)
        self._workflow = workflow

    def enqueue(self, task: Task, workspace: Workspace, key: str) -> None:
        if not self._launch:
            threading.Thread(target=task.work, args=(workspace, key), daemon=True).start()
            return
        self._launch.join()
        from dbos import DBOS

        DBOS.enqueue_workflow(task.name, self._workflow, task.name, workspace.demo, key)
        DBOS.wake_queue(task.name)

    def close(self) -> None:
        if self._launch:
            self._launch.join()
            from dbos import DBOS

            DBOS.destroy(destroy_registry=True)
            self._launch = None


queue = Queue()
