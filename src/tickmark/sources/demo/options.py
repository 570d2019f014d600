"""Fictional option chains, priced from each company's volatility with a skew."""

import math
from datetime import date, datetime, time, timedelta

from tickmark.core.clock import NEW_YORK, AsOf
from tickmark.core.errors import NotCovered
from tickmark.finance.options import Option, Right
from tickmark.sources.demo import world
from tickmark.sources.demo.economy import policy_rate
from tickmark.sources.demo.vendor import Demo, fictional
from tickmark.sources.models import Sourced
from tickmark.sources.options import Chain, Contract

_RIGHTS: tuple[Right, ...] = ("call", "put")


class DemoOptions:
    def __init__(self, demo: Demo) -> None:
        self._demo = demo

    def chain(self, symbol: str, expiry: date | None, as_of: AsOf) -> Sourced[Chain]:
        if not len(bars := self._demo.bars(symbol, as_of, recent=True).value):
            raise NotCovered(f"The demo has no options on {symbol} by {as_of.day}.")
        day, spot = bars.day(-1), float(bars.close[-1])
        friday = day + timedelta(days=(4 - day.weekday()) % 7 or 7)
        expiries = [friday + timedelta(weeks=weeks) for weeks in (0, 1, 2, 4, 8, 13, 26, 52)]
        quoted_at = datetime.combine(day, time(16), NEW_YORK)
        chain = Chain(spot, "USD", quoted_at, 0, expiry or friday, expiries, [])
        base = world.COMPANIES[symbol].volatility if symbol in world.COMPANIES else 0.15
        step = min((0.25, 0.5, 1, 2.5, 5, 10, 25), key=lambda size: abs(size - spot * base * chain.years**0.5 / 5))
        middle, random = round(spot / step), world.seeded(symbol, day, chain.expiry)
        for number in range(max(1, middle - 12), middle + 13):
            away = math.log(number * step / spot)
            for right in _RIGHTS:
                option = Option(right, spot, number * step, chain.years, policy_rate(day))
                value = option.greeks(base * (1 - 0.35 * away + 0.6 * away**2)).value
                half, interest = max(0.01, value * 0.015), round(random.uniform(2e3, 6e3) / (1 + abs(number - middle)))
                bid, ask, last = (round(max(0, price), 2) for price in (value - half, value + half, value))
                chain.contracts.append(
                    Contract(right, number * step, bid, ask, last or None, day, interest // 6, interest)
                )
        return fictional(chain)
