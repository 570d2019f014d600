"""What a turn of the copilot streams."""

from typing import Annotated, Any, Literal

from pydantic import Field

from tickmark.core.evidence import Evidence
from tickmark.core.results import Model
from tickmark.llm.usage import Usage


class ThreadEvent(Model):
    type: Literal["thread"] = "thread"
    id: str


class TextEvent(Model):
    type: Literal["text"] = "text"
    delta: str


class ToolCallEvent(Model):
    type: Literal["tool_call"] = "tool_call"
    id: str
    name: str
    arguments: dict[str, Any]


class ToolResultEvent(Model):
    type: Literal["tool_result"] = "tool_result"
    id: str
    name: str
    ok: bool
    detail: str | None = None
    evidence: list[Evidence] = Field(default_factory=list)


class DeskRunEvent(Model):
    type: Literal["desk_run"] = "desk_run"
    id: str


class ErrorEvent(Model):
    type: Literal["error"] = "error"
    detail: str


class DoneEvent(Model):
    type: Literal["done"] = "done"
    text: str
    usage: Usage = Field(default_factory=Usage)


ChatEvent = Annotated[
    ThreadEvent | TextEvent | ToolCallEvent | ToolResultEvent | DeskRunEvent | ErrorEvent | DoneEvent,
    Field(discriminator="type"),
]
