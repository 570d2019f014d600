from tickmark.agent.catalogue import Catalogue
from tickmark.agent.context import Context
from tickmark.features.portfolio.book import Book
from tickmark.features.portfolio.holdings import Portfolio, holdings
from tickmark.features.portfolio.store import Name

catalogue = Catalogue()


@catalogue.reads(group="portfolio", intents=("portfolio",))
def get_portfolio(ctx: Context, account: Name | None = None) -> Portfolio:
    """The user's holdings and cash, with cost, value and weight."""
    return holdings(Book(ctx, account))
