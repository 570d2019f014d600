"""FRED. Today's figures need no key. A past date's vintage of a revised series does."""

import csv
import json
from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from typing import TypeVar
from urllib.parse import urlencode

from tickmark.core.clock import AsOf
from tickmark.core.errors import NoData, NotCovered, SourceFailed, Withheld
from tickmark.core.results import Origin
from tickmark.core.settings import SettingsStore
from tickmark.sources.fetcher import Dating, Fetcher, Request
from tickmark.sources.http import Http, Site, Transient
from tickmark.sources.macro.catalogue import KNOWN, matching
from tickmark.sources.macro.models import About, Series
from tickmark.sources.models import Sourced

T = TypeVar("T")
SITE = Site("FRED", "market", requests_per_second=2)
_MAX_AGE = timedelta(hours=1)
_GAPS = ("", ".")


def read_csv(body: bytes) -> dict[date, float]:
    header, *rows = csv.reader(body.decode("utf-8-sig").splitlines())
    if header[0] not in ("observation_date", "DATE"):
        raise ValueError("not a FRED table")
    return {date.fromisoformat(row[0]): float(row[1]) for row in rows if row and row[1] not in _GAPS}


def _observations(body: bytes) -> dict[date, float]:
    rows = json.loads(body)["observations"]
    return {date.fromisoformat(row["date"]): float(row["value"]) for row in rows if row["value"] not in _GAPS}


def _abouts(body: bytes) -> list[About]:
    return [About(row["id"], row["title"], row["units"], row["frequency"]) for row in json.loads(body)["seriess"]]


def _page(series: str) -> str:
    return f"https://fred.stlouisfed.org/series/{series}"


class Fred:
    def __init__(self, settings: SettingsStore, http: Http, fetcher: Fetcher) -> None:
        self._settings = settings
        self._http = http
        self._fetcher = fetcher

    def _api(
        self, path: str, query: dict[str, str], what: str, parse: Callable[[bytes], T], as_of: AsOf, page: str
    ) -> Sourced[T]:
        if not (key := self._settings.current.fred_api_key):
            raise NotCovered(f"FRED gives {what} only with a key, which is free. Add one in Settings.")
        name = f"{path}?{urlencode(query)}"

        def download() -> bytes:
            secret = urlencode({"file_type": "json", "api_key": key.get_secret_value().strip()})
            try:
                return self._http.get(SITE, f"https://api.stlouisfed.org/fred/{name}&{secret}")
            except Transient:
                raise
            except SourceFailed as refusal:  # It answers 400 to a bad key and to an unknown series alike.
                raise SourceFailed(f"{refusal} Either the key in Settings is wrong, or it lacks {what}.") from None

        return self._fetcher.get(Request(SITE, name, what, Dating.HISTORY, _MAX_AGE, download, parse, page), as_of)

    def search(self, query: str, as_of: AsOf) -> Sourced[list[About]]:
        terms = {"search_text": query, "limit": "20", "order_by": "popularity", "sort_order": "desc"}
        page = f"https://fred.stlouisfed.org/searchresults?{urlencode({'st': query})}"
        return self._api("series/search", terms, "a search of all its series", _abouts, as_of, page)

    def find_series(self, query: str, as_of: AsOf) -> Sourced[list[About]]:
        listed = Sourced(matching(query), Origin(source=SITE.name, kind=SITE.kind, detail="The built-in list"))
        if not query:
            return listed
        try:
            found = self.search(query, as_of)
        except NoData as gap:
            return listed.holding(listed.value, f"Only the built-in list was searched. {gap}")
        return found.holding(list({about.id: about for about in [*listed.value, *found.value]}.values()))

    def _about(self, series: str, as_of: AsOf) -> About:
        if series in KNOWN:
            return KNOWN[series].about
        with suppress(NoData, IndexError):
            return self._api("series", {"series_id": series}, series, _abouts, as_of, _page(series)).value[0]
        return About(series, series)

    def _latest(self, series: str, dating: Dating, as_of: AsOf) -> Sourced[dict[date, float]]:
        def download() -> bytes:
            try:
                return self._http.get(SITE, f"https://fred.stlouisfed.org/graph/fredgraph.csv?id={series}")
            except NotCovered:
                raise NotCovered(f"FRED has no series {series}. Find its id with search_series.") from None

        return self._fetcher.get(
            Request(SITE, series, series, dating, _MAX_AGE, download, read_csv, _page(series)), as_of
        )

    def _vintage(self, series: str, as_of: AsOf) -> Sourced[dict[date, float]]:
        query = {"series_id": series, "realtime_start": str(as_of.day), "realtime_end": str(as_of.day)}
        what, page = f"{series} as known on {as_of.day}", f"https://alfred.stlouisfed.org/series?seid={series}"
        found = self._api("series/observations", query, what, _observations, as_of, page)
        return found.holding(found.value, f"As published on {as_of.day}, before any later revision.")

    def series(self, series: str, as_of: AsOf) -> Sourced[Series]:
        lag = KNOWN[series].lag if series in KNOWN else None
        last = as_of.day
        if not as_of.is_past or lag is not None:
            found = self._latest(series, Dating.HISTORY, as_of)
            last = as_of.days_ago(lag or 0) if as_of.is_past else last
        elif self._settings.current.fred_api_key:
            found = self._vintage(series, as_of)
        else:
            try:
                found = self._latest(series, Dating.SNAPSHOT, as_of)
            except Withheld:
                raise Withheld(
                    f"{series} may have been revised since {as_of.day}, so it is withheld. "
                    "Add a FRED key, which is free, in Settings to see it as it was published then."
                ) from None
        values = {day: value for day, value in found.value.items() if day <= last}
        return found.holding(Series(self._about(series, as_of), values))
