import datetime as dt
import os
import signal
import subprocess
import threading
from collections import Counter
from contextlib import closing

from tests.support.loopback import eventually
from tests.support.server import TICKMARK, environment, events_of
from tests.support.tools import Tools
from tickmark.features.desk import service


def test_a_worker_that_dies_for_good_is_taken_over_and_no_turn_is_recorded_twice(
    tmp_path, vendors, model, new_postgres
):
    settings = {"keep_warm": False, "source_gateway": vendors.url, "database_url": new_postgres(), **model.settings}
    release = threading.Event()
    model.script(lambda _: release.wait(120) and "Late.", role="trader")
    with closing(Tools(tmp_path / "here", **settings)) as here:
        # This process only orders and watches: it has a home of its own, and takes no work.
        here.now = dt.datetime.now(dt.UTC)
        run_id = service.accept(here.context(), service.Order(symbol="ACME", date="2024-02-20", analysts=["market"]))
        runs = service.Runs(here.workspace)
        runs.change(run_id, service.Changed(status="running"), only_from=("queued",))
        age = "UPDATE desk_runs SET seen_at = seen_at - interval '1 minute'"

        def worker(name):
            with here.workspace.database.engine.begin() as connection:
                connection.exec_driver_sql(age)  # in place of waiting for the run to count as silent
            return subprocess.Popen(
                [TICKMARK, "worker"], env=environment(home=tmp_path / name, **settings), start_new_session=True
            )

        for name, done in (
            ("first", lambda: model.asked("trader")),
            ("second", lambda: runs.row(run_id).status == "done"),
        ):
            process = worker(name)
            try:
                eventually(done, 120)
            finally:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        release.set()
        turns = Counter(
            e["role"] for e in events_of(here.http.get(f"/api/desk/runs/{run_id}/events")) if e["type"] == "turn"
        )
    assert (len(turns), set(turns.values())) == (9, {1})
    assert [role for role, count in Counter(request.role for request in model.requests).items() if count > 1] == [
        "trader"
    ]
