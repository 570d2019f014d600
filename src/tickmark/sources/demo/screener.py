"""Movers and screens among the fictional companies."""

from tickmark.core.clock import AsOf
from tickmark.core.errors import NotCovered
from tickmark.finance.returns import growth, ratio
from tickmark.sources.demo import world
from tickmark.sources.demo.vendor import Demo, fictional
from tickmark.sources.models import Sourced
from tickmark.sources.screener import Criteria, Matches, Movers, Stock


def _at_least(value: float | None, floor: float | None) -> bool:
    return floor is None or (value is not None and value >= floor)


def _at_most(value: float | None, ceiling: float | None) -> bool:
    return ceiling is None or (value is not None and value <= ceiling)


class DemoScreener:
    def __init__(self, demo: Demo) -> None:
        self._demo = demo

    def _match(self, company: world.Company, criteria: Criteria, as_of: AsOf) -> Stock | None:
        bars = self._demo.bars(company.symbol, as_of, recent=True).value
        quarters = self._demo.statements(company.symbol, "quarterly", as_of).value
        if len(quarters) < 4:
            raise NotCovered(f"The demo's companies had not reported a full year by {as_of.day}.")
        price, equity = float(bars.close[-1]), quarters[0].equity
        worth, profit = price * (quarters[0].diluted_shares or 0), sum(q.net_income or 0 for q in quarters[:4])
        sales, before = (sum(q.revenue or 0 for q in year) for year in (quarters[:4], quarters[4:8]))
        stock = Stock(
            symbol=company.symbol,
            name=company.name,
            date=bars.day(-1),
            currency="USD",
            price=price,
            change_percent=growth(price, float(bars.close[-2])),
            volume=float(bars.volume[-1]),
            market_cap=worth,
            price_to_earnings=ratio(worth, profit),
            price_to_book=ratio(worth, equity),
            dividend_yield=float(bars.between(as_of.years_ago(1)).dividend.sum()) / price,
        )
        met = (
            criteria.sector in (None, company.sector),
            _at_least(worth, criteria.min_market_cap),
            _at_most(worth, criteria.max_market_cap),
            _at_most(stock.price_to_earnings, criteria.max_pe),
            _at_most(stock.price_to_book, criteria.max_price_to_book),
            _at_least(stock.dividend_yield, criteria.min_dividend_yield),
            _at_least(growth(sales, before) if len(quarters) >= 8 else None, criteria.min_revenue_growth),
            _at_least(ratio(profit, equity), criteria.min_return_on_equity),
            profit > 0 or not criteria.profitable,
        )
        return stock if all(met) else None

    def screen(self, criteria: Criteria, as_of: AsOf) -> Sourced[Matches]:
        stocks = [stock for company in world.COMPANIES.values() if (stock := self._match(company, criteria, as_of))]
        return fictional(Matches(sorted(stocks, key=lambda stock: -(stock.market_cap or 0)), len(stocks)))

    def movers(self, kind: Movers, as_of: AsOf) -> Sourced[Matches]:
        def size(stock: Stock) -> float:
            change = stock.change_percent or 0
            return {"gainers": change, "losers": -change, "active": stock.volume or 0}[kind]

        moved = [stock for stock in self.screen(Criteria(), as_of).value.stocks if size(stock) > 0]
        return fictional(Matches(sorted(moved, key=size, reverse=True), len(moved)))
