"""The instruments that stand for a market, a sector, a commodity or a country."""

from typing import Literal, NamedTuple

Board = Literal["indices", "sectors", "crypto", "commodities", "gauges", "countries"]


class Country(NamedTuple):
    name: str
    """As company profiles spell it."""
    code: str
    currency: str
    stock_index: str


COUNTRIES = [
    Country("United States", "USA", "USD", "^GSPC"),
    Country("Canada", "CAN", "CAD", "^GSPTSE"),
    Country("Mexico", "MEX", "MXN", "^MXX"),
    Country("Brazil", "BRA", "BRL", "^BVSP"),
    Country("Argentina", "ARG", "ARS", "^MERV"),
    Country("United Kingdom", "GBR", "GBP", "^FTSE"),
    Country("Ireland", "IRL", "EUR", "^ISEQ"),
    Country("Germany", "DEU", "EUR", "^GDAXI"),
    Country("France", "FRA", "EUR", "^FCHI"),
    Country("Italy", "ITA", "EUR", "FTSEMIB.MI"),
    Country("Spain", "ESP", "EUR", "^IBEX"),
    Country("Netherlands", "NLD", "EUR", "^AEX"),
    Country("Switzerland", "CHE", "CHF", "^SSMI"),
    Country("Sweden", "SWE", "SEK", "^OMX"),
    Country("Turkey", "TUR", "TRY", "XU100.IS"),
    Country("Israel", "ISR", "ILS", "^TA125.TA"),
    Country("South Africa", "ZAF", "ZAR", "^J203.JO"),
    Country("India", "IND", "INR", "^NSEI"),
    Country("China", "CHN", "CNY", "000001.SS"),
    Country("Hong Kong", "HKG", "HKD", "^HSI"),
    Country("Taiwan", "TWN", "TWD", "^TWII"),
    Country("South Korea", "KOR", "KRW", "^KS11"),
    Country("Japan", "JPN", "JPY", "^N225"),
    Country("Singapore", "SGP", "SGD", "^STI"),
    Country("Malaysia", "MYS", "MYR", "^KLSE"),
    Country("Indonesia", "IDN", "IDR", "^JKSE"),
    Country("Australia", "AUS", "AUD", "^AXJO"),
    Country("New Zealand", "NZL", "NZD", "^NZ50"),
]

BOARDS: dict[Board, dict[str, str]] = {
    "indices": {
        "S&P 500": "^GSPC",
        "Nasdaq Composite": "^IXIC",
        "Dow Jones": "^DJI",
        "Russell 2000": "^RUT",
        "Euro Stoxx 50": "^STOXX50E",
        "FTSE 100": "^FTSE",
        "Nikkei 225": "^N225",
        "Hang Seng": "^HSI",
    },
    "sectors": {
        "Technology": "XLK",
        "Financial Services": "XLF",
        "Healthcare": "XLV",
        "Consumer Cyclical": "XLY",
        "Communication Services": "XLC",
        "Industrials": "XLI",
        "Consumer Defensive": "XLP",
        "Energy": "XLE",
        "Utilities": "XLU",
        "Real Estate": "XLRE",
        "Basic Materials": "XLB",
    },
    "crypto": {
        "Bitcoin": "BTC-USD",
        "Ethereum": "ETH-USD",
        "XRP": "XRP-USD",
        "BNB": "BNB-USD",
        "Solana": "SOL-USD",
        "Dogecoin": "DOGE-USD",
    },
    "commodities": {
        "WTI crude oil, barrel": "CL=F",
        "Brent crude oil, barrel": "BZ=F",
        "Natural gas, MMBtu": "NG=F",
        "Gold, ounce": "GC=F",
        "Silver, ounce": "SI=F",
        "Copper, pound": "HG=F",
        "Corn, bushel": "ZC=F",
        "Wheat, bushel": "ZW=F",
    },
    "gauges": {"Stock index": "^GSPC", "Volatility index": "^VIX"},
    "countries": {country.name: country.stock_index for country in COUNTRIES},
}
"""Symbols by name."""


def dollar_pair(currency: str) -> str:
    """The pair with the dollar, the way round that dealers quote it, which keeps the most digits."""
    return f"{currency}USD=X" if currency in ("EUR", "GBP", "AUD", "NZD") else f"USD{currency}=X"
