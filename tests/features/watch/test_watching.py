import asyncio
import datetime as dt
import json
from contextlib import closing

import pytest

from tests.support.loopback import Loopback
from tests.support.model import call
from tests.support.tools import Tools
from tests.support.vendors import fact, weekdays
from tickmark.core.errors import BadInput, SourceFailed
from tickmark.core.settings import Preferences
from tickmark.features.conditions.wording import read_condition
from tickmark.features.jobs.service import scheduler_of
from tickmark.features.site.service import export_site
from tickmark.sources.demo import world


class Webhook(Loopback):
    def __init__(self):
        super().__init__()
        self.status, self.received = 200, []

    def respond(self, path, headers, body):
        self.received += [json.loads(body)] * (self.status == 200)
        return self.status, {}


def run_job(tools, name, slot="a slot"):
    return asyncio.run(tools.workspace.service(scheduler_of).find(name).work(tools.context(), slot))


def inbox(tools):
    return tools.http.get("/api/notices").json()


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("gross margin under 70% for two quarters", ("gross_margin", "below", 0.7, 2)),
        ("Net debt above 3 × EBITDA", ("net_debt_to_ebitda", "above", 3, 1)),
        ("a close below $1,090.50", ("close", "below", 1090.5, 1)),
        ("revenue growth slows to below -5% in any quarter", ("revenue_growth", "below", -0.05, 1)),
        ("free cash flow falls below zero", ("free_cash_flow", "below", 0, 1)),
        ("data center revenue under $20 billion", None),
        ("gross margin under 70", None),
        ("price below 90 for three days", None),
        ("net debt above $3 billion", None),
    ],
)
def test_criteria_are_read_whole_or_not_at_all(words, read):
    found = read_condition(words, "ACME")
    assert (found and (found.field, found.op, pytest.approx(found.value), found.periods)) == read


def test_from_a_verdict_to_a_thesis_a_breach_and_one_notice(tmp_path, model, run_here):
    quarters = world.quarters("HALO.DEMO")[36:48]
    margins = [quarter.gross_profit / quarter.revenue for quarter in quarters]
    fall = next(n for n in range(1, 12) if margins[n] < margins[n - 1] - 0.002)
    line, filed = (
        50 * (margins[fall] + margins[fall - 1]),
        dt.datetime.combine(quarters[fall].filed, dt.time(18), dt.UTC),
    )
    with closing(Webhook()) as hook, closing(Tools(tmp_path, demo=True, **model.settings)) as demo:
        demo.settings.save(Preferences(notify_urls=hook.url.replace("http", "json")))
        demo.http.post("/api/notices/read")  # the demo's own
        demo.now = filed - dt.timedelta(days=2)
        decision = (
            f"Margins are the story.\n\nWrong if: gross margin under {line:.2f}%; the founder leaves\nRating: Buy"
        )
        model.script(decision, role="portfolio_manager")
        run = run_here(demo, "HALO.DEMO", str(demo.now.date()), analysts=["market"])
        thesis_id = demo.http.post(f"/api/theses/from-run/{run.id}").json()
        run_job(demo, "Thesis scan")
        assert hook.received == []

        demo.now, hook.status = filed, 500
        with pytest.raises(SourceFailed, match="could not be sent"):
            run_job(demo, "Thesis scan")
        hook.status = 200
        for _ in range(2):
            run_job(demo, "Thesis scan")
        assert [sent["title"] for sent in hook.received] == ["[Demo, fictional] HALO.DEMO: a kill criterion is met"]
        (thesis,) = [t for t in demo.http.get(f"/api/theses?trail_of={thesis_id}").json() if t["id"] == thesis_id]
        assert [step["kind"] for step in thesis["trail"]] == ["desk", "opened", "breach"]
        assert thesis["criteria"][0]["reading"]["value"] == pytest.approx(margins[fall])
        assert thesis["by_eye"] == ["the founder leaves"]


def test_a_criterion_with_no_data_is_unknown_and_a_streak_needs_every_period(real, vendors):
    periods = [("2023-03-31", "2023-05-01", "2023-01-01"), ("2023-06-30", "2023-08-01", "2023-04-01")]
    lines = {"Revenues": (100, 100), "GrossProfit": (75, 65)}
    vendors.filer(
        "ACME",
        {
            tag: [fact(v, *p, form="10-Q") for v, p in zip(values, periods, strict=True)]
            for tag, values in lines.items()
        },
    )
    criteria = [
        "gross margin under 70% for two quarters",
        "gross margin under 70%",
        "current ratio under 1",
        "gross margin under 80% for three quarters",
    ]
    real.call("save_thesis", symbol="ACME", claim="Margins hold.", criteria=criteria)
    assert [row.status for row in real.call("thesis_health").rows] == ["holding", "breached", "unknown", "unknown"]
    with pytest.raises(BadInput, match="has no field 'margin'"):
        real.call(
            "create_alert",
            condition={
                "label": "x",
                "tool": "get_quote",
                "arguments": {"symbol": "ACME"},
                "field": "margin",
                "op": "below",
            },
        )


