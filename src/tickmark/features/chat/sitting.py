"""One question being answered, whether by the model, a command or the desk."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from tickmark.agent.context import Context
from tickmark.agent.turn import Turn
from tickmark.features.chat.live import Live
from tickmark.features.chat.request import ChatRequest
from tickmark.features.chat.threads import ExchangeRow, Threads


@dataclass
class Sitting:
    ctx: Context
    turn: Turn
    request: ChatRequest
    live: Live
    exchange: ExchangeRow
    earlier: list[ExchangeRow]
    transcript: list[Any] = field(default_factory=list)
    """The model's messages in this exchange, as JSON. Empty when no model took part."""

    async def save(self, *more: Any) -> None:
        threads, events = Threads(self.ctx.workspace), [*self.live.events, *more]
        await asyncio.to_thread(threads.save, self.exchange, events, self.transcript, self.turn.groups)
