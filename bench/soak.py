"""Desk runs, chats and imports while processes are killed and the far ends misbehave. `python -m bench.soak RUNS`"""

import random
import sys
import time
from contextlib import suppress
from typing import Any

import psutil

from bench.rig import running
from tests.support.loopback import Loopback, eventually
from tests.support.model import FakeModel
from tests.support.server import Server
from tests.support.vendors import FakeVendors

DICE = random.Random(11)


class Faulty(Loopback):
    def respond(self, path: str, headers: Any, body: bytes) -> Any:
        fault = DICE.choice([429, 500, "garbage", "silence"]) if DICE.random() < 0.08 else None
        if fault == "silence":
            time.sleep(2)
        if fault:
            return fault if isinstance(fault, int) else 200, b"" if fault == "silence" else b"\x00<html>garbage"
        return super().respond(path, headers, body)


class FaultyModel(Faulty, FakeModel):
    pass


class FaultyVendors(Faulty, FakeVendors):
    pass


def _children(server: Server, module: str) -> list[psutil.Process]:
    found = []
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.Error):
            found += [child] * (module in " ".join(child.cmdline()))
    return found


def _write(server: Server, number: int) -> bool:
    """A chat and an import. Whether the import was acknowledged."""
    assert server.chat(f"hello {number}")[-1]["type"] == "done"
    row = f"Date,Type,Symbol,Quantity,Price,Amount\n2024-01-02,Deposit,,,,{number}\n"
    reply = server.http.post(
        "/api/portfolio/imports", files={"file": ("cash.csv", row.encode())}, data={"account": "Soak"}
    )
    assert reply.status_code < 400, reply.text
    return reply.is_success


def soak(count: int, kill_every: float = 12) -> str:
    with running(FaultyModel(), FaultyVendors()) as server:
        runs, written, sizes, kills, killed_at = [], [], [], 0, time.monotonic()
        while True:
            statuses = [run["status"] for run in server.get("/api/desk/runs")]
            active = statuses.count("queued") + statuses.count("running")
            assert "failed" not in statuses, [run["error"] for run in server.get("/api/desk/runs") if run["error"]]
            if len(runs) == count and not active:
                break
            if len(runs) < count and active < 3:
                reply = server.http.post("/api/desk/runs", json={"symbol": "ACME", "date": "2024-02-20"})
                assert reply.status_code in (200, 503), reply.text
                runs += [reply.json()["id"]] if reply.is_success else []
                written += [len(written) + 1] * _write(server, len(written) + 1)
                sizes.append(psutil.Process(server.process.pid).memory_info().rss / 2**20)
            if time.monotonic() - killed_at > kill_every and kills < max(3, count // 3):
                if (kills := kills + 1) % 3:
                    for victim in _children(server, "desk.process")[:1] + _children(server, "quant"):
                        victim.kill()
                else:  # the server alone, so that its children must notice and go
                    orphans = psutil.Process(server.process.pid).children()
                    server.process.kill()
                    server.process.wait()
                    eventually(
                        lambda orphans=orphans: not any(p.is_running() and p.status() != "zombie" for p in orphans)
                    )
                    server.start()
                killed_at = time.monotonic()
            time.sleep(0.3)
        for run in (server.get(f"/api/desk/runs/{run_id}") for run_id in runs):
            assert (run["rating"], len(run["turns"])) == ("Overweight", 12), run["id"]
        assert float(server.tool("get_portfolio")["cash"]) == sum(written)
        early, late = max(sizes[: len(sizes) // 2]), max(sizes[len(sizes) // 2 :])
        memory = f"server {early:.0f} then {late:.0f} MB"
        assert count < 20 or late < early * 1.3
    return f"{count} runs ended in a verdict through {kills} kills; {len(written)} imports kept; {memory}"


if __name__ == "__main__":
    print(soak(int(sys.argv[1]) if sys.argv[1:] else 100))
