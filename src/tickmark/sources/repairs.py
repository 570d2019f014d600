"""Faults in a vendor's bars that would otherwise read as a crash or a boom. Each repair is reported in a note."""

import math
from dataclasses import replace
from datetime import date

import numpy as np

from tickmark.core.symbols import AssetType
from tickmark.sources.bars import Bars

Note = tuple[date, str]
CLOSE_ENOUGH = math.log(1.25)
"""How far a real day's move may blur a jump that is otherwise exact."""


def _unadjusted_splits(bars: Bars) -> tuple[Bars, list[Note]]:
    notes = []
    for index in np.flatnonzero(bars.split[1:]) + 1:
        ratio, jump = float(bars.split[index]), math.log(bars.close[index - 1] / bars.close[index])
        size = abs(math.log(ratio))
        # Small splits are left alone: a 5% stock dividend cannot be told from an ordinary day.
        if size > math.log(1.4) and abs(jump - math.log(ratio)) < max(CLOSE_ENOUGH / 2, size / 4):
            factor = np.where(np.arange(len(bars)) < index, 1 / ratio, 1.0)
            bars = replace(bars.scaled(factor), volume=bars.volume / factor)
            day = bars.day(index)
            notes.append((day, f"Repaired: the vendor had not adjusted earlier prices for the split of {day}."))
    return bars, notes


def _mixed_units(bars: Bars) -> tuple[Bars, list[Note]]:
    jumps = np.diff(np.log(bars.close))
    switches = np.where(np.abs(np.abs(jumps) - math.log(100)) < CLOSE_ENOUGH, np.sign(jumps), 0)
    if not switches.any():
        return bars, []
    level = np.concatenate([[0], np.cumsum(switches)])
    # A series quoted in pence goes wrong by slipping into pounds; any other, by slipping into cents.
    right = level.max() if bars.instrument.currency in ("GBP", "ZAR", "ILS") else np.round(np.median(level))
    day = bars.day(int(np.flatnonzero(switches)[0]) + 1)
    note = f"Repaired: from {day}, the vendor mixed two units a hundredfold apart, such as pence and pounds."
    return bars.scaled(100.0 ** (right - level)), [(day, note)]


def _unexplained(bars: Bars) -> list[Note]:
    days = [bars.day(index + 1) for index in np.flatnonzero(np.abs(np.diff(np.log(bars.close))) > math.log(8))]
    return [
        (day, f"Check this: the price moved more than eightfold on {day}, and no split explains it.")
        for day in days[-3:]
    ]


def repaired(bars: Bars) -> tuple[Bars, list[Note]]:
    """The bars, and a note for each fault with the day on which it showed."""
    if len(bars) < 2 or bars.instrument.asset_type not in (AssetType.STOCK, AssetType.FUND):
        return bars, []
    bars, splits = _unadjusted_splits(bars)
    bars, units = _mixed_units(bars)
    return bars, [*splits, *units, *_unexplained(bars)]
