"""Each Company tab's requests on cached real data, made at once: python -m bench.company"""

import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx

from tests.support.server import TOKEN, Server

REPLAY = Path(__file__).parents[2] / "shared/tools/source_replay.py"
TABS: dict[str, dict[str, dict[str, Any]]] = {
    "overview": {
        "get_quote": {},
        "technical_summary": {},
        "company_events": {},
        "price_history": {"start": "2023-02-01"},
    },
    "financials": {
        "financial_statements": {"count": 10},
        **{tool: {} for tool in ("segment_revenue", "quality_scores", "debt_profile", "dividend_history")},
    },
    "valuation": {"discounted_cash_flow": {}, "valuation_history": {}},
    "earnings": {"earnings_preview": {}, "earnings_history": {}, "earnings_reaction": {}},
    "filings": {"read_filing": {}, "list_filings": {}, "restatements": {}},
}


def measure(client: httpx.Client) -> None:
    def call(tool: str, arguments: dict[str, Any]) -> None:
        client.post(f"/api/tools/{tool}?as_of=2024-12-02", json={"symbol": "AAPL"} | arguments).raise_for_status()

    with ThreadPoolExecutor(6) as pool:
        for tab, tools in TABS.items():
            seconds = []
            for _ in range(8):
                began = time.perf_counter()
                list(pool.map(call, tools, tools.values()))
                seconds.append(time.perf_counter() - began)
            print(f"{tab}: first {seconds[0]:.1f} s, then a median of {statistics.median(seconds[1:]) * 1000:.0f} ms")


def main() -> None:
    if not REPLAY.exists():
        print(f"skipped: {REPLAY} is absent")
        return
    replay = subprocess.Popen([sys.executable, REPLAY, "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        with tempfile.TemporaryDirectory() as home:
            assert replay.stdout
            server = Server(home, source_gateway=replay.stdout.readline().strip())
            try:
                measure(httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=120))
            finally:
                server.kill()
    finally:
        replay.kill()


if __name__ == "__main__":
    main()
