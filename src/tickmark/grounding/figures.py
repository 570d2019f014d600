"""What the check says about a figure."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from tickmark.core.results import Model

Status = Literal["quoted", "derived", "given", "proposed", "contradicted", "unsupported"]
CHECKED = ("quoted", "derived", "given")
FLAGGED = ("contradicted", "unsupported")


class Support(Model):
    """A cell of the evidence, or a span of its text. A span with a cell lies within that cell's text."""

    evidence: str
    row: int | None = None
    column: str | None = None
    start: int | None = None
    end: int | None = None


class Figure(Model):
    text: str
    start: int
    end: int
    """Offsets are in code points."""
    status: Status
    sources: list[Support] = Field(default_factory=list)
    """What supports it or, if it is contradicted, what it should have matched."""
    formula: str | None = None
    reason: str | None = None


def tally(figures: Sequence[Figure]) -> str:
    """As in "14 checked, 1 unsupported"."""
    counts = Counter("checked" if figure.status in CHECKED else figure.status for figure in figures)
    return ", ".join(f"{counts[name]} {name}" for name in ("checked", "proposed", *FLAGGED) if counts[name])


def annotated(text: str, figures: Sequence[Figure], marks: Sequence[str]) -> str:
    """The text with a mark after each figure."""
    parts, position = [], 0
    for figure, mark in zip(figures, marks, strict=True):
        parts += [text[position : figure.end], mark]
        position = figure.end
    return "".join([*parts, text[position:]])


def with_warnings(text: str, figures: Sequence[Figure]) -> str:
    """For a model that reads another's text: each failed figure says so."""
    marks = [f" [{f.status.upper()}: {f.reason}]" if f.status in FLAGGED else "" for f in figures]
    return annotated(text, figures, marks)
