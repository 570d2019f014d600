"""What other features may use."""

from tickmark.features.company.accounts import trailing
from tickmark.features.company.events import Event, events
from tickmark.features.company.fundamentals import Fundamentals, fundamentals

__all__ = ["Event", "Fundamentals", "events", "fundamentals", "trailing"]
