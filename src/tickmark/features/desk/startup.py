from contextlib import suppress

from tickmark.agent.workspace import Workspace
from tickmark.core.errors import StorageFailed
from tickmark.features.desk.service import adopt_abandoned
from tickmark.features.desk.supervisor import Supervisor


def start(workspace: Workspace) -> None:
    if workspace.settings.current.keep_warm:
        workspace.service(Supervisor).keep_one_ready()
    while not workspace.closing.wait(10):
        with suppress(StorageFailed):
            adopt_abandoned(workspace)
