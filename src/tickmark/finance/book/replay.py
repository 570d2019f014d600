"""The ledger played forward into lots, cash and realised gains, with all costs in one currency."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Literal, Self

from tickmark.finance.book.entries import ZERO, Entry
from tickmark.finance.book.lots import GRAIN, Disposal, Lot, Lots, Method, share_of

Convert = Callable[[Decimal, str, dt.date], Decimal | None]
IN_TRANSIT = dt.timedelta(days=30)


@dataclass(slots=True)
class Move:
    """A change in a position, for measuring performance."""

    entry: Entry
    symbol: str
    quantity: Decimal
    cash: Decimal = ZERO
    """Paid or received for it before fees, in the entry's cash currency."""
    in_kind: bool = False
    """The shares crossed the book's edge at market value, so they are neither gain nor loss."""
    earned_by: str | None = None
    """The holding that was paid with these shares."""


@dataclass(slots=True)
class Gap:
    """Something that the ledger must be told: shares that it never saw arrive, or their basis."""

    entry: Entry
    lacks: Literal["shares", "basis"]
    symbol: str
    quantity: Decimal


class Replay:
    def __init__(self, convert: Convert, method: Callable[[str, str], Method] = lambda *_: "fifo") -> None:
        self.longs: dict[tuple[str, str], Lots] = defaultdict(Lots)
        self.shorts: dict[tuple[str, str], Lots] = defaultdict(Lots)
        self.cash: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        """By account and currency: the sum of the entries, and nothing else."""
        self.lowest_cash: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        self.disposals: list[Disposal] = []
        self.moves: list[Move] = []
        self.gaps: list[Gap] = []
        self._convert, self._method = convert, method
        self._leaving: dict[str, list[tuple[dt.date, Lots]]] = defaultdict(list)

    def run(self, entries: Iterable[Entry]) -> Self:
        ordered = sorted(entries, key=lambda entry: (entry.date, entry.kind != "split"))
        for _, day in groupby(ordered, key=lambda entry: entry.date):
            todays, waiting = list(day), []
            # Files seldom give the order within a day, so what cannot be done yet waits for the day's other entries.
            for entry in todays:
                self.cash[entry.account, entry.cash_currency] += entry.amount
                if self._must_wait(entry):
                    waiting.append(entry)
                else:
                    self._apply(entry)
            for entry in sorted(waiting, key=lambda e: {"transfer_out": 0, "transfer_in": 1}.get(e.kind, 2)):
                self._apply(entry)
            for key in {(entry.account, entry.cash_currency) for entry in todays}:
                self.lowest_cash[key] = min(self.lowest_cash[key], self.cash[key])
        return self

    def on_purchase(self, account: str, symbol: str, day: dt.date) -> None:
        """For rules that watch the replay."""

    def on_sale(self, disposals: list[Disposal]) -> None:
        """For rules that watch the replay."""

    def on_split(self, account: str, symbol: str, ratio: Decimal) -> None:
        """For rules that watch the replay."""

    def _must_wait(self, entry: Entry) -> bool:
        key, quantity = (entry.account, entry.symbol or ""), entry.quantity or ZERO
        if entry.kind == "transfer_in":
            return entry.cost is None
        if entry.kind == "buy":
            return entry.short and self.shorts[key].quantity < quantity
        return entry.kind in ("sell", "transfer_out") and not entry.short and self.longs[key].quantity < quantity

    def _apply(self, entry: Entry) -> None:
        symbol, quantity = entry.symbol or "", entry.quantity or ZERO
        match entry.kind:
            case "buy" if quantity:
                self._buy(entry, symbol, quantity)
            case "sell" if quantity:
                self._sell(entry, symbol, quantity)
            case "transfer_in" if quantity:
                self._arrive(entry, symbol, quantity)
            case "transfer_out" if quantity:
                self._leave(entry, symbol, quantity)
            case "split":
                self._split(entry, symbol)
            case "merger" | "symbol_change":
                self._merge(entry, symbol)
            case "spinoff":
                self._spin_off(entry, symbol)
            case "return_of_capital":
                self._return_capital(entry, symbol)

    def _worth(self, entry: Entry, part: Decimal, whole: Decimal) -> Decimal | None:
        return self._convert(share_of(entry.amount, part, whole), entry.cash_currency, entry.date)

    def _traded(self, entry: Entry, symbol: str, change: Decimal, whole: Decimal) -> None:
        self.moves.append(Move(entry, symbol, change, share_of(entry.amount + entry.fee, abs(change), whole)))

    def _buy(self, entry: Entry, symbol: str, quantity: Decimal) -> None:
        key, left = (entry.account, symbol), quantity
        for lot in self.shorts[key].take(quantity):
            paid = self._worth(entry, lot.quantity, quantity)
            self.disposals.append(Disposal(*key, entry.date, lot, lot.cost, paid and -paid, short=True))
            left -= lot.quantity
        if left and entry.short:
            self.gaps.append(Gap(entry, "shares", symbol, -left))
        elif left:
            paid = self._worth(entry, left, quantity)
            self.longs[key].add(Lot(entry.id, entry.date, entry.date, left, paid and -paid, can_replace=True))
            self.on_purchase(*key, entry.date)
        self._traded(entry, symbol, quantity - left if entry.short else quantity, quantity)

    def _sell(self, entry: Entry, symbol: str, quantity: Decimal) -> None:
        key = entry.account, symbol
        lots = self.longs[key].take(quantity, self._method(*key), entry.acquired)
        left = quantity - sum(lot.quantity for lot in lots)
        if left and entry.short:
            self.shorts[key].add(Lot(entry.id, entry.date, entry.date, left, self._worth(entry, left, quantity)))
        elif left:
            self.gaps.append(Gap(entry, "shares", symbol, left))
            lots.append(Lot(entry.id, entry.date, None, left, None))
        sold = [Disposal(*key, entry.date, lot, self._worth(entry, lot.quantity, quantity), lot.cost) for lot in lots]
        self.disposals += sold
        self.on_sale(sold)
        self._traded(entry, symbol, -quantity if entry.short else left - quantity, quantity)

    def _leave(self, entry: Entry, symbol: str, quantity: Decimal) -> None:
        key, parcel = (entry.account, symbol), Lots()
        for lot in self.longs[key].take(quantity, self._method(*key), entry.acquired):
            parcel.add(lot)
        if parcel.quantity < quantity:
            self.gaps.append(Gap(entry, "shares", symbol, quantity - parcel.quantity))
        self.moves.append(Move(entry, symbol, -parcel.quantity, in_kind=True))
        self._leaving[symbol].append((entry.date, parcel))

    def _arrive(self, entry: Entry, symbol: str, quantity: Decimal) -> None:
        """Shares that left another account in the last month bring their lots, unless the entry states a basis."""
        held, left = self.longs[entry.account, symbol], quantity
        self._leaving[symbol] = [(d, p) for d, p in self._leaving[symbol] if p.items and entry.date - d <= IN_TRANSIT]
        for _, parcel in self._leaving[symbol] if entry.cost is None else []:
            for lot in parcel.take(left):
                held.add(lot)
                left -= lot.quantity
        bought = entry.acquired or entry.date
        cost = None if entry.cost is None else self._convert(entry.cost, entry.cash_currency, bought)
        held.add(Lot(entry.id, bought, entry.acquired, left, cost))
        if left and entry.cost is None:
            self.gaps.append(Gap(entry, "basis", symbol, left))
        self.moves.append(Move(entry, symbol, quantity, in_kind=True))

    def _split(self, entry: Entry, symbol: str) -> None:
        key, ratio = (entry.account, symbol), entry.ratio
        longs, shorts = self.longs[key], self.shorts[key]
        before = longs.quantity - shorts.quantity
        change = (entry.new_quantity or ZERO) - (entry.quantity or ZERO)
        # The broker's own count knows about rounded fractions. It is trusted unless it shows that shares are missing.
        if (
            change
            and before
            and (before + change) / before > 0
            and (not ratio or abs(before * ratio - before - change) < 1)
        ):
            ratio = (before + change) / before
        elif change:
            implied = change / (ratio - 1) if ratio and ratio != 1 else entry.quantity or ZERO
            if implied > before or not ratio:
                self.gaps.append(Gap(entry, "shares", symbol, max(implied - before, ZERO)))
        if ratio:
            for side in (longs, shorts):
                side.resize((side.quantity * ratio).quantize(GRAIN))
            self.on_split(*key, ratio)
            self.moves.append(Move(entry, symbol, longs.quantity - shorts.quantity - before, entry.amount))

    def _merge(self, entry: Entry, symbol: str) -> None:
        key = entry.account, symbol
        before = self.longs[key].quantity - self.shorts[key].quantity
        if not entry.new_symbol:  # bought out for cash
            if quantity := entry.quantity or self.longs[key].quantity:
                self._sell(entry, symbol, quantity)
            return
        target = entry.account, entry.new_symbol
        if not before:
            self.gaps.append(Gap(entry, "shares", symbol, entry.quantity or ZERO))
            self.longs[target].add(Lot(entry.id, entry.date, None, entry.new_quantity or ZERO, None))
            self.moves.append(Move(entry, entry.new_symbol, entry.new_quantity or ZERO, in_kind=True))
            return
        self._return_capital(entry, symbol)
        after = (entry.new_quantity or abs(before) * (entry.ratio or 1)).copy_sign(before)
        side = self.longs if before > 0 else self.shorts
        old = side.pop(key)
        old.resize(abs(after))
        for lot in old.items:
            side[target].add(lot)
        self.moves += [Move(entry, symbol, -before), Move(entry, entry.new_symbol, after, ZERO, True, symbol)]

    def _spin_off(self, entry: Entry, symbol: str) -> None:
        """The new shares take `cost` from the parent's lots, in proportion to each lot's basis, and share its dates."""
        parent, child = self.longs[entry.account, symbol], entry.new_symbol or ""
        quantity = entry.new_quantity or parent.quantity * (entry.ratio or 1)
        moved = None if entry.cost is None else self._convert(entry.cost, entry.cash_currency, entry.date)
        whole, lots = parent.cost, self.longs[entry.account, child]
        for lot, shares in zip(parent.items, parent.spread(quantity), strict=True):
            cost = None
            if moved is not None and whole and lot.cost is not None:
                cost = share_of(min(moved, whole), lot.cost, whole)
                lot.cost -= cost
            lots.add(replace(lot, quantity=shares, cost=cost, can_replace=False))
        if not parent.items:
            lots.add(Lot(entry.id, entry.date, entry.acquired, quantity, moved))
        if entry.cost is None:
            self.gaps.append(Gap(entry, "basis", child, quantity))
        self.moves.append(Move(entry, child, quantity, ZERO, True, symbol if parent.items else child))

    def _return_capital(self, entry: Entry, symbol: str) -> None:
        """It lowers each lot's basis. What exceeds the basis is a gain."""
        held = self.longs[entry.account, symbol]
        if not entry.amount:
            return
        paid = self._convert(entry.amount, entry.cash_currency, entry.date)
        for lot, share in zip(held.items, held.spread(paid or ZERO), strict=True):
            if paid is None or lot.cost is None:
                lot.cost = None
                continue
            if share > lot.cost:
                nothing = replace(lot, quantity=ZERO)
                self.disposals.append(Disposal(entry.account, symbol, entry.date, nothing, share - lot.cost, ZERO))
            lot.cost = max(lot.cost - share, ZERO)
        self.moves.append(Move(entry, symbol, ZERO, entry.amount))
