"""Facts in a document: tables with pipes, tables that a PDF has flattened into lines, and prose."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from tickmark.grounding.claims import Reader
from tickmark.grounding.facts import Place, Series
from tickmark.grounding.numbers import Kind, Number, stated_scales
from tickmark.grounding.periods import Mention, Period, find_periods
from tickmark.grounding.terms import names_of, terms

_BETWEEN_CELLS = re.compile(r"[\s$€£%—–-]*")
_PER_SHARE = re.compile(r"per\s(?:\w+\s){0,2}(?:share|unit)|\beps\b", re.IGNORECASE)
_IN_PERCENT = re.compile(r"%|percent|\bmargin|\brate\b|\byield", re.IGNORECASE)
_CHANGE = re.compile(r"change|increase|decrease|variance|growth|\bvs\b", re.IGNORECASE)


class Document:
    def __init__(self, text: str, place: Place, symbol: str | None) -> None:
        self._text, self._place, self._symbol = text, place[:3], symbol
        self._reader = Reader(text, {}, wrapped=True)
        self._scales = stated_scales(text)

    def series(self) -> Iterator[Series]:
        reader = self._reader
        yield from self._piped([number for number in reader.numbers if reader.cell_of(number)])
        prose: list[Number] = []
        headers, ended, section = self._headers(), 0, ""
        for run in self._runs([number for number in reader.numbers if not reader.cell_of(number)]):
            lead = self._text[ended : run[0].start]
            own_line = re.search(r"\n[\s$]*$", lead) and re.match(r"[ \t]*(?:\n|$)", self._text[run[-1].end :][:20])
            if own_line or (len(run) > 1 and not re.search(r"[-–]", self._text[run[0].end : run[1].start][:1])):
                lines = [line.strip() for line in lead.split("\n") if re.search(r"[A-Za-z]{2}", line)] or [""]
                wraps = len(lines) > 1 and lines[-1][:1].islower()
                label = " ".join(lines[-2:]) if wraps else lines[-1]
                section = lines[-2 - wraps] if len(lines) > 1 + wraps else section
                above = headers[: bisect_right(headers, run[0].start, key=lambda header: header[0].start)]
                yield self._row(label[-200:], section[-200:], run, above[-1] if above else [])
            else:
                prose += run
            ended = run[-1].end
        yield from self._prose(prose)

    def _runs(self, numbers: list[Number]) -> list[list[Number]]:
        runs: list[list[Number]] = []
        for number in numbers:
            if runs and _BETWEEN_CELLS.fullmatch(self._text, runs[-1][-1].end, number.start):
                runs[-1].append(number)
            else:
                runs.append([number])
        return runs

    def _headers(self) -> list[list[Mention]]:
        """Periods that stand side by side."""
        runs: list[list[Mention]] = []
        for mention in self._reader.periods:
            if runs and re.fullmatch(r"[\s,]*(?:\(\w\)\s*)?", self._text[runs[-1][-1].end : mention.start]):
                runs[-1].append(mention)
            else:
                runs.append([mention])
        with_years = ([mention for mention in run if mention.period.year] for run in runs)
        return [run for run in with_years if len(run) > 1]

    def _scale_at(self, position: int) -> float | None:
        """The last one stated before this point. A scale stated only later is trusted if it is the only one."""
        if earlier := [scale for at, scale in self._scales if at < position]:
            return earlier[-1]
        return self._scales[0][1] if len({scale for _, scale in self._scales}) == 1 else None

    def _add(self, series: Series, number: Number, period: Period | None, heading: str, scale: float | None) -> None:
        kind = number.kind
        if number.scale:
            scale = number.scale
        elif _PER_SHARE.search(heading) and number.step < 0.1:
            scale = 1
        elif (
            kind is Kind.PLAIN
            and _IN_PERCENT.search(heading)
            and number.digits < 1000
            and "," not in self._text[number.start : number.end]
        ):
            scale = None
        sign = -1 if number.sign < 0 or number.bracketed else 1
        series.add(sign * number.digits, kind, scale, period, (*self._place, number.start, number.end))

    def _new(self, label: str, context: str) -> Series:
        return Series(" ".join(label.split()), names_of(label), terms(context), self._symbol)

    def _row(self, label: str, section: str, run: list[Number], header: list[Mention]) -> Series:
        series = self._new(label, section)
        for position, number in enumerate(run):
            period = header[position].period if len(header) == len(run) else None
            self._add(series, number, period, f"{section} {label}", self._scale_at(number.start))
        return series

    def _piped(self, numbers: list[Number]) -> Iterator[Series]:
        for _, row in groupby(self._reader.claims(numbers), key=lambda claim: claim.group):
            by_column: dict[frozenset[str], Series] = {}
            for claim in row:
                cell = self._reader.cell_of(claim.number)
                assert cell
                column = (
                    terms(re.sub(r"\d+", "", cell.header))
                    if not claim.periods or _CHANGE.search(cell.header)
                    else frozenset()
                )
                if column not in by_column:
                    by_column[column] = self._new(cell.label or cell.section, f"{cell.section} {cell.header}")
                periods = claim.periods or [mention.period for mention in find_periods(cell.section)]
                period = periods[0] if len(periods) == 1 and not _CHANGE.search(cell.header) else None
                heading = f"{cell.section} {cell.header} {cell.label}"
                self._add(by_column[column], claim.number, period, heading, claim.scale or self._scale_at(cell.start))
                by_column[column].facts[-1].is_change = bool(_CHANGE.search(cell.header))
            yield from by_column.values()

    def _prose(self, numbers: list[Number]) -> Iterator[Series]:
        for claim in self._reader.claims(numbers):
            number = claim.number
            names = (frozenset(claim.words),) if claim.words else ()
            series = Series(" ".join(claim.words), names, claim.around, self._symbol, is_prose=True)
            sign = claim.direction or number.sign or 1
            period = claim.periods[0] if len(claim.periods) == 1 else None
            # "$650" in a sentence among tables in millions may be either.
            scale = number.scale or (None if self._scales else 1)
            fact = series.add(
                sign * number.digits, number.kind, scale, period, (*self._place, number.start, number.end)
            )
            fact.is_change = claim.is_change
            yield series
