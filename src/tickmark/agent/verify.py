"""Checks a model's text, and hands contradicted figures back to it once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import NamedTuple

from tickmark.core.errors import ModelFailed, OverBudget
from tickmark.core.evidence import Evidence
from tickmark.grounding.check import check
from tickmark.grounding.figures import Figure


class Verified(NamedTuple):
    text: str
    figures: list[Figure]
    corrected: list[str]
    """What the first draft had wrong. The reader is told, so that nothing changes silently."""


async def verified(
    text: str, evidence: Callable[[], Iterable[Evidence]], user_words: str, redraft: Callable[[str], Awaitable[str]]
) -> Verified:
    figures = await asyncio.to_thread(check, text, list(evidence()), user_words)
    if not (wrong := [f"{figure.text}: {figure.reason}" for figure in figures if figure.status == "contradicted"]):
        return Verified(text, figures, [])
    listed = "\n".join(f"- {line}" for line in wrong[:12])
    try:
        again = await redraft(
            f"The figure check contradicts these:\n{listed}\nWrite it again in full, corrected, with no apology."
        )
    except (ModelFailed, OverBudget):
        return Verified(text, figures, [])
    return Verified(
        again, await asyncio.to_thread(check, again, list(evidence()), user_words), wrong if again != text else []
    )
