"""Shorthand for a ledger in a test."""

from tests.support.vendors import weekdays


def trade(tools, date, kind, quantity=None, price=None, *, symbol="ACME", account="A", **more):
    fields = {"account": account, "date": date, "kind": kind, "symbol": symbol, "quantity": quantity, "price": price}
    return tools.call("record_transaction", **fields, **more).rows[0]


def cash(tools, date, amount, kind="deposit", **more):
    return trade(tools, date, kind, **{"symbol": None, "amount": amount} | more)


def closes(*prices, start="2024-03-04"):
    """From a Monday."""
    return dict(zip(weekdays(start, len(prices)), prices, strict=True))


def account(tools, name, **terms):
    body = {"name": name, "currency": "USD", "taxable": True, "margin": False, "method": "fifo"} | terms
    tools.http.put("/api/portfolio/accounts", json=body).raise_for_status()


def choose(tools, **choices):
    tools.http.put("/api/portfolio/choices", json=choices).raise_for_status()
