"""What other features may use."""

from tickmark.features.market.quotes import Quote, quote
from tickmark.features.market.sentiment import Tone, tone
from tickmark.features.market.technicals import Technicals, return_since, technicals

__all__ = ["Quote", "Technicals", "Tone", "quote", "return_since", "technicals", "tone"]
