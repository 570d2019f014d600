"""Whole pieces of an investor's work, each across several pages."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import settled, signed_in
from tests.support.model import call


def ask(page, message):
    page.get_by_label("Message").fill(message)
    page.keyboard.press("Enter")


def figure(page, label):
    return page.locator(f"dt:text-is('{label}') + dd").first


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


@pytest.mark.long
def test_from_no_key_to_a_book_of_two_brokers_and_its_risks(browser, serve, model, replay, shared):
    with signed_in(browser, serve(source_gateway=replay, as_of="2024-05-31")) as page:
        page.get_by_label("Provider").select_option("openai-compatible")
        page.get_by_label("Model name").fill("fake")
        page.get_by_label("Server address").fill(f"{model.url}/v1")
        press(page, "Save and test")
        expect(page.get_by_text("openai-compatible:fake answered.")).to_be_visible()
        press(page, "Import a broker file")
        for account, file in {"Schwab": "schwab.csv", "Trading 212": "trading212.csv"}.items():
            page.get_by_label("Account", exact=True).fill(account)
            page.locator("main input[type=file]").set_input_files(shared / "data/brokers" / file)
            page.get_by_role("button", name=f"to {account}").click()
            expect(page.get_by_role("row", name=file)).to_be_visible()
        page.get_by_role("link", name="See the portfolio").click()
        expect(page.get_by_role("link", name="SPY", exact=True).first).to_be_visible()
        expect(page.get_by_text("These totals leave out")).to_contain_text("AMC")  # It has no recorded prices.
        settled(page)
        press(page.get_by_role("group", name="Views"), "Risk")
        expect(figure(page, "Volatility")).to_contain_text("%")
        settled(page)
        assert page.get_by_role("alert").all_inner_texts() == []


@pytest.mark.long
def test_a_company_is_studied_on_a_past_day_and_its_figures_lead_to_the_filing(browser, serve, replay):
    server = serve(source_gateway=replay)
    with signed_in(browser, server) as page:
        press(page, "Open my workspace")
        expect(page.get_by_role("heading", name="Today", level=1)).to_be_visible()
        page.goto("/s/NVDA?tab=financials&as_of=2024-05-31")
        # From NVIDIA's 10-K for the year to 2024-01-28.
        for shown, filed in {"60.92": "60,922", "44.30": "44,301", "29.76": "29,760"}.items():
            page.get_by_role("cell").get_by_role("button", name=shown).first.click()
            drawer = page.get_by_role("dialog")
            expect(drawer.locator("mark")).to_contain_text(filed)
            source = drawer.get_by_role("link", name="SEC EDGAR").first
            assert "/edgar/data/1045810/" in source.get_attribute("href")
            page.keyboard.press("Escape")
        press(page.get_by_role("group", name="Sections"), "Valuation")
        expect(figure(page, "Implied growth")).to_contain_text("%")
        settled(page)

        page.goto("/s/AAPL?tab=filings&view=redline")
        expect(page.get_by_role("link", name="Filed 2025-10-31")).to_be_visible()
        expect(page.locator("ins", has_text="tariff").first).to_be_visible()


def test_a_desk_run_outlives_a_reload_and_a_restart_and_ends_in_a_paper_order(browser, serve, model):
    server, restarted = serve("--demo", **model.settings), threading.Event()
    model.script(lambda _: restarted.wait(120) and "Nobody hears this.", role="bear")
    with signed_in(browser, server) as page:
        page.goto("/chat")
        ask(page, "@desk BRAM.DEMO")
        expect(page.get_by_text("The bull has spoken.")).to_be_attached()
        page.reload()
        expect(page.get_by_text("The bull has spoken.")).to_be_attached()
        expect(page.get_by_test_id("rating")).to_have_count(0)
        server.kill()
        restarted.set()
        server.start()
        expect(page.get_by_test_id("rating")).to_have_text("Overweight", timeout=90_000)

        press(page, "Make it a thesis")
        thesis = page.locator("section", has=page.get_by_role("link", name="Desk run"))
        thesis.get_by_role("link", name="Size it").click()
        sizing = page.locator("section", has_text="Size a position")
        sizing.get_by_label("Entry").fill("100")
        sizing.get_by_label("Stop").fill("20")
        press(sizing, "Size it")
        page.get_by_role("link", name="Try it on paper").click()
        press(page, "Place order")
        expect(page.get_by_role("row", name="BRAM.DEMO").get_by_role("link", name="Desk run")).to_be_visible()


def test_a_crossover_is_swept_and_its_best_variant_is_weighed_against_luck(page):
    page.goto("/quant")
    expect(page.get_by_role("heading", name="SMA cross on HALO.DEMO")).to_be_visible(timeout=90_000)
    press(page.get_by_role("group", name="Kind of test"), "Sweep")
    form = page.locator("section", has_text="Values to try")
    form.get_by_label("fast").fill("10, 20, 50")
    form.get_by_label("slow").fill("100, 200")
    press(form, "Sweep")
    expect(figure(page, "Variants tried")).to_have_text("6")
    expect(figure(page, "Probability of overfitting")).to_contain_text("%")
    deflated = float(figure(page, "Deflated Sharpe ratio").inner_text().rstrip("%"))
    expect(page.get_by_text("The best variant could be luck.")).to_have_count(int(deflated < 95))
    settled(page)


def test_a_dashboard_a_specialist_an_alert_and_the_brief(page, model):
    page.goto("/dashboards")
    press(page, "Act")
    model.script(
        call("add_tab", name="Kiln", symbol="KILN.DEMO"),
        call("add_widget", tool="financial_statements", tab="Kiln"),
        "The tab is ready.",
    )
    ask(page, "build me a dashboard tab on KILN.DEMO with its income statement")
    expect(page.get_by_text("The tab is ready.")).to_be_visible()
    press(page.get_by_role("group", name="Tabs"), "Kiln")
    expect(page.get_by_role("main").get_by_role("row", name="Revenue").first).to_be_visible()
    settled(page)

    page.goto("/settings")
    press(page, "New specialist")
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox", name="Name", exact=True).fill("doubter")
    dialog.get_by_label("Instructions").fill("Look for the weakest assumption.")
    press(dialog, "Save specialist")
    expect(page.get_by_text("@doubter")).to_be_visible()
    page.goto("/chat")
    model.script("The debt is the weak spot.")
    ask(page, "@doubter what about KILN.DEMO?")
    expect(page.get_by_text("The debt is the weak spot.").first).to_be_visible()
    assert any("Look for the weakest assumption." in request.text for request in model.requests)

    page.goto("/")
    press(page, "New alert")
    dialog.get_by_label("Symbol").fill("KILN.DEMO")
    dialog.get_by_label("Condition").fill("price below 1")
    press(dialog, "Set the alert")
    expect(page.get_by_role("button", name="Cancel: KILN.DEMO: price below 1")).to_be_visible()
    expect(page.locator("section", has_text="The morning brief")).to_contain_text("total value")


def test_my_trades_are_marked_on_the_chart_once_they_were_made(page, demo_server):
    traded = demo_server.tool("list_transactions", kind="buy", symbol="HALO.DEMO")["rows"]
    page.goto("/s/HALO.DEMO")
    expect(page.get_by_text("B, S: my buys and sells")).to_be_visible()
    first = min(row["date"] for row in traded)
    page.goto(f"/s/HALO.DEMO?as_of={int(first[:4]) - 1}-06-30")
    expect(page.get_by_text("Click a day to ask about it")).to_be_visible()
    settled(page)
    expect(page.get_by_text("B, S: my buys and sells")).to_have_count(0)
