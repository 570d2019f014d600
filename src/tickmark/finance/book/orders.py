"""When, and at what price, a resting order fills on daily bars."""

from typing import Literal

import numpy as np

from tickmark.finance.returns import Floats

Side = Literal["buy", "sell"]
OrderType = Literal["market", "limit", "stop"]


def first_fill(
    side: Side, kind: OrderType, level: float | None, opens: Floats, highs: Floats, lows: Floats
) -> tuple[int, float] | None:
    """The bar and price. A bar that opens beyond the level fills at its open: better for a limit, worse for a stop."""
    if level is None:
        return (0, float(opens[0])) if len(opens) else None
    falls_to_it = (side == "buy") == (kind == "limit")
    reached = np.fmin(lows, opens) <= level if falls_to_it else np.fmax(highs, opens) >= level
    if not reached.any():
        return None
    index = int(reached.argmax())
    return index, float(min(opens[index], level) if falls_to_it else max(opens[index], level))
