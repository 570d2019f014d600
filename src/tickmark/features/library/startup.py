import sqlalchemy as sa

from tickmark.agent.workspace import Workspace
from tickmark.features.library.indexer import Indexer
from tickmark.features.library.tables import Document


def start(workspace: Workspace) -> None:
    """Finish the embedding that the last server left."""
    with workspace.database.session() as session:
        unfinished = list(session.scalars(sa.select(Document.id).where(Document.status == "indexing")))
    workspace.service(Indexer).request(unfinished)
