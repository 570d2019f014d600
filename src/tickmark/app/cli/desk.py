from typing import TYPE_CHECKING, Annotated

import typer

from tickmark.app.cli._options import Demo, Json, opened
from tickmark.core.errors import WorkerFailed

if TYPE_CHECKING:
    from tickmark.agent.workspace import Workspace
    from tickmark.features.desk.service import Run

commands = typer.Typer()
desk = typer.Typer(help="Convene the desk, and read its runs.", no_args_is_help=True)
commands.add_typer(desk, name="desk")


def _print(run: "Run", json: bool, *, whole: bool = False) -> None:
    from tickmark.app.cli._output import out
    from tickmark.features.desk.service import TITLES, decision_text

    if json:
        print(run.model_dump_json())
        return
    for turn in run.turns if whole else ():
        if turn.role != "portfolio_manager":
            out.rule(TITLES[turn.role])
            out.print(turn.text)
    out.rule(f"{run.symbol} on {run.date}: {run.rating or run.status}" + (" (rule-based)" if run.rule_based else ""))
    out.print(run.error or decision_text(run))
    for gap in run.dossier.gaps if run.dossier else ():
        out.print(gap, style="yellow")


def _carry_out(workspace: "Workspace", run_id: str, json: bool) -> None:
    import asyncio
    import threading

    from tickmark.app.cli._output import progress
    from tickmark.features.desk import service

    async def watch() -> None:
        speaking: list[str] = []
        with progress.status("Gathering the dossier") as status:
            async for _, event in service.follow(workspace, run_id):
                if event.type == "started":
                    speaking.append(service.TITLES[event.role])
                elif event.type == "turn":
                    speaking = [title for title in speaking if title != service.TITLES[event.role]]
                    progress.print(
                        f"✓ {service.TITLES[event.role]:24} {event.seconds:5.1f} s {event.usage.tokens:7,} tokens"
                    )
                if speaking:
                    status.update(", ".join(speaking))

    progress.print(f"Run {run_id}")
    threading.Thread(target=service.execute, args=(workspace, run_id), daemon=True).start()
    try:
        asyncio.run(watch())
    except KeyboardInterrupt:
        service.cancel(workspace, run_id)
    run = service.Runs(workspace).read(run_id)
    if json or run.status == "done":
        _print(run, json)
    if run.status != "done":
        raise WorkerFailed(f"{run.error or 'Cancelled.'} Go on with: tickmark desk resume {run_id}")


@desk.command("run")
def run_desk(
    symbol: str,
    date: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")] = None,
    analysts: str = "market,social,news,fundamentals",
    debate: Annotated[str, typer.Option(help="rotation or simultaneous.")] = "rotation",
    debate_rounds: int = 1,
    risk_rounds: int = 1,
    language: str | None = None,
    depth: Annotated[str, typer.Option(help="desk, or checklist for rules and no model.")] = "desk",
    json: Json = False,
    demo: Demo = False,
) -> None:
    """Debate a symbol and rate it."""
    from tickmark.app.library import order_of
    from tickmark.features.desk import service

    order = order_of(
        symbol=symbol,
        date=date,
        analysts=analysts.lower().replace(",", " ").split(),
        debate=debate,
        max_debate_rounds=debate_rounds,
        max_risk_rounds=risk_rounds,
        language=language,
        depth=depth,
    )
    with opened(demo) as ctx:
        _carry_out(ctx.workspace, service.accept(ctx, order), json)


@desk.command()
def resume(run: str, json: Json = False, demo: Demo = False) -> None:
    """Go on with a run from its last finished turn."""
    from tickmark.features.desk import service

    with opened(demo) as ctx:
        service.reopen(ctx.workspace, run)
        _carry_out(ctx.workspace, run, json)


@desk.command()
def show(run: str, json: Json = False, demo: Demo = False) -> None:
    """Print every turn of a run."""
    from tickmark.features.desk.service import Runs

    with opened(demo) as ctx:
        _print(Runs(ctx.workspace).read(run), json, whole=True)


@desk.command("list")
def list_runs(json: Json = False, demo: Demo = False) -> None:
    """List the latest runs."""
    from pydantic_core import to_json

    from tickmark.features.desk.service import Runs

    with opened(demo) as ctx:
        runs = Runs(ctx.workspace).recent()
    lines = [f"{r.id}  {r.date}  {r.symbol:10} {r.rating or r.status}{' (rule-based)' * r.rule_based}" for r in runs]
    print(to_json(runs).decode() if json else "\n".join(lines) or "No runs yet. Start one: tickmark desk run NVDA")
