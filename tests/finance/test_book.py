"""Whatever the ledger holds, cash, shares and basis are conserved."""

from datetime import date, timedelta
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from tickmark.finance.book.entries import Entry
from tickmark.finance.book.wash import TaxReplay

STEP = st.tuples(
    st.sampled_from(["buy", "buy", "sell", "sell", "move", "split"]),
    st.sampled_from("AB"),
    st.integers(1, 97),
    st.decimals("1", "500", places=2),
    st.integers(1, 25),
)


@given(st.lists(STEP, max_size=40), st.sampled_from(["fifo", "lifo", "highest", "average"]))
def test_cash_shares_and_basis_are_conserved(steps, method):
    day, entries, held, paid, received = date(2020, 1, 1), [], {"A": 0, "B": 0}, 0, 0
    for kind, account, shares, price, wait in steps:
        day += timedelta(days=wait)
        about = {"date": day, "symbol": "X", "id": len(entries)}
        shares = Decimal(shares if kind == "buy" else min(shares, held[account]))
        if kind == "split":
            entries += [Entry(**about, account=name, kind="split", ratio=Decimal(3)) for name in held]
            held = {name: count * 3 for name, count in held.items()}
        elif kind == "move":
            other = "B" if account == "A" else "A"
            entries.append(Entry(**about, account=other, kind="transfer_in", quantity=shares))
            entries.append(Entry(**about, account=account, kind="transfer_out", quantity=shares))
            held[account], held[other] = held[account] - shares, held[other] + shares
        else:
            sign = 1 if kind == "buy" else -1
            entries.append(Entry(**about, account=account, kind=kind, quantity=shares, amount=-sign * shares * price))
            held[account] += sign * shares
            paid, received = paid + shares * price * (sign > 0), received + shares * price * (sign < 0)
    book = TaxReplay(lambda amount, *_: amount, lambda *_: method).run(entries)
    assert not book.gaps
    assert sum(book.cash.values()) == received - paid
    assert {name: sum(lot.quantity for lot in book.longs[name, "X"].items) for name in held} == held
    # A disallowed loss is never lost between taxable accounts: it moves into the basis of what is held.
    open_basis = sum(lots.cost for lots in book.longs.values())
    assert sum(sale.gain for sale in book.disposals) - open_basis == received - paid
