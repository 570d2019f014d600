"""A fixed-coupon bond, per 100 of face value. Yields compound as often as the coupon is paid."""

import math
from dataclasses import dataclass

from tickmark.finance.roots import solve


@dataclass(frozen=True)
class Bond:
    coupon: float
    years: float
    per_year: int = 2

    def _flows(self) -> list[tuple[float, float]]:
        """(periods from now, amount), counted back from maturity, so the first period may be a part of one."""
        periods, payment = round(self.years * self.per_year, 9), 100 * self.coupon / self.per_year
        return [(periods - n, payment + (0 if n else 100)) for n in range(math.ceil(periods))]

    def _present(self, rate: float) -> list[tuple[float, float]]:
        return [(when, amount / (1 + rate / self.per_year) ** when) for when, amount in self._flows()]

    @property
    def accrued(self) -> float:
        return (1 - self._flows()[-1][0]) * 100 * self.coupon / self.per_year

    def dirty_price(self, rate: float) -> float:
        return sum(value for _, value in self._present(rate))

    def price(self, rate: float) -> float:
        """Clean, as it is quoted."""
        return self.dirty_price(rate) - self.accrued

    def yield_at(self, price: float) -> float | None:
        return solve(self.price, price, -0.2, 5)

    def duration(self, rate: float) -> float:
        """Macaulay's: the years to each payment, weighted by its present value."""
        return sum(when * value for when, value in self._present(rate)) / self.dirty_price(rate) / self.per_year

    def modified_duration(self, rate: float) -> float:
        return self.duration(rate) / (1 + rate / self.per_year)

    def convexity(self, rate: float) -> float:
        weighted = sum(when * (when + 1) * value for when, value in self._present(rate))
        return weighted / self.dirty_price(rate) / (self.per_year + rate) ** 2
