import pytest

from tests.support.browser import chromium, signed_in


@pytest.fixture(scope="module")
def browser():
    # For a module only, since Playwright holds this thread's event loop while it is open.
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser, demo_server):
    with signed_in(browser, demo_server) as opened:
        yield opened
