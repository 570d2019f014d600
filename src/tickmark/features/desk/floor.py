"""What the graph's nodes share during one run: the models, the order, and the way out for events."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from pydantic_ai import messages as m

from tickmark.agent.context import Context
from tickmark.core.evidence import Evidence
from tickmark.features.desk.briefing import briefing, prompt
from tickmark.features.desk.events import DeskEvent, DeskTurn, Dossier, Draft, Started
from tickmark.features.desk.order import Order, Role
from tickmark.llm.client import Llm
from tickmark.llm.providers import Tier
from tickmark.llm.usage import Usage

DRAFT_SECONDS = 0.25


@dataclass
class Floor:
    ctx: Context
    order: Order
    dossier: Dossier
    models: Mapping[Tier, Llm]
    emit: Callable[[DeskEvent], None]
    finished: list[DeskTurn]

    def stored(self, role: Role, round: int) -> DeskTurn | None:
        return next((turn for turn in self.finished if (turn.role, turn.round) == (role, round)), None)

    def opening(self, role: Role, turns: list[DeskTurn]) -> list[m.ModelMessage]:
        text = briefing(role, self.order, self.dossier, turns)
        return [m.ModelRequest([m.SystemPromptPart(prompt("desk")), m.UserPromptPart(text)])]

    def speaker(self, role: Role, round: int = 1) -> "Speaker":
        self.emit(Started(role=role, round=round, at=self.ctx.workspace.clock()))
        tier: Tier = "deep" if role.endswith("_manager") else "quick"
        return Speaker(self, role, round, replace(self.models[tier], used=Usage()))


@dataclass
class Speaker:
    """One turn in progress. Its `llm` counts only this turn's calls."""

    floor: Floor
    role: Role
    round: int
    llm: Llm
    began: float = field(default_factory=time.monotonic)
    _unsent: str = ""
    _sent_at: float = field(default_factory=time.monotonic)

    def draft(self, delta: str) -> None:
        """Each draft is a write to the database, so they are sent a few times a second."""
        self._unsent += delta
        if time.monotonic() - self._sent_at > DRAFT_SECONDS:
            self.floor.emit(Draft(role=self.role, delta=self._unsent))
            self._unsent, self._sent_at = "", time.monotonic()

    def finish(self, text: str, evidence: list[Evidence]) -> DeskTurn:
        turn = DeskTurn(
            role=self.role,
            round=self.round,
            text=text.strip(),
            evidence=evidence,
            model=self.llm.name,
            seconds=time.monotonic() - self.began,
            usage=self.llm.used,
        )
        self.floor.emit(turn)
        return turn
