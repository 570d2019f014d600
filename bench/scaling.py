"""Forty runs on a slow model and a shared Postgres: one executor, then three. `python -m bench.scaling RUNS SECONDS`"""

import os
import signal
import subprocess
import sys
import time

from bench.rig import SlowModel, running
from tests.support.postgres import postgres
from tests.support.server import TICKMARK


def main(count: int = 40, seconds: int = 10) -> None:
    took = {}
    with postgres() as new_database:
        for executors in (1, 3):
            model = SlowModel()
            model.seconds = seconds
            with running(model, database_url=new_database()) as server:
                command = [TICKMARK, "worker"]
                workers = [
                    subprocess.Popen(command, env=server.env, stdout=subprocess.DEVNULL, start_new_session=True)
                    for _ in range(executors - 1)
                ]
                time.sleep(15)
                began = time.monotonic()
                # One date for all, so that no run has another's call to settle.
                runs = [server.post("/api/desk/runs", symbol="ACME", date="2024-02-20")["id"] for _ in range(count)]
                while (listed := server.get("/api/desk/runs")) and any(
                    run["status"] in ("queued", "running") for run in listed
                ):
                    time.sleep(1)
                took[executors] = time.monotonic() - began
                for worker in workers:
                    os.killpg(worker.pid, signal.SIGKILL)
                done = sum(run["status"] == "done" for run in listed)
                print(f"{executors} executors: {done} of {len(runs)} runs done in {took[executors]:.0f} s", flush=True)
    print(f"speed-up: {took[1] / took[3]:.2f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
