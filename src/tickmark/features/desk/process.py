"""The desk process: imports everything, waits for one job, carries it out and reports."""

import asyncio
import importlib
import logging
from collections.abc import Callable

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from tickmark.agent.context import Context
from tickmark.agent.models import open_model
from tickmark.agent.workspace import Workspace
from tickmark.core.clock import AsOf
from tickmark.core.errors import TickmarkError
from tickmark.core.results import Table
from tickmark.core.settings import SettingsStore
from tickmark.features import registry
from tickmark.features.desk import checklist, graph
from tickmark.features.desk.dossier import assemble
from tickmark.features.desk.events import Changed, DeskEvent, DeskTurn, Verdict
from tickmark.features.desk.floor import Floor
from tickmark.features.desk.protocol import PULSE_SECONDS, Job, Report
from tickmark.features.desk.rating import parse_rating
from tickmark.features.market.service import Technicals
from tickmark.workers.pipe import Pipe

log = logging.getLogger(__name__)
_USED_LATER = ("talib", "tickmark.sources.yahoo.session", "pydantic_ai.models.openai", "openai.resources.chat")


async def _debate(floor: Floor, run_id: str) -> Verdict:
    folder = floor.ctx.workspace.folder / "checkpoints"
    folder.mkdir(exist_ok=True)
    config: RunnableConfig = {"configurable": {"thread_id": run_id}, "recursion_limit": 100}
    async with AsyncSqliteSaver.from_conn_string(str(folder / f"{run_id}.db")) as saver:
        desk = graph.build(floor).compile(checkpointer=saver)
        saved = (await desk.aget_state(config)).values
        for turn in saved.get("turns", ()):  # A turn can reach the checkpoint and not the supervisor.
            floor.emit(DeskTurn(**turn))
        state = await desk.ainvoke(None if saved else graph.State(turns=[]), config, durability="sync")
    for file in folder.glob(f"{run_id}.db*"):
        file.unlink()
    return Verdict(rating=parse_rating(state["turns"][-1]["text"]))


async def conduct(ctx: Context, job: Job, emit: Callable[[DeskEvent], None]) -> Verdict:
    if job.order.depth == "checklist":
        dossier, results = await assemble(ctx, job.order)
        emit(dossier)
        prices, company = results.get("technical_summary"), results.get("compare_fundamentals")
        return checklist.decide(
            prices if isinstance(prices, Technicals) else None, company.rows[0] if isinstance(company, Table) else None
        )
    purpose = f"desk:{job.run_id}"
    async with open_model(ctx.workspace, "quick", purpose) as quick, open_model(ctx.workspace, "deep", purpose) as deep:
        emit(dossier := job.dossier or (await assemble(ctx, job.order))[0])
        return await _debate(
            Floor(ctx, job.order, dossier, {"quick": quick, "deep": deep}, emit, job.finished), job.run_id
        )


async def _work(pipe: Pipe, job: Job) -> None:
    def emit(event: DeskEvent) -> None:
        pipe.send(Report(event=event))

    async def pulse() -> None:
        while True:
            pipe.send(Report())
            await asyncio.sleep(PULSE_SECONDS)

    pulsing = asyncio.create_task(pulse())
    try:
        workspace = Workspace(SettingsStore(**job.settings), registry.catalogue(), demo=job.demo)
        # The run keeps the moment at which it was ordered, however much later it is resumed.
        emit(await conduct(Context(workspace, AsOf.at(job.order.date, job.created_at), mode="ask"), job, emit))
        emit(Changed(status="done"))
    except TickmarkError as error:
        emit(Changed(status="failed", error=str(error)))
    except Exception as error:
        log.exception("Desk run %s failed", job.run_id)
        emit(Changed(status="failed", error=f"The desk met a bug ({type(error).__name__}). The log has the details."))
    pulsing.cancel()


def serve(pipe: Pipe) -> None:
    registry.catalogue()
    for module in _USED_LATER:
        importlib.import_module(module)
    asyncio.run(_work(pipe, Job.model_validate_json(pipe.receive())))
