"""The state of one turn of a model."""

from collections.abc import Callable
from dataclasses import dataclass

from tickmark.agent.events import ChatEvent


@dataclass
class Turn:
    emit: Callable[[ChatEvent], None]
    groups: list[str]
    """The groups of tools on offer. `find_tools` adds to them."""
