"""What is inside filings: their text, the notes to the statements, and who traded or holds the shares."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from pydantic import Field

from tickmark.core.clock import AsOf
from tickmark.core.errors import NotCovered, NotFound
from tickmark.core.results import Count, Money, Origin, Price, Row
from tickmark.sources.market import Market
from tickmark.sources.models import Filing, Sourced

ANNUAL_FORMS = ("10-K", "20-F", "40-F")
Breakdown = Literal["segment", "product", "geography"]


@dataclass(frozen=True)
class Section:
    key: str
    """The item's number: "1A", or "II-1A" in a 10-Q, whose two parts repeat the numbers."""
    text: str


@dataclass(frozen=True)
class Slice:
    """A part of one period's revenue. With no `by`, the whole."""

    by: Breakdown | None
    name: str
    start: dt.date
    end: dt.date
    value: float
    currency: str | None
    tag: str


class Report(Protocol):
    """A filed document. Each view of it may be worked out on first use."""

    @property
    def pages(self) -> Sequence[str]: ...
    @property
    def sections(self) -> Sequence[Section]: ...
    @property
    def revenue(self) -> Sequence[Slice]: ...
    @property
    def shares_by_class(self) -> Sequence[float]:
        """Shares outstanding, from the cover."""


class InsiderTrade(Row):
    date: dt.date
    filed: dt.date
    insider: str
    role: str | None
    kind: str
    open_market: bool
    shares: Count | None
    """Negative for a disposal."""
    price: Price | None
    value: Money | None
    shares_after: Count | None = Field(title="Held after")
    planned: bool | None = Field(title="10b5-1 plan")


class Supplement(Row):
    """Balances at a period's end that the main statement lines leave out."""

    end: dt.date
    property_and_equipment: Money | None = None
    long_term_investments: Money | None = None
    retained_earnings: Money | None = None
    minority_interest: Money | None = None
    preferred_stock: Money | None = None
    total_borrowings: Money | None = None
    lease_liabilities: Money | None = None
    due_in_year_1: Money | None = None
    due_in_year_2: Money | None = None
    due_in_year_3: Money | None = None
    due_in_year_4: Money | None = None
    due_in_year_5: Money | None = None
    due_later: Money | None = None


@dataclass(frozen=True)
class Revision:
    """A figure that a later filing changed."""

    line: str
    start: dt.date | None
    end: dt.date
    currency: str | None
    first: float
    latest: float
    first_origin: Origin
    latest_origin: Origin


@dataclass(frozen=True)
class Stake:
    cusip: str
    issuer: str
    symbol: str | None
    option: str | None
    shares: float
    value: float


@dataclass(frozen=True)
class ManagerReport:
    """A manager's holdings at a quarter's end, with the amendments that were public."""

    manager: str
    period: dt.date
    filed: dt.date
    stakes: Sequence[Stake]
    origin: Origin


@runtime_checkable
class Reports(Protocol):
    def report(self, symbol: str, filing: Filing, as_of: AsOf) -> Sourced[Report]: ...
    def release(self, symbol: str, filing: Filing, as_of: AsOf) -> Sourced[Report]:
        """An 8-K's exhibit 99."""


@runtime_checkable
class Insiders(Protocol):
    def insider_trades(self, symbol: str, as_of: AsOf, *, days: int) -> Sourced[list[InsiderTrade]]:
        """Those filed in the last `days` and public by the cutoff."""


@runtime_checkable
class Footnotes(Protocol):
    def supplements(self, symbol: str, as_of: AsOf) -> Sourced[dict[dt.date, Supplement]]: ...
    def revisions(self, symbol: str, as_of: AsOf) -> Sourced[list[Revision]]: ...


@runtime_checkable
class Managers(Protocol):
    def manager_reports(self, manager: str | None, as_of: AsOf) -> Sourced[list[ManagerReport]]:
        """The last two quarters that were public, newest first. With no name, the vendor's best-known manager."""


def cited(origin: Origin, filing: Filing, detail: str | None = None) -> Origin:
    return origin.model_copy(update={"url": filing.url, "known_at": filing.known_at, "detail": detail or filing.form})


def report(market: Market, symbol: str, filing: Filing) -> Sourced[Report]:
    """The filing's main document, or for an earnings 8-K the release attached to it."""

    def read(vendor: Reports) -> Sourced[Report]:
        return (vendor.release if "2.02" in filing.items else vendor.report)(symbol, filing, market.as_of)

    found = market.ask(Reports, "report", symbol, read)
    origin = found.origin.model_copy(update={"known_at": filing.known_at, "detail": f"{filing.form} of {filing.filed}"})
    return Sourced(found.value, origin, found.notes)


def find_filing(market: Market, symbol: str, form: str = "10-K", accession: str | None = None) -> Filing:
    """By accession number, or else the latest of a form. A foreign company's annual report stands for a 10-K."""
    form = form.strip().upper()
    forms = ANNUAL_FORMS if form == "10-K" else (form,)
    for days in (460, 40 * 365):  # The older lists are fetched only if they are needed.
        for filing in market.filings(symbol, days).value:
            if filing.accession == accession if accession else filing.form in forms:
                return filing
    if accession:
        raise NotFound(f"{symbol} had no filing {accession[:40]!r} by {market.as_of.day}. list_filings names them.")
    raise NotCovered(f"{symbol} had filed no {form[:20]} by {market.as_of.day}.")
