"""European options by Black, Scholes and Merton (Hull, Options, Futures, and Other Derivatives), and payoffs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import Literal, NamedTuple

from tickmark.finance.roots import solve

Right = Literal["call", "put"]
_NORMAL = NormalDist()


class Greeks(NamedTuple):
    value: float
    delta: float
    gamma: float
    theta: float
    """Per calendar day."""
    vega: float
    """Per percentage point of volatility."""
    rho: float
    """Per percentage point of the interest rate."""


@dataclass(frozen=True)
class Option:
    """The rate and the dividend yield compound continuously."""

    right: Right
    spot: float
    strike: float
    years: float
    rate: float
    dividend_yield: float = 0

    def greeks(self, volatility: float) -> Greeks:
        sign, spread = 1 if self.right == "call" else -1, volatility * math.sqrt(self.years)
        share = self.spot * math.exp(-self.dividend_yield * self.years)
        cash = self.strike * math.exp(-self.rate * self.years)
        d1 = math.log(share / cash) / spread + spread / 2
        held, owed = sign * share * _NORMAL.cdf(sign * d1), sign * cash * _NORMAL.cdf(sign * (d1 - spread))
        density = share * _NORMAL.pdf(d1)
        return Greeks(
            value=held - owed,
            delta=held / self.spot,
            gamma=density / (self.spot**2 * spread),
            theta=(self.dividend_yield * held - self.rate * owed - density * spread / (2 * self.years)) / 365,
            vega=density * math.sqrt(self.years) / 100,
            rho=self.years * owed / 100,
        )

    def implied_volatility(self, price: float) -> float | None:
        """None if no volatility from 1% to 1,000% gives this price, as when it is below the intrinsic value."""
        return solve(lambda volatility: self.greeks(volatility).value, price, 0.01, 10)


class Holding(NamedTuple):
    kind: Right | Literal["stock"]
    shares: float
    """Negative if sold."""
    strike: float
    cost: float
    """Per share."""


def profit(position: Sequence[Holding], price: float) -> float:
    """At expiry."""
    return sum(
        leg.shares * (max(0, leg.strike - price if leg.kind == "put" else price - leg.strike) - leg.cost)
        for leg in position
    )


class Outcome(NamedTuple):
    best: float | None
    worst: float | None
    """Either is None if it has no limit."""
    breakevens: list[float]


def outcome(position: Sequence[Holding]) -> Outcome:
    """Exact, since the profit is a straight line between strikes. Stock is a call with a strike of zero."""
    corners = [(price, round(profit(position, price), 8)) for price in sorted({0, *(leg.strike for leg in position)})]
    slope = round(sum(leg.shares for leg in position if leg.kind != "put"), 8)
    zeros = {
        low + (high - low) * before / (before - after)
        for (low, before), (high, after) in pairwise(corners)
        if before * after <= 0 and before != after
    }
    last, at_last = corners[-1]
    if slope and at_last / slope <= 0:
        zeros.add(last - at_last / slope)
    profits = [value for _, value in corners]
    return Outcome(None if slope > 0 else max(profits), None if slope < 0 else min(profits), sorted(zeros))
