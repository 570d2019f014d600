"""A run as files: each section, one complete report, the state, and a page that stands alone."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from pydantic_core import to_json

from tickmark.core.errors import BadInput
from tickmark.core.evidence import Evidence
from tickmark.features.desk.briefing import SEES_BOOK, evidence_of
from tickmark.features.desk.order import TITLES
from tickmark.features.desk.runs import Run
from tickmark.features.desk.state import as_state, decision_text
from tickmark.grounding import html
from tickmark.grounding.figures import Figure, tally
from tickmark.grounding.footnotes import with_footnotes

NOTICE = "Research software, not investment advice. Nothing was executed."


def _sections(run: Run) -> Iterator[tuple[str, str, str, list[Figure]]]:
    """Each one's file name, heading, text and figures."""
    if run.hindsight:
        yield "hindsight", "Hindsight", run.hindsight, []
    if run.verdict and run.verdict.checklist:
        yield "checklist", "Checklist", decision_text(run), []
    for turn in [*run.turns[-1:], *run.turns[:-1]] if run.verdict else run.turns:
        later = f", round {turn.round}" if turn.round > 1 else ""
        yield turn.role + f"_{turn.round}" * bool(later), TITLES[turn.role] + later, turn.text, turn.figures
    if run.verdict and (sizing := run.verdict.sizing):
        order = "" if sizing.quantity is None else f"{sizing.action} {sizing.quantity:,.10g} {run.symbol}."
        yield "sizing", "For this book", " ".join([order, *sizing.notes]).strip(), []
    if run.dossier and run.dossier.gaps:
        yield "gaps", "Data gaps and caveats", "\n".join(f"- {gap}" for gap in run.dossier.gaps), []


def _evidence(run: Run) -> dict[str, Evidence]:
    return {item.id: item for item in evidence_of(run.dossier, run.turns)} if run.dossier else {}


def title(run: Run) -> str:
    labels = ["rule-based"] * run.rule_based + ["fictional demo data"] * run.symbol.endswith(".DEMO")
    return f"{run.symbol} as of {run.date}: {run.rating or run.status}" + (f" ({', '.join(labels)})" if labels else "")


def _markdown_sections(run: Run) -> dict[str, str]:
    evidence = _evidence(run)
    return {
        name: f"## {heading}\n\n{with_footnotes(text, figures, evidence, f'{name}-')}\n"
        for name, heading, text, figures in _sections(run)
    }


def as_markdown(run: Run) -> str:
    return "\n".join([f"# {title(run)}\n\n{NOTICE}\n", *_markdown_sections(run).values()])


def as_html(run: Run) -> str:
    """Its Replay switch shows the turns one by one, in the order in which they were spoken."""
    evidence, sections = _evidence(run), list(_sections(run))
    order = (
        [max(len(run.turns) - 1, 0), *(n + (n >= len(run.turns) - 1) for n in range(len(sections)))]
        if run.verdict
        else range(len(sections))
    )
    body = [
        f'<section style="--turn:{turn}"><h2>{escape(heading)}</h2>{html.as_html(text, figures, evidence, name)}'
        f'<p class="muted">{tally(figures)}</p></section>'
        for turn, (name, heading, text, figures) in zip(order, sections, strict=False)
    ]
    switch = '<label><input type="checkbox" id="replay"> Replay the debate</label>' * bool(run.turns)
    return html.page(title(run), f'<p class="muted">{NOTICE}</p>{switch}<main>{"".join(body)}</main>')


def without_the_book(run: Run) -> Run:
    """Any role that was shown the user's holdings may have written of them, so its turns go too."""
    if run.order.portfolio is None:
        return run
    verdict = run.verdict and run.verdict.model_copy(update={"sizing": None})
    return run.model_copy(
        update={"turns": [turn for turn in run.turns if turn.role not in SEES_BOOK], "verdict": verdict}
    )


def write_reports(run: Run, folder: Path, *, with_html: bool = True) -> Path:
    """Returns the complete report's path."""
    files = {f"{name}.md": text for name, text in _markdown_sections(run).items()}
    files |= {
        "complete_report.md": as_markdown(run),
        "state.json": to_json(as_state(run) | {"run": run}, indent=2).decode(),
    }
    files |= {"report.html": as_html(run)} if with_html else {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write to {folder}: {error.strerror}.") from None
    return folder / "complete_report.md"


def default_folder(home: Path, run: Run) -> Path:
    return home / "reports" / f"{re.sub(r'[^A-Z0-9-]', '_', run.symbol)}_{run.date}_{run.id}"
