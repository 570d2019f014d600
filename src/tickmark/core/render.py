"""Evidence as text, for a model or a terminal. Numbers become text here and nowhere earlier."""

from tickmark.core.evidence import Cell, Column, Evidence
from tickmark.core.results import Unit

MISSING = "n/a"


def format_cell(value: Cell, unit: Unit | None) -> str:
    if value is None:
        return MISSING
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    size = abs(value)
    match unit:
        case Unit.FRACTION:
            return f"{value:.2%}"
        case Unit.MULTIPLE:
            return f"{value:,.2f}x"
        case Unit.MONEY | Unit.COUNT if size >= 1e7:  # in millions, as filings give them
            return f"{value / 1e6:,.{0 if size >= 1e9 else 2}f}M"
        case Unit.PRICE if size < 10 and round(value, 2) != round(value, 4):
            return f"{value:.4f}" if size >= 0.01 else f"{value:.4g}"
        case Unit.PRICE | Unit.MONEY:
            return f"{value:,.2f}"
        case None:
            return f"{value:.10g}"
    return f"{value:,.4f}".rstrip("0").rstrip(".") if size >= 0.01 else f"{value:.4g}"


def filled_columns(evidence: Evidence) -> list[Column]:
    return [column for column in evidence.columns if any(row[column.key] is not None for row in evidence.rows)]


def caveats(evidence: Evidence) -> list[str]:
    stale = [
        f"Stale: showing {origin.source}'s response of {origin.fetched_at:%Y-%m-%d %H:%M} UTC. {origin.stale}"
        for origin in evidence.origins
        if origin.stale
    ]
    return list(dict.fromkeys([*evidence.notes, *stale]))


def for_model(evidence: Evidence, offset: int = 0, limit: int = 6000) -> str:
    """About `limit` characters of the evidence, from line `offset` of its body."""
    sources = ", ".join(dict.fromkeys(origin.source for origin in evidence.origins))
    about = "; ".join(filter(None, [evidence.currency, sources]))
    lines = [f"[{evidence.id}] {evidence.title}" + (f" ({about})" if about else "")]
    lines += [f"Note: {note}" for note in caveats(evidence)]
    columns = filled_columns(evidence)
    cells = [[" ".join(format_cell(row[c.key], c.unit).split()) for c in columns] for row in evidence.rows]
    if len(cells) == 1:
        body = [f"{column.key}: {cell}" for column, cell in zip(columns, cells[0], strict=True)]
    else:
        lines += ["|".join(column.key for column in columns)] if columns else []
        body = ["|".join(row) for row in cells]
    if evidence.rows and (absent := [column.key for column in evidence.columns if column not in columns]):
        body.append(f"Not available: {', '.join(absent)}")
    body += evidence.text.splitlines()
    if not body:
        lines.append("No rows.")
    for number, line in enumerate(body[offset:], offset):
        if (limit := limit - len(line)) < 0 and number > offset:
            lines.append(f"… {len(body) - number} more lines: read_more(id={evidence.id}, offset={number}). Last line:")
            lines.append(body[-1][:300])
            break
        lines.append(line)
    return "\n".join(lines)
