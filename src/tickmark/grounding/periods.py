"""Periods as people write them: 2023, FY24, Q2 2024, May 31, 2024-05-31."""

import re
from dataclasses import dataclass
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)"
)
_ORDINALS = ("first", "second", "third", "fourth")
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_END = r"(?![\d%]|[.,]\d)"
_FISCAL = r"(?:(?i:fiscal(?:[ -]year)?)\s+|[FC]Y\s?)"
_PERIOD = re.compile(
    rf"""(?<![\w$€£¥])(?<!\d[.,])(?:
        (?P<y1>{_YEAR})[-/](?P<m1>0[1-9]|1[0-2])(?:[-/](?P<d1>[0-3]\d)(?:T[\d:.]+Z?)?)?(?!\d)
      | (?P<m2>1[0-2]|0?[1-9])/(?P<d2>[0-3]?\d)/(?P<y2>{_YEAR}|\d\d)\b
      | (?P<d3>[0-3]?\d)(?:st|nd|rd|th)?[ -](?P<n3>{_MONTH})\b(?!\s\d\d?\b)(?:[ ,-]+(?P<y3>{_YEAR}){_END})?
      | (?P<n4>{_MONTH}|{_MONTH.upper()})\b\.?
        (?:\s+(?P<d4>[0-3]?\d)(?:st|nd|rd|th)?(?!\d|%|\.\d|,\d\d\d\b))?(?:,?\s*(?P<y4>{_YEAR}){_END})?
      | {_FISCAL}?(?P<y5>{_YEAR}|(?<=Y)\d\d)\s?Q(?P<q5>[1-4])\b
      | (?:Q(?P<q6>[1-4])|(?P<p6>[1-4])Q|(?P<o6>(?i:{"|".join(_ORDINALS)}))[ -](?i:(?:fiscal\s)?quarter))
        (?:(?:\s+of)?[\s'’-]*{_FISCAL}?(?P<y6>{_YEAR}|(?<=[Y'’Q])\d\d|(?<=Q\d)\d\d){_END})?
      | (?P<f7>{_FISCAL})['’]?(?P<y7>{_YEAR}|\d\d){_END}
      | F?(?P<y8>{_YEAR})(?:[-–/]\d\d(?!\d))?{_END}(?!\s?(?:million|billion|thousand|shares|units|bps|[MBK]\b))
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Period:
    year: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None

    def agrees(self, other: "Period") -> bool:
        """Nothing that both of them state differs."""
        pairs = (
            (self.year, other.year),
            (self.quarter, other.quarter),
            (self.month, other.month),
            (self.day, other.day),
        )
        return all(mine is None or theirs is None or mine == theirs for mine, theirs in pairs)

    @property
    def order(self) -> tuple[int, int, int]:
        return self.year or 0, self.month or 3 * (self.quarter or 4), self.day or 31

    def __str__(self) -> str:
        if self.quarter:
            return f"Q{self.quarter} {self.year or ''}".strip()
        return "-".join(f"{part:02}" for part in (self.year, self.month, self.day) if part)

    @classmethod
    def of(cls, day: date) -> "Period":
        return cls(day.year, None, day.month, day.day)


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    period: Period


def find_periods(text: str) -> list[Mention]:
    found = []
    for match in _PERIOD.finditer(text):
        part = {name[0]: value for name, value in match.groupdict().items() if value}
        if part.get("n", "").lower() == "may" and len(part) == 1 and not text[: match.start()].endswith("in "):
            continue
        year = int(part["y"]) if "y" in part else None
        quarter = part.get("q") or part.get("p") or ("o" in part and _ORDINALS.index(part["o"].lower()) + 1)
        month = part.get("m") or ("n" in part and _MONTHS.index(part["n"][:3].lower()) + 1)
        period = Period(
            year=year + 2000 if year is not None and year < 100 else year,
            quarter=int(quarter) or None,
            month=int(month) or None,
            day=int(part.get("d", 0)) or None,
        )
        found.append(Mention(match.start(), match.end(), period))
    return found
