"""Alpha Vantage: a second source of US prices, statements and news, for users who have its key."""

import json
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar
from urllib.parse import urlencode

import numpy as np

from tickmark.core.clock import AsOf
from tickmark.core.errors import NotCovered, SourceFailed
from tickmark.core.settings import SettingsStore
from tickmark.core.symbols import AssetType
from tickmark.sources.bars import Bars
from tickmark.sources.fetcher import Dating, Fetcher, Request
from tickmark.sources.http import Http, Site
from tickmark.sources.models import Instrument, Sourced, Story
from tickmark.sources.statements import Frequency, Statement

T = TypeVar("T")
SITE = Site("Alpha Vantage", "market", requests_per_second=1)
_LINES = {
    "INCOME_STATEMENT": {
        "revenue": "totalRevenue",
        "cost_of_revenue": "costOfRevenue",
        "gross_profit": "grossProfit",
        "operating_income": "operatingIncome",
        "pretax_income": "incomeBeforeTax",
        "income_tax": "incomeTaxExpense",
        "net_income": "netIncome",
    },
    "BALANCE_SHEET": {
        "current_assets": "totalCurrentAssets",
        "total_assets": "totalAssets",
        "current_liabilities": "totalCurrentLiabilities",
        "long_term_debt": "longTermDebt",
        "total_liabilities": "totalLiabilities",
        "equity": "totalShareholderEquity",
    },
    "CASH_FLOW": {"operating_cash_flow": "operatingCashflow", "capital_expenditure": "capitalExpenditures"},
}


def _reply(body: bytes) -> dict[str, Any]:
    """Limits and errors arrive with status 200. Their text can quote the key, so it is never passed on."""
    reply: dict[str, Any] = json.loads(body)
    if "Information" in reply or "Note" in reply:
        raise SourceFailed(f"{SITE.name} refused the request: its rate limit is reached, or the plan lacks this data.")
    if not reply or "Error Message" in reply:
        raise NotCovered(f"{SITE.name} has nothing for this symbol.")
    return reply


def _bars(body: bytes) -> Bars:
    reply = _reply(body)
    days, symbol = sorted(reply["Time Series (Daily)"].items()), reply["Meta Data"]["2. Symbol"]

    def column(key: str) -> Any:
        return np.array([bar[key] for _, bar in days], dtype=float)

    split = column("8. split coefficient")
    later = np.append(np.cumprod(split[::-1])[::-1][1:], 1)  # Its prices are as traded, and ours adjusted for splits.
    return Bars(
        Instrument(symbol=symbol, name=symbol, asset_type=AssetType.STOCK, currency="USD"),
        np.array([day for day, _ in days], dtype="datetime64[D]"),
        open=column("1. open") / later,
        high=column("2. high") / later,
        low=column("3. low") / later,
        close=column("4. close") / later,
        adjusted=column("5. adjusted close"),
        volume=column("6. volume") * later,
        dividend=column("7. dividend amount") / later,
        split=np.where(split == 1, 0, split),
    )


def _news(body: bytes) -> list[Story]:
    return [
        Story(
            published_at=datetime.strptime(item["time_published"], "%Y%m%dT%H%M%S").replace(tzinfo=UTC),
            headline=item["title"],
            summary=item.get("summary"),
            publisher=item.get("source"),
            url=item.get("url"),
        )
        for item in _reply(body)["feed"]
    ]


class AlphaVantage:
    def __init__(self, settings: SettingsStore, http: Http, fetcher: Fetcher) -> None:
        self._settings = settings
        self._http = http
        self._fetcher = fetcher

    def _query(
        self, symbol: str, what: str, as_of: AsOf, dating: Dating, parse: Callable[[bytes], T], query: dict[str, str]
    ) -> Sourced[T]:
        if not (key := self._settings.current.alpha_vantage_api_key):
            raise NotCovered(f"{SITE.name} needs a key. Add one in Settings.")
        if set(symbol) & set(".^=") or symbol.endswith("-USD"):
            raise NotCovered(f"{SITE.name} is used for US listings only.")
        url = f"https://www.alphavantage.co/query?{urlencode(query | {'apikey': key.get_secret_value()})}"
        request = Request(
            SITE,
            urlencode(query),
            f"{what} for {symbol}",
            dating,
            timedelta(hours=6),
            lambda: self._http.get(SITE, url),
            parse,
        )
        return self._fetcher.get(request, as_of)

    def bars(self, symbol: str, as_of: AsOf, *, recent: bool) -> Sourced[Bars]:
        query = {"function": "TIME_SERIES_DAILY_ADJUSTED", "outputsize": "full"}
        return self._query(symbol, "prices", as_of, Dating.HISTORY, _bars, query | {"symbol": symbol})

    def news(self, symbol: str, as_of: AsOf) -> Sourced[list[Story]]:
        """Unlike Yahoo's, this feed reaches past dates."""
        query = {"function": "NEWS_SENTIMENT", "tickers": symbol, "sort": "LATEST"}
        query |= {"time_to": f"{as_of.day:%Y%m%d}T2359"} if as_of.is_past else {}
        return self._query(symbol, "news", as_of, Dating.HISTORY, _news, query)

    def statements(self, symbol: str, frequency: Frequency, as_of: AsOf) -> Sourced[list[Statement]]:
        periods: dict[str, dict[str, Any]] = {}
        found: list[Sourced[dict[str, Any]]] = []
        gaps = []
        for function, lines in _LINES.items():
            what = function.lower().replace("_", " ")
            try:
                found.append(
                    self._query(symbol, what, as_of, Dating.SNAPSHOT, _reply, {"function": function, "symbol": symbol})
                )
            except SourceFailed as failure:
                if not found:
                    raise
                gaps.append(f"No {what}: {failure}")
                continue
            for report in found[-1].value.get(f"{frequency}Reports", ()):
                row = periods.setdefault(report["fiscalDateEnding"], {"currency": report.get("reportedCurrency")})
                row |= {line: report[key] for line, key in lines.items() if report.get(key) not in (None, "None")}
        if not periods:
            raise NotCovered(f"{SITE.name} has no {frequency} statements for {symbol}.")
        rows = [Statement.model_validate(row | {"end": end}) for end, row in sorted(periods.items(), reverse=True)]
        return found[0].holding(rows, *gaps)
