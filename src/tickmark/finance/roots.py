"""Solving for a rate or a volatility."""

from collections.abc import Callable


def solve(function: Callable[[float], float], target: float, low: float, high: float) -> float | None:
    """Where a monotonic function equals `target`, by bisection. None if that is not between `low` and `high`."""
    starts_below = function(low) < target
    if starts_below == (function(high) < target):
        return None
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if (function(middle) < target) == starts_below else (low, middle)
    return (low + high) / 2
