"""An answer from the model. The request is ordered by how often each part changes, so that its prefix is cached."""

from importlib.resources import files

from pydantic_ai import messages as m

from tickmark.agent import routing
from tickmark.agent.calls import as_text
from tickmark.agent.events import DoneEvent, ToolResultEvent
from tickmark.agent.loop import converse
from tickmark.agent.models import open_model
from tickmark.features.chat.request import page_context
from tickmark.features.chat.sitting import Sitting
from tickmark.features.chat.threads import EVENTS, ExchangeRow
from tickmark.llm.client import said


def _prompt(name: str) -> str:
    return (files(__package__) / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def _messages(exchange: ExchangeRow) -> list[m.ModelMessage]:
    """A command or a desk run has no transcript, but the model should know what the user saw."""
    if exchange.transcript:
        return m.ModelMessagesTypeAdapter.validate_python(exchange.transcript)
    events = EVENTS.validate_python(exchange.events)
    shown = [as_text(event) for event in events if isinstance(event, ToolResultEvent)]
    shown += [event.text for event in events if isinstance(event, DoneEvent) and event.text]
    return [said(exchange.question), m.ModelResponse([m.TextPart("\n\n".join(shown) or "(No answer was given.)")])]


async def answer(sitting: Sitting) -> str:
    ctx, turn, request = sitting.ctx, sitting.turn, sitting.request
    turn.groups[:] = routing.route(ctx.workspace.catalogue, request.page, request.message, turn.groups)
    messages: list[m.ModelMessage] = [
        m.ModelRequest([m.SystemPromptPart(f"{_prompt('copilot')}\n\n{_prompt(ctx.mode)}")])
    ]
    messages += [message for exchange in sitting.earlier for message in _messages(exchange)]
    first = len(messages)
    messages.append(said(f"{page_context(ctx, request)}\n\n{request.message}"))
    async with open_model(ctx.workspace, "quick", "copilot") as llm:
        try:
            text = await converse(llm, ctx, turn, messages)
        finally:
            sitting.usage += llm.used
    sitting.transcript = m.ModelMessagesTypeAdapter.dump_python(messages[first:], mode="json")
    return text
