"""Financial statements: the lines that every vendor maps to."""

import math
from collections.abc import Mapping
from datetime import date
from typing import Literal

from pydantic import Field

from tickmark.core.results import Count, Money, Origin, Price, Row

Frequency = Literal["annual", "quarterly"]


class Statement(Row):
    """One period. Outlays (costs, capital expenditure, dividends, buybacks) are positive."""

    start: date | None = None
    end: date
    filed: date | None = None
    """When the period was first reported. A cell restated later cites the later filing."""
    currency: str | None = None

    revenue: Money | None = None
    cost_of_revenue: Money | None = None
    gross_profit: Money | None = None
    research_and_development: Money | None = None
    selling_general_admin: Money | None = Field(None, title="Selling, general and administrative")
    operating_income: Money | None = None
    interest_expense: Money | None = None
    pretax_income: Money | None = Field(None, title="Pre-tax income")
    income_tax: Money | None = None
    net_income: Money | None = None
    eps_diluted: Price | None = Field(None, title="Diluted EPS")
    diluted_shares: Count | None = None

    cash: Money | None = Field(None, title="Cash and equivalents")
    short_term_investments: Money | None = Field(None, title="Short-term investments")
    receivables: Money | None = None
    inventory: Money | None = None
    current_assets: Money | None = None
    total_assets: Money | None = None
    current_liabilities: Money | None = None
    current_debt: Money | None = Field(None, title="Current portion of long-term debt")
    short_term_borrowings: Money | None = Field(None, title="Short-term borrowings")
    long_term_debt: Money | None = Field(None, title="Long-term debt")
    total_liabilities: Money | None = None
    equity: Money | None = Field(None, title="Shareholders' equity")

    operating_cash_flow: Money | None = None
    capital_expenditure: Money | None = None
    free_cash_flow: Money | None = None
    depreciation: Money | None = Field(None, title="Depreciation and amortisation")
    stock_compensation: Money | None = None
    dividends_paid: Money | None = None
    buybacks: Money | None = None


_DIFFERENCES = {
    "gross_profit": ("revenue", "cost_of_revenue"),
    "free_cash_flow": ("operating_cash_flow", "capital_expenditure"),
}


def _amend(row: Statement, line: str, value: float, origin: Origin) -> Statement:
    return row.model_copy(update={line: value, "cites": row.cites | {line: origin}})


def completed(row: Statement, origin: Origin) -> Statement:
    """The row with the lines that follow from others."""
    for line, (whole, part) in _DIFFERENCES.items():
        if getattr(row, line) is None and None not in (getattr(row, whole), getattr(row, part)):
            formula = f"{whole} − {part}".replace("_", " ")
            cited = row.cites.get(whole, origin).model_copy(update={"detail": formula})
            row = _amend(row, line, getattr(row, whole) - getattr(row, part), cited)
    return row


def split_adjusted(row: Statement, splits: Mapping[date, float]) -> Statement:
    """Per-share figures on the same footing as prices: a filing knows only the splits that came before it."""
    for line, power in (("eps_diluted", -1), ("diluted_shares", 1)):
        value, origin = getattr(row, line), row.cites.get(line)
        if value is None or origin is None or origin.known_at is None:
            continue
        factor = math.prod(ratio for day, ratio in splits.items() if day > origin.known_at.date())
        if factor != 1:
            detail = f"{origin.detail}; filed as {value:,.12g}, before a {factor:g}-for-1 split"
            row = _amend(row, line, value * factor**power, origin.model_copy(update={"detail": detail}))
    return row
