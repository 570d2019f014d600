"""One run, from its dossier to its verdict."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from langchain_core.runnables import RunnableConfig

from tickmark.agent.context import Context
from tickmark.agent.models import open_model
from tickmark.agent.workspace import Workspace
from tickmark.core.results import Table
from tickmark.features.desk import checklist, graph, memory
from tickmark.features.desk.briefing import proposal_of
from tickmark.features.desk.checkpoints import checkpoints
from tickmark.features.desk.decisions import read_decision
from tickmark.features.desk.dossier import assemble
from tickmark.features.desk.events import DeskEvent, DeskTurn, Verdict
from tickmark.features.desk.floor import Floor
from tickmark.features.desk.protocol import Job
from tickmark.features.desk.rating import is_review
from tickmark.features.desk.sizing import sized
from tickmark.features.market.service import Technicals
from tickmark.grounding.check import Checker
from tickmark.llm.client import Llm
from tickmark.llm.spend import ModelCall, refuse_beyond

Emit = Callable[[DeskEvent], None]


def _capped(llm: Llm, workspace: Workspace, purpose: str) -> Llm:
    def before_call() -> None:
        llm.before_call()
        settings = workspace.settings.current
        if settings.run_budget is not None or settings.run_tokens is not None:
            spent = workspace.spend.total(ModelCall.purpose == purpose)
            refuse_beyond(spent, settings.run_budget, settings.run_tokens, "The limit for one run")

    return replace(llm, before_call=before_call)


async def _debate(ctx: Context, job: Job, emit: Emit) -> tuple[Verdict, str]:
    workspace, purpose = ctx.workspace, f"desk:{job.run_id}"
    config: RunnableConfig = {"configurable": {"thread_id": job.run_id}, "recursion_limit": 100}
    async with (
        open_model(workspace, "quick", purpose) as quick,
        open_model(workspace, "deep", purpose) as deep,
        checkpoints(workspace, job.run_id) as saver,
    ):
        emit(dossier := job.dossier or (await assemble(ctx, job.order))[0])
        floor = Floor(
            ctx,
            job.order,
            dossier,
            _capped(quick, workspace, purpose),
            _capped(deep, workspace, purpose),
            emit,
            job.finished,
            job.lessons,
        )
        desk = graph.build(floor).compile(checkpointer=saver)
        saved = (await desk.aget_state(config)).values
        for turn in saved.get("turns", ()):  # A turn can reach the checkpoint and not the supervisor.
            emit(DeskTurn(**turn))
        state = await desk.ainvoke(None if saved else graph.State(turns=[]), config)
    turns = [DeskTurn(**turn) for turn in state["turns"]]
    return Verdict(**dict(read_decision(turns[-1].text)), proposal=proposal_of(dossier, turns)), turns[-1].text


async def _by_rules(ctx: Context, job: Job, emit: Emit) -> tuple[Verdict, str]:
    dossier, results = await assemble(ctx, job.order)
    emit(dossier)
    prices, company = results.get("technical_summary"), results.get("compare_fundamentals")
    verdict = checklist.decide(
        prices if isinstance(prices, Technicals) else None, company.rows[0] if isinstance(company, Table) else None
    )
    checker = Checker(dossier.evidence)
    for point in verdict.checklist.points if verdict.checklist else ():
        point.figures = checker.check(point.text)
    return verdict, ""


async def conduct(ctx: Context, job: Job, emit: Emit) -> None:
    by_rules = job.order.depth == "checklist"
    verdict, reasoning = await (_by_rules if by_rules else _debate)(ctx, job, emit)
    verdict.sizing = await asyncio.to_thread(sized, ctx, job.order, verdict.rating, verdict.proposal)
    if not is_review(verdict.rating):
        memory.record(
            ctx, memory.RULES if by_rules else memory.LIVE, job.run_id, job.order.symbol, verdict.rating, reasoning
        )
    emit(verdict)
