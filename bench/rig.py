"""What the benchmarks share: a real server, with fakes at the far end of the network."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from tests.support.model import FakeModel
from tests.support.server import Server
from tests.support.vendors import FakeVendors


class SlowModel(FakeModel):
    """Takes `seconds` over each reply, and notes when each began and ended."""

    seconds = 1.0

    def reset(self) -> None:
        super().reset()
        self.spans: list[tuple[float, float]] = []

    def respond(self, path: str, headers: Any, body: bytes) -> Any:
        began = time.monotonic()
        time.sleep(self.seconds)
        self.spans.append((began, time.monotonic()))
        return super().respond(path, headers, body)


@contextmanager
def running(model: FakeModel, vendors: FakeVendors | None = None, **settings: Any) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as home, closing(vendors or FakeVendors()) as sources, closing(model):
        server = Server(home, source_gateway=sources.url, **model.settings, **settings)
        try:
            yield server
        finally:
            server.kill()
