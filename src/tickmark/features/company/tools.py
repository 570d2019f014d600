"""A company's identity, statements and events."""

from typing import Annotated

from pydantic import Field

from tickmark.agent.catalogue import Catalogue
from tickmark.agent.context import Context
from tickmark.core.errors import NoData
from tickmark.core.parallel import gather
from tickmark.core.results import Result, Table
from tickmark.core.symbols import AssetType, Symbol
from tickmark.features.company.events import Event, events
from tickmark.features.company.fundamentals import Fundamentals, fundamentals
from tickmark.sources.statements import Frequency, Statement

catalogue = Catalogue()


class CompanyProfile(Result):
    name: str
    asset_type: AssetType = Field(title="Type")
    exchange: str | None
    sector: str | None = None
    industry: str | None = None
    country: str | None = None
    website: str | None = None
    text: str = ""


@catalogue.reads(group="core")
def company_profile(ctx: Context, symbol: Symbol) -> CompanyProfile:
    """Name, exchange, sector and what the company does."""
    identity = ctx.market.instrument(symbol)
    known = identity.value.model_dump() | {"title": f"{symbol} profile"}
    try:
        found = ctx.market.profile(symbol)
    except NoData as gap:
        return CompanyProfile(**known, notes=[str(gap)], origins=[identity.origin])
    about = found.value.model_dump(exclude={"description"})
    return CompanyProfile(
        **known, **about, text=found.value.description or "", notes=list(found.notes), origins=[found.origin]
    )


@catalogue.reads(group="core")
def compare_fundamentals(
    ctx: Context, symbols: Annotated[list[Symbol], Field(min_length=1, max_length=20)]
) -> Table[Fundamentals]:
    """Market cap, P/E, trailing revenue, growth, margins and leverage of one or more companies."""
    found, gaps = gather(lambda symbol: fundamentals(ctx.market, symbol), symbols)
    if not found:
        raise gaps[symbols[0]]
    notes = [f"{symbol}: {note}" for symbol, company in found.items() for note in company.notes]
    return Table(
        title="Key figures",
        rows=[company.value for company in found.values()],
        notes=[*notes, *map(str, gaps.values())],
        origins=[company.origin for company in found.values()],
    )


@catalogue.reads(group="core")
def company_events(ctx: Context, symbol: Symbol, days: Annotated[int, Field(ge=1, le=7500)] = 365) -> Table[Event]:
    """Earnings dates, reports, dividends and splits, past and announced."""
    return events(ctx.market, symbol, days)


@catalogue.reads(
    group="company",
    intents=(
        *("revenue", "sales", "income", "profit", "margin", "eps", "cash flow", "capex", "balance sheet", "assets"),
        *("liabilities", "inventory", "buyback", "r&d", "financials", "statement", "top line", "bottom line"),
    ),
)
def financial_statements(
    ctx: Context, symbol: Symbol, period: Frequency = "annual", count: Annotated[int, Field(ge=1, le=80)] = 4
) -> Table[Statement]:
    """Income statement, balance sheet and cash flow as filed, newest first."""
    found = ctx.market.statements(symbol, period)
    return Table(
        title=f"{symbol} {period} statements",
        symbol=symbol,
        currency=found.value[0].currency,
        rows=found.value[:count],
        notes=list(found.notes),
        origins=[found.origin],
    )
