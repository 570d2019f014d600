"""A company's list of filings."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Any

from tickmark.core.clock import NEW_YORK
from tickmark.sources.models import Filing, Profile


@dataclass(frozen=True)
class Page:
    """A file of older filings."""

    name: str
    first: date
    last: date


@dataclass(frozen=True)
class Submissions:
    name: str | None
    profile: Profile
    recent: list[Filing]
    older: list[Page]


@cache
def day_after(filed: date) -> datetime:
    """With no acceptance time, a filing may have come after the close, so it counts from the next day."""
    return datetime.combine(filed + timedelta(days=1), time(), NEW_YORK)


def filing_url(cik: int, accession: str, document: str | None = None) -> str:
    folder = f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}"
    return f"{folder}/{document or f'{accession}-index.htm'}"


def _known_at(accepted: str, filed: date) -> datetime:
    # The time always ends in Z, yet is sometimes Eastern. Read as Eastern, it can be late but never early.
    moment = datetime.fromisoformat(accepted).replace(tzinfo=NEW_YORK) if accepted else None
    return moment if moment and moment.time() != time() else day_after(filed)


def filings(cik: int, columns: dict[str, list[Any]]) -> list[Filing]:
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    return [
        Filing(
            accession=row["accessionNumber"],
            form=row["form"],
            filed=row["filingDate"],
            known_at=_known_at(row["acceptanceDateTime"], date.fromisoformat(row["filingDate"])),
            period=row["reportDate"] or None,
            items=tuple(filter(None, row["items"].split(","))),
            url=filing_url(cik, row["accessionNumber"], row["primaryDocument"]),
        )
        for row in rows
    ]


def parse(body: bytes) -> Submissions:
    company = json.loads(body)
    return Submissions(
        name=company.get("name"),
        profile=Profile(industry=company.get("sicDescription") or None, website=company.get("website") or None),
        recent=filings(int(company["cik"]), company["filings"]["recent"]),
        older=[
            Page(page["name"], date.fromisoformat(page["filingFrom"]), date.fromisoformat(page["filingTo"]))
            for page in company["filings"]["files"]
        ],
    )