def test_a_level_fires_once_and_an_earnings_reminder_follows_the_date(real, vendors):
    def announce(day):
        stamp = int(dt.datetime(2026, 6, day, 12, tzinfo=dt.UTC).timestamp())
        events = {"calendarEvents": {"earnings": {"earningsDate": [stamp]}}}
        vendors.routes["quoteSummary/ACME"] = {"quoteSummary": {"result": [events], "error": None}}

    real.call("create_alert", symbol="ACME", when="price above 350")
    real.call("create_alert", symbol="ACME", kind="earnings", value=3)
    for day, reports_on in ((15, 20), (17, 25), (22, 25), (23, 25)):
        announce(reports_on)
        real.now = real.now.replace(day=day)
        run_job(real, "Alert scan")
    assert [(notice["date"], notice["title"]) for notice in inbox(real)] == [
        ("2026-06-22", "ACME reports within 3 days"),
        ("2026-06-15", "ACME: price above 350"),
    ]


def test_changes_are_ranked_by_money_and_the_brief_is_checked(copilot, model, vendors):
    days = weekdays("2026-06-08", 6)
    for symbol, last, shares in (("BIG", 97, 1000), ("SMALL", 150, 10)):
        vendors.listing(symbol, dict(zip(days, [100] * 5 + [last], strict=True)))
        copilot.call(
            "record_transaction", account="Main", date=days[0], kind="buy", symbol=symbol, quantity=shares, price=100
        )
    assert [(row.symbol, round(row.move, 2)) for row in copilot.call("whats_changed").rows] == [
        ("BIG", -0.03),
        ("SMALL", 0.5),
    ]
    model.script("BIG fell 3.0%, and it has 7,123 shops.")
    for _ in range(2):
        run_job(copilot, "Evening brief")
    brief = copilot.http.get("/api/today/brief").json()
    assert [figure["text"] for figure in brief["figures"] if figure["status"] != "quoted"] == ["7,123"]
    assert len(inbox(copilot)) == len(model.requests) == 1


def test_an_automation_cannot_change_anything_or_pass_its_budget(copilot, model):
    (made,) = copilot.call("create_automation", message="tidy my watchlist", max_tokens=2000).rows
    model.script(*[call("add_to_watchlist", symbol="ACME")] * 5)
    run_job(copilot, f"Automation {made.id}")
    assert len(model.requests) == 2 and "2,000 tokens is used up" in inbox(copilot)[0]["body"]
    assert copilot.call("get_watchlist").rows == []


def test_dashboards_take_only_reading_tools_and_import_beside_what_is_there(real):
    real.call("add_tab", name="Mine", layout="company", symbol="ACME")
    with pytest.raises(BadInput, match="cannot be a widget"):
        real.call("add_widget", tool="add_to_watchlist")
    exported = real.http.get("/api/dashboards").json()
    real.http.post("/api/dashboards/import", json=exported).raise_for_status()
    assert real.http.get("/api/dashboards").json() == [exported[0], exported[0] | {"name": "Mine (2)"}]


@pytest.mark.parametrize("holdings", [False, True])
def test_the_site_shows_holdings_only_if_asked(copilot, model, run_here, tmp_path, holdings):
    copilot.call(
        "record_transaction", account="Main", date="2024-01-02", kind="buy", symbol="ACME", quantity=4321, price=9
    )
    copilot.call("add_widget", tool="get_portfolio")
    thesis = copilot.call("save_thesis", symbol="ACME", claim="<b>Cheap</b>", criteria=["price below 5"]).rows[0]
    model.script("Keep your 4,321 shares.", role="neutral")
    run = run_here(copilot, analysts=["market"], my_book=True)
    index = asyncio.run(
        export_site(copilot.context(), tmp_path / "site", [run.id], [thesis.id], ["Main"], holdings=holdings)
    )
    pages = [file.read_text() for file in sorted(index.parent.iterdir())]
    assert ["4,321" in page for page in pages] == [False, False, holdings, holdings]
    assert "&lt;b&gt;Cheap" in pages[1] and "Replay the debate" in pages[3] and "<script" not in "".join(pages)
