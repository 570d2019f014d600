"""Facts that only a filing's own inline XBRL has. The SEC's company facts leave out all that carry a dimension."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from tickmark.sources.disclosures import Breakdown, Slice
from tickmark.sources.sec.tags import FLOWS

_AXES: dict[str, Breakdown] = {
    "StatementBusinessSegmentsAxis": "segment",
    "SegmentsAxis": "segment",
    "ProductOrServiceAxis": "product",
    "ProductsAndServicesAxis": "product",
    "StatementGeographicalAxis": "geography",
    "GeographicalAreasAxis": "geography",
}
_SHARES = "EntityCommonStockSharesOutstanding"


@dataclass(frozen=True)
class Tagged:
    tag: str
    value: float
    currency: str | None
    start: date | None
    end: date
    members: dict[str, str]
    """By axis."""


def _local(name: str) -> str:
    return name.strip().rpartition(":")[2]


def tagged(html: str) -> list[Tagged]:
    """The revenue facts and the cover's share counts."""
    from lxml import etree

    root = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    elements = [] if root is None else list(root.iter(etree.Element))
    by_id = {e.get("id"): e for e in elements if _local(e.tag) in ("context", "unit")}
    found = []
    for element in (e for e in elements if _local(e.tag) == "nonfraction"):
        tag, text = _local(element.get("name", "")), "".join(element.itertext())
        if tag not in (*FLOWS["revenue"], _SHARES) or not re.search(r"\d", text):
            continue
        if re.search("comma-?decimal", element.get("format", "")):
            text = text.replace(".", "").replace(",", ".")
        context = list(by_id[element.get("contextref")].iter(etree.Element))
        days = {
            _local(e.tag): date.fromisoformat(e.text.strip()) for e in context if e.tag.endswith(("date", "instant"))
        }
        currency = re.search(r"iso4217:(\w+)", "".join(by_id[element.get("unitref")].itertext()))
        size = float(re.sub(r"[^\d.]", "", text) + "e" + element.get("scale", "0"))
        found.append(
            Tagged(
                tag=tag,
                value=-size if element.get("sign") == "-" else size,
                currency=currency[1] if currency else None,
                start=days.get("startdate"),
                end=days.get("enddate") or days["instant"],
                members={_local(e.get("dimension")): _local(e.text or "") for e in context if e.get("dimension")},
            )
        )
    return found


def _label(member: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])", " ", re.sub("(Segments?)?Member$", "", member))
    # Some tagging tools leave small words in lower case: WearablesHomeandAccessories.
    words = re.sub(r"(?<=[a-z]{2})(?<!l|b)(?<!br)(?<![dD]em)and(?= [A-Z])", " and", words)
    return re.sub(r" (And|Of) ", lambda word: word[0].lower(), words) or member


def revenue(facts: list[Tagged]) -> Iterator[Slice]:
    """Totals, and parts along one axis. A part of a part, such as one segment's sales in one region, is left out."""
    for fact in facts:
        members = {axis: member for axis, member in fact.members.items() if member != "OperatingSegmentsMember"}
        if fact.start and not fact.members:
            yield Slice(None, "Total", fact.start, fact.end, fact.value, fact.currency, fact.tag)
        elif fact.start and len(members) == 1 and (by := _AXES.get(next(iter(members)))):
            name = _label(*members.values())
            yield Slice(by, name, fact.start, fact.end, fact.value, fact.currency, fact.tag)


def shares_by_class(facts: list[Tagged]) -> list[float]:
    return list({tuple(fact.members.values()): fact.value for fact in facts if fact.tag == _SHARES}.values())
