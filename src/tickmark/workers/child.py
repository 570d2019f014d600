"""The parent's end of a child process."""

import os
import queue
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Generic, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from tickmark.core.errors import WorkerFailed

M = TypeVar("M")


class Died(WorkerFailed):
    pass


class Stalled(WorkerFailed):
    pass


class Child(Generic[M]):
    """Runs `module.serve(pipe)` in a process of its own. `name` is for messages: "The desk process"."""

    def __init__(self, name: str, module: str, replies: TypeAdapter[M], env: Mapping[str, str] | None = None) -> None:
        self._name = name
        self._replies = replies
        self._inbox: queue.SimpleQueue[M | None] = queue.SimpleQueue()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tickmark.workers.pipe", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **(env or {})},
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                with suppress(ValidationError):  # printed before the child had claimed the pipe
                    self._inbox.put(self._replies.validate_json(line))
        self._inbox.put(None)

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def send(self, message: BaseModel) -> None:
        assert self.process.stdin
        with suppress(BrokenPipeError, ValueError):  # `receive` reports the death.
            self.process.stdin.write(message.model_dump_json().encode() + b"\n")
            self.process.stdin.flush()

    def receive(self, timeout: float) -> M:
        try:
            message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            raise Stalled(f"{self._name} gave no sign of life for {timeout:g} seconds.") from None
        if message is None:
            self._inbox.put(None)
            raise Died(f"{self._name} ended unexpectedly (exit status {self.process.wait()}).")
        return message

    def kill(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        with suppress(BrokenPipeError):
            self.process.stdin.close()
