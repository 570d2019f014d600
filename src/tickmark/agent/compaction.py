"""Shortens old tool results. They stay in the ledger, where `read_more` and the figure check still reach them."""

import re
from dataclasses import replace

from pydantic_ai import messages as m

LIMIT, KEPT = 48_000, 500
_MARK = "… Shortened."


def _shortened(text: str) -> str:
    ids = ", ".join(re.findall(r"^\[(t\d+)\]", text, re.MULTILINE))
    return f"{text[:KEPT].rpartition(chr(10))[0]}\n{_MARK} read_more gives all of {ids}."


def compact(messages: list[m.ModelMessage]) -> None:
    """Past the limit, cut to half of it, oldest first. Rare, deep cuts keep the cached prefix longest."""
    results = [
        (index, position, len(part.content))
        for index, message in enumerate(messages)
        for position, part in enumerate(message.parts)
        if isinstance(part, m.ToolReturnPart) and isinstance(part.content, str)
    ]
    size = sum(length for *_, length in results)
    if size <= LIMIT:
        return
    for index, position, length in results:
        message = messages[index]
        if (
            size > LIMIT // 2
            and length > 2 * KEPT
            and index < len(messages) - 1
            and isinstance(message, m.ModelRequest)
        ):
            parts = list(message.parts)
            if isinstance(part := parts[position], m.ToolReturnPart):
                parts[position] = m.ToolReturnPart(part.tool_name, _shortened(str(part.content)), part.tool_call_id)
            messages[index] = replace(message, parts=parts)
            size -= length - KEPT
