"""Annual and quarterly statements from XBRL facts, as a reader at the cutoff would have had them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple, Self

from tickmark.core.results import Origin
from tickmark.sources.disclosures import Revision, Supplement
from tickmark.sources.sec.facts import Fact, Facts, KnownAt, Period, Versions, reporting_currency, same_basis, versions
from tickmark.sources.sec.tags import BALANCES, FLOWS, STATEMENT_LINES, SUPPLEMENTS
from tickmark.sources.statements import Frequency, Statement

# Retailers use years of 52 or 53 weeks, and quarters of 12 to 17.
LENGTHS = {"annual": range(350, 381), "quarterly": range(80, 126)}


class Reading(NamedTuple):
    start: date | None
    value: float
    fact: Fact
    detail: str
    first_filed: date


def _reported(period: Period, history: list[Fact]) -> Reading:
    fact = history[-1]
    restated = f"; first filed as {history[0].value:,.12g}" if history[0].value != fact.value else ""
    return Reading(period.start, fact.value, fact, f"{fact.form}, {fact.tag}{restated}", history[0].filed)


def _differenced(line: Versions) -> dict[date, Reading]:
    """Quarters that are reported only inside a year to date: cash flows, and every fourth quarter."""
    by_start: dict[date | None, list[Period]] = {}
    for period in line:
        if 0 < period.days <= LENGTHS["annual"].stop:
            by_start.setdefault(period.start, []).append(period)
    quarters = {}
    for periods in by_start.values():
        for longer in periods:
            for shorter in periods:
                if (longer.end - shorter.end).days in LENGTHS["quarterly"]:
                    whole, part = same_basis(line[longer], line[shorter])
                    detail = (
                        f"{whole.form}, {whole.tag}: {whole.value:,.12g} to {longer.end}"
                        f" − {part.value:,.12g} to {shorter.end}"
                    )
                    start, later = shorter.end + timedelta(days=1), max(whole, part, key=lambda fact: fact.filed)
                    first = max(line[longer][0].filed, line[shorter][0].filed)
                    quarters[longer.end] = Reading(start, whole.value - part.value, later, detail, first)
    return quarters


def _readings(name: str, line: Versions, frequency: Frequency) -> dict[date, Reading]:
    """A line's value for each period, by the period's end."""
    lengths = range(1) if name in BALANCES or name in SUPPLEMENTS else LENGTHS[frequency]
    reported = {period.end: _reported(period, history) for period, history in line.items() if period.days in lengths}
    return _differenced(line) | reported if name in FLOWS and frequency == "quarterly" else reported


@dataclass(frozen=True)
class Record:
    """All that a company had reported by some moment, in its main currency."""

    currency: str | None
    lines: dict[str, Versions]
    cite: Callable[[Fact, str], Origin]

    @classmethod
    def at(cls, facts: Facts, cutoff: datetime, known_at: KnownAt, cite: Callable[[Fact, str], Origin]) -> Self:
        public = {name: [fact for fact in line if known_at(fact) <= cutoff] for name, line in facts.items()}
        currency = reporting_currency(fact for line in public.values() for fact in line)
        lines = {
            name: versions(name, (fact for fact in line if fact.currency in (None, currency)), known_at)
            for name, line in public.items()
        }
        return cls(currency, lines, cite)

    @cached_property
    def annual(self) -> list[Statement]:
        return _statements(self, "annual")

    @cached_property
    def quarterly(self) -> list[Statement]:
        return _statements(self, "quarterly")

    @cached_property
    def supplements(self) -> dict[date, Supplement]:
        rows: dict[date, Supplement] = {}
        for name in SUPPLEMENTS:
            for end, reading in _readings(name, self.lines[name], "annual").items():
                row = rows.setdefault(end, Supplement(end=end))
                setattr(row, name, reading.value)
                row.cites[name] = self.cite(reading.fact, reading.detail)
        return rows

    def revisions(self) -> list[Revision]:
        """Per-share figures are left out, since every split revises them."""
        return [
            Revision(name, *period, self.currency, first.value, last.value, *(self._cited(f) for f in (first, last)))
            for name in FLOWS | BALANCES
            for period, history in self.lines[name].items()
            if (first := history[0]).value != history[-1].value and first.is_periodic
            for last in [next(fact for fact in history if fact.value == history[-1].value)]
        ]

    def _cited(self, fact: Fact) -> Origin:
        return self.cite(fact, f"{fact.form}, {fact.tag}")


def _statements(record: Record, frequency: Frequency) -> list[Statement]:
    """Newest first."""
    currency, cite = record.currency, record.cite
    lines = {name: _readings(name, record.lines[name], frequency) for name in STATEMENT_LINES}
    anchors = lines["net_income"] | lines["revenue"]
    if frequency == "annual":  # A 10-Q may report the trailing twelve months, which are not a fiscal year.
        anchors = {end: reading for end, reading in anchors.items() if not reading.fact.form.startswith("10-Q")}
    rows = []
    for end, anchor in sorted(anchors.items(), reverse=True):
        found = {name: line[end] for name, line in lines.items() if end in line}
        values: dict[str, Any] = {name: reading.value for name, reading in found.items()}
        cites = {name: cite(reading.fact, reading.detail) for name, reading in found.items()}
        filed = min(reading.first_filed for name, reading in found.items() if name in FLOWS)
        rows.append(Statement(start=anchor.start, end=end, filed=filed, currency=currency, cites=cites, **values))
    return rows
