"""Each file in released/ is a workspace as a release stored it. They must open, whole, for ever, so never edit one."""

import gzip
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.lived_in import assert_whole
from tests.support.tools import Tools


@pytest.mark.parametrize(
    "file", sorted(Path(__file__).with_name("released").glob("*.db.gz")), ids=lambda file: file.name
)
def test_a_released_workspace_opens(file, tmp_path, vendors):
    (tmp_path / "tickmark.db").write_bytes(gzip.decompress(file.read_bytes()))
    with closing(Tools(tmp_path, source_gateway=vendors.url)) as tools:
        assert_whole(tools)
        (listed,) = tools.http.get("/api/desk/runs").json()
        run = tools.http.get(f"/api/desk/runs/{listed['id']}").json()
        assert (run["rating"], len(run["turns"]), run["dossier"]["last_price"]) == ("Overweight", 9, 396)
        assert [row.rating for row in tools.call("desk_lessons").rows] == ["Overweight"]
