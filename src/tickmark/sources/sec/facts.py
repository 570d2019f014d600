"""XBRL company facts, and which version of each was public at a given moment."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from tickmark.sources.sec.tags import LINES

_PERIODIC = ("10-K", "10-Q", "20-F", "40-F")


class Period(NamedTuple):
    """Identified by its dates: a fact's fiscal-year label is the filing's, not the period's."""

    start: date | None
    end: date

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1 if self.start else 0


@dataclass(frozen=True, slots=True)
class Fact:
    tag: str
    period: Period
    value: float
    accession: str
    form: str
    filed: date
    currency: str | None
    """None for a share count."""

    @property
    def is_periodic(self) -> bool:
        return self.form.startswith(_PERIODIC)


Facts = dict[str, list[Fact]]
"""By statement line."""
Versions = dict[Period, list[Fact]]
"""Each period's value as successive filings gave it, oldest first."""
KnownAt = Callable[[Fact], datetime]


def parse(body: bytes) -> Facts:
    taxonomies = json.loads(body)["facts"]
    return {
        line: [
            Fact(
                tag=tag,
                period=Period(
                    date.fromisoformat(item["start"]) if "start" in item else None, date.fromisoformat(item["end"])
                ),
                value=float(item["val"]),
                accession=item["accn"],
                form=item["form"],
                filed=date.fromisoformat(item["filed"]),
                currency=None if unit == "shares" else unit.partition("/")[0],
            )
            for tag in tags
            for taxonomy in ("us-gaap", "ifrs-full")
            for unit, items in taxonomies.get(taxonomy, {}).get(tag, {}).get("units", {}).items()
            for item in items
        ]
        for line, tags in LINES.items()
    }


def reporting_currency(facts: Iterable[Fact]) -> str | None:
    """The latest filing's main currency. Foreign filers add a dollar translation of one year for convenience."""
    amounts = [fact for fact in facts if fact.currency]
    latest = max((fact.filed for fact in amounts if fact.is_periodic), default=None)
    counts = Counter(fact.currency for fact in amounts if latest in (None, fact.filed))
    return counts.most_common(1)[0][0] if counts else None


def versions(line: str, facts: Iterable[Fact], known_at: KnownAt) -> Versions:
    """Merge a line's equivalent tags period by period, taking each filing's best tag."""
    rank = {tag: position for position, tag in enumerate(LINES[line])}
    by_filing: dict[Period, dict[str, Fact]] = defaultdict(dict)
    best_in_filing: dict[str, str] = {}
    for fact in sorted(facts, key=lambda fact: rank[fact.tag]):
        by_filing[fact.period].setdefault(fact.accession, fact)
        best_in_filing.setdefault(fact.accession, fact.tag)

    def standing(fact: Fact) -> tuple[bool, bool]:
        # A proxy statement never overrules a 10-K, nor does a part from a note overrule the statement's total.
        return fact.is_periodic, fact.tag == best_in_filing[fact.accession]

    merged = {}
    for period, filed in by_filing.items():
        top = max(filed.values(), key=standing)
        kept = [f for f in filed.values() if f.is_periodic == top.is_periodic and (f.tag == top.tag or standing(f)[1])]
        merged[period] = sorted(kept, key=known_at)
    return merged


def same_basis(longer: list[Fact], shorter: list[Fact]) -> tuple[Fact, Fact]:
    """Versions of two periods that can be subtracted.

    If only one was restated, and the other has not been reported since, the restated figure is on another basis.
    Then both are taken as they were first filed.
    """

    def restated_on(history: list[Fact]) -> date | None:
        if history[-1].value == history[0].value:
            return None
        return next(fact.filed for fact in history if fact.value == history[-1].value)

    for one, other in ((longer, shorter), (shorter, longer)):
        if (day := restated_on(one)) and not restated_on(other) and other[-1].filed < day:
            return longer[0], shorter[0]
    return longer[-1], shorter[-1]
