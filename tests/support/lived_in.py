"""A small workspace with a little of everything, and a way to read it all back."""

from tests.support.model import call


def fill(tools, model):
    tools.call("add_to_watchlist", symbol="ACME")
    tools.call(
        "record_transaction",
        account="Main",
        date="2024-01-02",
        kind="buy",
        symbol="ACME",
        quantity="1.5",
        price="361.01",
    )
    tools.call("save_thesis", symbol="ACME", claim="Déjà vu", criteria=["price below 5"])
    tools.call("create_alert", symbol="ACME", when="price above 900")
    tools.call("add_tab", name="Mine", layout="company", symbol="ACME")
    tools.call("save_command", name="look", template="/get_quote $1")
    tools.http.post(
        "/api/library/documents", files={"file": ("note.txt", b"The moat is distribution.")}
    ).raise_for_status()
    model.script(call("financial_statements", symbol="ACME"), "Revenue was $1.0 billion in 2023.")
    tools.chat("How is revenue?")


def assert_whole(tools):
    (thread,) = tools.http.get("/api/threads", params={"q": "revenue"}).json()
    events = tools.http.get(f"/api/threads/{thread['id']}").json()["exchanges"][0]["events"]
    assert events[-1]["figures"][0]["status"] == "quoted"
    assert b"Revenues" in tools.workspace.archive.body(events[1]["evidence"][0]["origins"][0]["archive"])
    assert [(row.symbol, float(row.quantity), float(row.price)) for row in tools.call("list_transactions").rows] == [
        ("ACME", 1.5, 361.01)
    ]
    assert [row.symbol for row in tools.call("get_watchlist").rows] == ["ACME"]
    assert [(row.claim, row.kill_criteria) for row in tools.call("list_theses").rows] == [("Déjà vu", "price below 5")]
    assert [row.alert for row in tools.call("list_alerts").rows] == ["ACME: price above 900"]
    assert len(tools.call("read_dashboard").rows) == 4
    assert "look" in [command["name"] for command in tools.http.get("/api/commands").json()]
    assert "distribution" in tools.http.get("/api/library/search", params={"q": "moat"}).json()[0]["text"]
