"""Time belongs to the application: a clock is injected, and one as-of date travels with each request."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated, Any, Self
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator

from tickmark.core.errors import BadInput

NEW_YORK = ZoneInfo("America/New_York")
EARLIEST = date(1900, 1, 1)

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


def parse_day(value: Any) -> date:
    """Only YYYY-MM-DD is accepted, since 01/02/2024 can be read in two ways."""
    if isinstance(value, date) and not isinstance(value, datetime):
        return value
    if not isinstance(value, str) or not re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        raise BadInput(f"{str(value)[:30]!r} is not a date in the form YYYY-MM-DD.")
    try:
        day = date.fromisoformat(value)
    except ValueError:
        raise BadInput(f"{value} is not a day in the calendar.") from None
    if day < EARLIEST:
        raise BadInput(f"{value} is before {EARLIEST}, the earliest date that Tickmark handles.")
    return day


Day = Annotated[date, BeforeValidator(parse_day)]


@dataclass(frozen=True)
class AsOf:
    """The moment that the workspace stands on. Nothing that became public after `cutoff` may be used."""

    day: date
    cutoff: datetime
    is_past: bool

    @classmethod
    def at(cls, day: date | None, now: datetime) -> Self:
        """The New York close of a past day; the present for today or None."""
        local, market = now.astimezone().date(), now.astimezone(NEW_YORK).date()
        today = max(local, market)
        if day is not None and day > today:
            raise BadInput(f"{day} is in the future. Choose {today} or an earlier date.")
        if day is None or day >= min(local, market):
            return cls(today, now, is_past=False)
        return cls(day, datetime.combine(day, time(16), NEW_YORK), is_past=True)

    def days_ago(self, days: int) -> date:
        return self.day - timedelta(days=days)

    def years_ago(self, years: float) -> date:
        return self.days_ago(round(years * 365.25))
