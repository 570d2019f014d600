"""Messages that no model interprets: slash commands, and the mention that convenes the desk."""

import asyncio
import re
from dataclasses import replace

from pydantic import ValidationError

from tickmark.agent.calls import run_call
from tickmark.agent.commands import arguments_from
from tickmark.agent.events import DeskRunEvent, TextEvent
from tickmark.agent.routing import page_parts
from tickmark.core.errors import BadInput, WorkerFailed, explain
from tickmark.features.chat.sitting import Sitting
from tickmark.features.desk import service as desk

COMMAND = re.compile(r"/([\w-]+)(?:\s+(.*))?", re.DOTALL)
DESK = re.compile(r"@(?:tradingagents|desk)\b[,:]?(.*)", re.IGNORECASE | re.DOTALL)


def page_symbol(sitting: Sitting) -> str | None:
    first, *rest = page_parts(sitting.request.page)
    return sitting.request.view.get("Symbol") or (rest[0] if first == "s" and rest else None)


def words_of(text: str) -> list[str]:
    """Split at spaces. Double quotes keep words together, and JSON stays whole; an apostrophe is just a letter."""
    words = re.findall(
        r'(?:[^\s"{\[]+|"[^"]*"|[{\[].*[}\]]|["{\[])+', text.replace("“", '"').replace("”", '"'), re.DOTALL
    )
    return [word if re.search(r"[{\[]", word) else word.replace('"', "") for word in words]


async def command(sitting: Sitting, name: str, rest: str) -> str:
    """The user typed it, so a command runs under the mode that they chose, with no model."""
    ctx = replace(sitting.ctx, turn=None)
    tool = ctx.workspace.catalogue[name.lower().replace("-", "_")]
    arguments = arguments_from(tool, words_of(rest))
    if "symbol" in tool.parameters.get("required", ()) and (symbol := page_symbol(sitting)):
        arguments.setdefault("symbol", symbol)
    await run_call(ctx, sitting.turn.emit, "command", tool.name, arguments)
    return ""


def _order(sitting: Sitting, text: str) -> desk.Order:
    words = [word.strip(",?!") for word in text.split()]
    dates = [word for word in words if re.fullmatch(r"\d+[-/.]\d+[-/.]\d+", word)]
    rest = [word.rstrip(".") for word in words if word not in dates and word.lower() not in ("on", "as", "of")]
    tickers = rest if len(rest) == 1 else [word for word in rest if word.isupper() and word not in ("I", "A")]
    if len(tickers) > 1 or not (symbol := tickers[0] if tickers else None if rest else page_symbol(sitting)):
        raise BadInput("Name one symbol, and a date if you like: @desk NVDA 2024-05-31.")
    try:
        return desk.Order.model_validate({"symbol": symbol, "date": dates[0] if dates else None})
    except ValidationError as error:
        raise BadInput(explain(error.errors())) from None


async def convene(sitting: Sitting, text: str) -> str:
    workspace = sitting.ctx.workspace
    run_id = await asyncio.to_thread(desk.start, sitting.ctx, _order(sitting, text))
    sitting.turn.emit(DeskRunEvent(id=run_id))
    await sitting.save()  # The run survives a restart, so the thread must know of it already.
    async for _, event in desk.follow(workspace, run_id):
        if isinstance(event, desk.DeskTurn):
            sitting.turn.emit(TextEvent(delta=f"## {desk.TITLES[event.role]}\n\n{event.text}\n\n"))
    run = await asyncio.to_thread(desk.Runs(workspace).read, run_id)
    if run.status != "done":
        raise WorkerFailed(run.error or "The run was cancelled.")
    return f"The desk rates {run.symbol} {run.rating}, as of {run.date}.\n\n{desk.decision_text(run)}"
