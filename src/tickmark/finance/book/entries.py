"""A ledger entry. Holdings, cash and gains all derive from a list of these."""

import datetime as dt
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, get_args

Kind = Literal[
    "buy",
    "sell",
    "dividend",
    "withholding",
    "interest",
    "fee",
    "deposit",
    "withdrawal",
    "transfer_in",
    "transfer_out",
    "split",
    "spinoff",
    "merger",
    "symbol_change",
    "return_of_capital",
    "valuation",
    "exchange",
    "other",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
INFLOWS = frozenset({"sell", "dividend", "interest", "deposit", "return_of_capital"})
OUTFLOWS = frozenset({"buy", "withholding", "fee", "withdrawal"})
INCOME = frozenset({"dividend", "interest", "withholding"})
MOVES_SHARES = frozenset({"buy", "sell", "transfer_in", "transfer_out", "split", "spinoff", "merger", "symbol_change"})
ZERO, CENT = Decimal(0), Decimal("0.01")
SAME_SPLIT = dt.timedelta(days=10)  # brokers book a split some days before or after the first trade at the new price


@dataclass(slots=True, kw_only=True)
class Entry:
    id: int = 0
    account: str = ""
    date: dt.date
    kind: Kind
    symbol: str | None = None
    quantity: Decimal | None = None
    """Never negative. In a corporate action, the shares given up."""
    price: Decimal | None = None
    currency: str = "USD"
    """Of the price."""
    amount: Decimal = ZERO
    """The whole change in cash, fee included."""
    fee: Decimal = ZERO
    cash_currency: str = "USD"
    """Of the amount, the fee and the cost."""
    short: bool = False
    """A sale that opens a short position, or a purchase that must close one."""
    new_symbol: str | None = None
    new_quantity: Decimal | None = None
    ratio: Decimal | None = None
    """New shares for each old one."""
    cost: Decimal | None = None
    """The basis of shares that arrive by transfer or spin-off."""
    acquired: dt.date | None = None
    """When transferred shares were bought; in a sale, which lot is sold."""
    note: str = ""


def exact(number: float) -> Decimal:
    """Vendors keep prices in 32 bits, so digits past the seventh are noise: 1096.3300323 was 1096.33."""
    return Decimal(f"{number:.7g}")


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def with_vendor_splits(entries: Iterable[Entry], splits: Mapping[str, Mapping[dt.date, float]]) -> list[Entry]:
    """Each split once for each account. One that both sides know takes the vendor's date, to agree with its prices."""
    merged = list(entries)
    since: dict[tuple[str, str], dt.date] = {}
    booked: dict[tuple[str, str], list[int]] = {}
    for index, entry in enumerate(merged):
        for symbol in (entry.symbol, entry.new_symbol):
            if symbol and splits.get(symbol):
                key = entry.account, symbol
                since[key] = min(entry.date, since.get(key, entry.date))
                if entry.kind == "split":
                    booked.setdefault(key, []).append(index)
    for (account, symbol), first in since.items():
        for day, factor in splits[symbol].items():
            ratio = Decimal(str(factor))
            twins = [i for i in booked.get((account, symbol), []) if abs(merged[i].date - day) <= SAME_SPLIT]
            if twins:
                rows = [merged[i] for i in twins]
                # The same split may have come from two files. The first speaks for it, and the rest keep their cash.
                merged[twins[0]] = replace(rows[0], date=day, ratio=ratio)
                for index, row in zip(twins[1:], rows[1:], strict=True):
                    merged[index] = replace(row, kind="other")
            elif day > first:
                merged.append(Entry(account=account, date=day, kind="split", symbol=symbol, ratio=ratio))
    return merged
