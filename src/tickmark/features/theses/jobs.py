from tickmark.agent.workspace import Workspace
from tickmark.features.theses.service import scan
from tickmark.scheduler.slots import Hourly, Job


def jobs(workspace: Workspace) -> list[Job]:
    return [Job("Thesis scan", Hourly(), scan)]
