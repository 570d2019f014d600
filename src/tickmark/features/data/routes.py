"""The Data page's model spend, and its trial of the sources."""

from fastapi import APIRouter

from tickmark.agent.web import CurrentWorkspace
from tickmark.features.data.doctor import Finding, try_sources
from tickmark.features.data.spending import Spending, spending

router = APIRouter(prefix="/data")


@router.get("/spending")
def read_spending(workspace: CurrentWorkspace) -> Spending:
    return spending(workspace)


@router.post("/try-sources")
def try_every_source(workspace: CurrentWorkspace) -> list[Finding]:
    return try_sources(workspace)
