"""Blocking lookups, side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tickmark.core.errors import NoData

K = TypeVar("K")
V = TypeVar("V")


def gather(fetch: Callable[[K], V], keys: Sequence[K]) -> tuple[dict[K, V], dict[K, NoData]]:
    """What was found for each key, in order, and the reason for each key that a source could not serve."""
    found: dict[K, V] = {}
    gaps: dict[K, NoData] = {}
    with ThreadPoolExecutor(max_workers=8) as pool:
        for key, future in [(key, pool.submit(fetch, key)) for key in keys]:
            try:
                found[key] = future.result()
            except NoData as gap:
                gaps[key] = gap
    return found, gaps
