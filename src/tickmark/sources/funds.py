"""What a fund holds."""

import json
from typing import Any, Protocol, runtime_checkable

from tickmark.core.clock import AsOf
from tickmark.core.errors import NotCovered, UnknownSymbol
from tickmark.core.results import Fraction, Model, Row
from tickmark.sources.demo import world
from tickmark.sources.demo.vendor import fictional
from tickmark.sources.fetcher import Dating
from tickmark.sources.market import Market
from tickmark.sources.models import Sourced
from tickmark.sources.yahoo.vendor import DAY, Yahoo


class FundHolding(Row):
    symbol: str | None
    name: str
    weight: Fraction


class Fund(Model):
    holdings: list[FundHolding]
    """The largest ones only, so their weights need not add up to 1."""
    sectors: dict[str, float]
    """Shares of the fund's stocks, under the names that company profiles use."""
    asset_classes: dict[str, float]


@runtime_checkable
class Funds(Protocol):
    def fund(self, symbol: str, as_of: AsOf) -> Sourced[Fund]: ...


def fund(market: Market, symbol: str) -> Sourced[Fund]:
    return market.ask(Funds, "fund", symbol, lambda vendor: vendor.fund(symbol, market.as_of))


def _parse(body: bytes) -> Fund:
    reply = json.loads(body)
    return Fund(
        holdings=[FundHolding(symbol=symbol or None, name=name, weight=w) for symbol, name, w in reply["holdings"]],
        sectors={
            key.replace("realestate", "real_estate").replace("_", " ").title(): weight
            for key, weight in reply["sectors"].items()
            if weight
        },
        asset_classes={key.removesuffix("Position"): weight for key, weight in reply["classes"].items() if weight},
    )


class YahooFunds:
    def __init__(self, yahoo: Yahoo) -> None:
        self._yahoo = yahoo

    def fund(self, symbol: str, as_of: AsOf) -> Sourced[Fund]:
        def use(yf: Any) -> Any:
            data = yf.Ticker(symbol).funds_data
            try:
                holdings = list(data.top_holdings.itertuples(name=None))
            except (KeyError, yf.exceptions.YFDataException):
                return {"holdings": [], "sectors": {}, "classes": {}}
            return {"holdings": holdings, "sectors": data.sector_weightings, "classes": data.asset_classes}

        found = self._yahoo.fetch(
            "fund holdings", symbol, as_of, dating=Dating.SNAPSHOT, max_age=7 * DAY, use=use, parse=_parse
        )
        if not (found.value.holdings or found.value.asset_classes):
            raise NotCovered(f"{found.origin.source} lists no holdings for {symbol}. It may not be a fund.")
        return found


class DemoFunds:
    def fund(self, symbol: str, as_of: AsOf) -> Sourced[Fund]:
        """Every fictional company, weighted by its market value on the day."""
        if symbol not in world.INSTRUMENTS:
            raise UnknownSymbol(symbol)
        if symbol != world.FUND.symbol:
            raise NotCovered(f"The demo lists no holdings for {symbol}. Its fund is {world.FUND.symbol}.")
        worth = {}
        for company in world.COMPANIES.values():
            bars = world.bars(company.symbol)
            worth[company] = company.shares * float(bars.close[max(bars.index_on(as_of.days_ago(1)), 0)])
        holdings, sectors = [], dict[str, float]()
        for company in sorted(worth, key=lambda each: -worth[each]):
            weight = worth[company] / sum(worth.values())
            holdings.append(FundHolding(symbol=company.symbol, name=company.name, weight=weight))
            sectors[company.sector] = sectors.get(company.sector, 0) + weight
        return fictional(Fund(holdings=holdings, sectors=sectors, asset_classes={"stock": 1.0}))
