"""What a run reports. The same models cross the pipe, are stored, and reach the browser."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tickmark.core.evidence import Evidence
from tickmark.core.results import Model
from tickmark.features.desk.order import Analyst, Role
from tickmark.features.desk.rating import Rating
from tickmark.llm.usage import Usage
from tickmark.sources.models import Instrument

Status = Literal["queued", "running", "done", "failed", "cancelled"]


class Dossier(Model):
    """What code fetched before any model was called."""

    type: Literal["dossier"] = "dossier"
    instrument: Instrument
    date: dt.date
    evidence: list[Evidence]
    parts: dict[Analyst, list[str]]
    """The ids of each analyst's evidence."""
    key_facts: list[str]
    """The ids of the evidence that every role gets."""
    gaps: list[str]


class Started(Model):
    type: Literal["started"] = "started"
    role: Role
    round: int = 1
    at: dt.datetime


class Draft(Model):
    """More of a turn that is being written. Drafts are deleted once their run has ended."""

    type: Literal["draft"] = "draft"
    role: Role
    delta: str


class DeskTurn(Model):
    type: Literal["turn"] = "turn"
    role: Role
    round: int = 1
    text: str
    evidence: list[Evidence] = Field(default_factory=list)
    """What an analyst looked up beyond the dossier."""
    model: str
    seconds: float
    usage: Usage


class Point(Model):
    rule: str
    side: Literal["for", "against", "neutral", "risk"]
    text: str


class Checklist(Model):
    points: list[Point]
    unchecked: list[str]
    """Rules that had no data."""


class Verdict(Model):
    type: Literal["verdict"] = "verdict"
    rating: Rating
    checklist: Checklist | None = None
    """Set when rules, not a model, gave the rating."""


class Changed(Model):
    type: Literal["status"] = "status"
    status: Status
    error: str | None = None


DeskEvent = Annotated[Dossier | Started | Draft | DeskTurn | Verdict | Changed, Field(discriminator="type")]
EVENTS: TypeAdapter[DeskEvent] = TypeAdapter(DeskEvent)
