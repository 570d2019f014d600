"""What the sources of economic data offer."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple, Protocol, runtime_checkable

from tickmark.core.clock import AsOf
from tickmark.sources.models import Sourced

AGENT = {"User-Agent": "Tickmark research workspace"}


class About(NamedTuple):
    id: str
    name: str
    units: str | None = None
    frequency: str | None = None


@dataclass(frozen=True)
class Series:
    about: About
    values: dict[date, float]
    """In the published units, by the first day of the period, oldest first. A gap has no entry."""


@runtime_checkable
class Economy(Protocol):
    def find_series(self, query: str, as_of: AsOf) -> Sourced[list[About]]: ...
    def series(self, series: str, as_of: AsOf) -> Sourced[Series]:
        """As known at `as_of`."""


class Tenor(NamedTuple):
    years: float
    name: str


Curves = dict[date, dict[Tenor, float]]


@runtime_checkable
class Yields(Protocol):
    def curves(self, year: int, as_of: AsOf) -> Sourced[Curves]:
        """Par yields as fractions, for each day of a year. The caller cuts them at the as-of date."""


@dataclass(frozen=True)
class Statement:
    at: datetime
    text: str


@runtime_checkable
class Policy(Protocol):
    def policy_statements(self, count: int, as_of: AsOf) -> Sourced[list[Sourced[Statement]]]:
        """The latest ones public at `as_of`, newest first."""


class Release(NamedTuple):
    date: date
    time: str | None
    """In New York."""
    name: str


AGENCIES = ("Bureau of Labor Statistics", "Bureau of Economic Analysis", "Federal Reserve")


@runtime_checkable
class Releases(Protocol):
    def releases(self, agency: str, as_of: AsOf) -> Sourced[list[Release]]:
        """The schedule of one of `AGENCIES`."""


class Reading(NamedTuple):
    code: str
    country: str
    year: int
    value: float


@runtime_checkable
class Indicators(Protocol):
    def indicator(self, code: str, as_of: AsOf) -> Sourced[list[Reading]]:
        """Recent years of a World Bank indicator for every country, in its published units."""
