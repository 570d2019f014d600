"""Runs a tool within a conversation, and reports it."""

import logging
from collections.abc import Callable
from typing import Any

from tickmark.agent.context import Context
from tickmark.agent.events import ChatEvent, ToolCallEvent, ToolResultEvent
from tickmark.core.errors import TickmarkError
from tickmark.core.render import for_model

log = logging.getLogger(__name__)


async def run_call(
    ctx: Context, emit: Callable[[ChatEvent], None], call_id: str, name: str, arguments: dict[str, Any]
) -> ToolResultEvent:
    """A failure is an outcome like any other: the model is told, and can correct itself or admit it."""
    emit(ToolCallEvent(id=call_id, name=name, arguments=arguments))
    outcome = ToolResultEvent(id=call_id, name=name, ok=False)
    try:
        outcome.evidence = ctx.ledger.add(await ctx.workspace.catalogue.call(ctx, name, arguments))
        outcome.ok = True
    except TickmarkError as error:
        outcome.detail = str(error)
    except Exception:
        log.exception("%s failed", name)
        outcome.detail = f"{name} met a bug in Tickmark. The server's log has the details."
    emit(outcome)
    return outcome


def as_text(outcome: ToolResultEvent) -> str:
    return "\n\n".join(map(for_model, outcome.evidence)) if outcome.ok else f"Failed: {outcome.detail}"
