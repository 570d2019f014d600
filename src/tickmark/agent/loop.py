"""The loop: the model looks things up until it answers, or until it has to."""

import asyncio
from collections.abc import Sequence

from pydantic_ai import messages as m
from pydantic_ai.tools import ToolDefinition

from tickmark.agent import routing
from tickmark.agent.calls import as_text, run_call
from tickmark.agent.catalogue import Tool
from tickmark.agent.context import Context
from tickmark.agent.events import TextEvent
from tickmark.agent.turn import Turn
from tickmark.llm.client import Llm, said

MAX_ROUNDS = 20
ANSWER_NOW = "No more lookups are allowed. Answer now from what you have, and say what is missing."


def definitions(tools: Sequence[Tool]) -> list[ToolDefinition]:
    return [
        ToolDefinition(
            name=tool.name, description=tool.description, parameters_json_schema=tool.parameters, strict=False
        )
        for tool in tools
    ]


async def answer_call(ctx: Context, turn: Turn, call: m.ToolCallPart) -> m.ToolReturnPart:
    outcome = await run_call(ctx, turn.emit, call.tool_call_id, call.tool_name, call.args_as_dict())
    return m.ToolReturnPart(call.tool_name, as_text(outcome), call.tool_call_id)


async def converse(llm: Llm, ctx: Context, turn: Turn, messages: list[m.ModelMessage]) -> str:
    """Appends what is said to `messages`, and returns the answer."""
    rounds = 0
    while True:
        tools = definitions(routing.tools_in(ctx.workspace.catalogue, turn.groups))
        reply = await llm.draw(
            messages, tools, may_call=rounds < MAX_ROUNDS, on_text=lambda delta: turn.emit(TextEvent(delta=delta))
        )
        if not reply.calls:
            messages.append(reply.response)
            return reply.text
        returns = await asyncio.gather(*(answer_call(ctx, turn, call) for call in reply.calls))
        messages += [reply.response, m.ModelRequest(returns)]
        if (rounds := rounds + 1) == MAX_ROUNDS:
            messages.append(said(ANSWER_NOW))
