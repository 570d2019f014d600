from tickmark.agent.workspace import Workspace
from tickmark.features.quant.worker import worker


def start(workspace: Workspace) -> None:
    if workspace.settings.current.keep_warm and not workspace.closing.wait(1):  # The server's own start comes first.
        worker.keep_warm()
