"""What other features may use."""

from tickmark.features.markets.calendar import Exchange, Session, add_trading_days, is_open, is_trading_day, session
from tickmark.features.markets.moves import Move, board_bars, cited, missing, moves

__all__ = [
    "Exchange",
    "Move",
    "Session",
    "add_trading_days",
    "board_bars",
    "cited",
    "is_open",
    "is_trading_day",
    "missing",
    "moves",
    "session",
]
