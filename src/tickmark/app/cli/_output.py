"""Results in the terminal. Text from outside is never read as markup."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tickmark.core.evidence import Evidence
from tickmark.core.render import caveats, filled_columns, format_cell
from tickmark.grounding.figures import CHECKED, FLAGGED, Figure, annotated, tally

out = Console(markup=False, highlight=False, emoji=False)
progress = Console(markup=False, highlight=False, emoji=False, stderr=True)


def show(results: Sequence[Evidence]) -> None:
    for evidence in results:
        out.print(evidence.title + (f" ({evidence.currency})" if evidence.currency else ""), style="bold")
        columns = filled_columns(evidence)
        cells = [[format_cell(row[column.key], column.unit) for column in columns] for row in evidence.rows]
        table = Table(box=box.SIMPLE_HEAD, show_header=False)
        if len(cells) == 1 or len(columns) > 2 * len(cells) + 8:  # A wide table reads better on its side.
            table.add_column()
            for _ in cells:
                table.add_column(justify="right", overflow="fold")
            for position, column in enumerate(columns):
                table.add_row(column.label, *(row[position] for row in cells))
        else:
            table.show_header = True
            for column in columns:
                table.add_column(column.label, justify="right" if column.unit else "left", overflow="fold")
            for row in cells:
                table.add_row(*row)
        if cells or not evidence.text:
            out.print(table if cells else "No rows.")
        if evidence.text:
            out.print(evidence.text)
        for note in caveats(evidence):
            out.print(note, style="yellow")
    if sources := dict.fromkeys(origin.source for evidence in results for origin in evidence.origins):
        out.print(f"Source: {', '.join(sources)}", style="dim")


def show_checked(text: str, figures: Sequence[Figure]) -> None:
    """A tick follows each checked figure, and a numbered warning each failed one."""
    flagged = [figure for figure in figures if figure.status in FLAGGED]
    marks = [f" ⚠{flagged.index(f) + 1}" if f in flagged else " ✓" * (f.status in CHECKED) for f in figures]
    shown = Text(annotated(text, figures, marks))
    shown.highlight_regex("✓", "green")
    shown.highlight_regex(r"⚠\d+", "bold red")
    out.print(shown)
    for number, figure in enumerate(flagged, 1):
        out.print(f"⚠{number} {figure.text} is {figure.status}. {figure.reason}", style="red")
    if figures:
        out.print(f"Figures: {tally(figures)}", style="dim")
