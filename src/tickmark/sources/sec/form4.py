"""Form 4. edgartools' reader looks each owner up at the SEC by itself, so the XML is read here."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from tickmark.sources.disclosures import InsiderTrade

# The SEC's transaction codes, from the general instructions to Form 4.
KINDS = {
    "P": "Purchase",
    "S": "Sale",
    "A": "Grant",
    "F": "Tax withholding",
    "G": "Gift",
    "D": "Return to issuer",
    "C": "Conversion",
    **dict.fromkeys("MXO", "Exercise or vesting"),
}
_YES = ("1", "true")


def _text(element: Any, path: str) -> str:
    return " ".join(element.findtext(path, "").split())


def _number(element: Any, path: str) -> float | None:
    return float(text) if (text := _text(element, f"{path}/value")) else None


def _roles(root: Any) -> Iterator[str]:
    for tie in root.iterfind("reportingOwner/reportingOwnerRelationship"):
        named = {"isOfficer": _text(tie, "officerTitle") or "Officer", "isDirector": "Director"}
        yield from (
            role for flag, role in (named | {"isTenPercentOwner": "10% owner"}).items() if _text(tie, flag) in _YES
        )


def parse(body: bytes, filed: date) -> tuple[int, list[InsiderTrade]]:
    """The issuer's CIK and the trades in its shares. Owners who file jointly made one trade, so it is listed once."""
    from lxml import etree

    if not (xml := re.search(rb"<ownershipDocument.*</ownershipDocument>", body, re.DOTALL)):
        raise ValueError("no ownership document")
    root = etree.fromstring(xml[0], etree.XMLParser(resolve_entities=False))
    plans = {note.get("id") for note in root.iterfind("footnotes/footnote") if "10b5-1" in (note.text or "")}
    ticked = _text(root, "aff10b5One")  # The box exists since April 2023.
    trades = []
    for trade in root.iterfind("nonDerivativeTable/nonDerivativeTransaction"):
        code = _text(trade, "transactionCoding/transactionCode")
        shares = _number(trade, "transactionAmounts/transactionShares")
        price = _number(trade, "transactionAmounts/transactionPricePerShare") or None
        if shares and _text(trade, "transactionAmounts/transactionAcquiredDisposedCode/value") == "D":
            shares = -shares
        planned = ticked in _YES or any(note.get("id") in plans for note in trade.iter("footnoteId"))
        trades.append(
            InsiderTrade(
                date=date.fromisoformat(_text(trade, "transactionDate/value")[:10]),
                filed=filed,
                insider="; ".join(_text(o, "reportingOwnerId/rptOwnerName") for o in root.iterfind("reportingOwner")),
                role=", ".join(dict.fromkeys(_roles(root))) or None,
                kind=KINDS.get(code, f"Other ({code})"),
                open_market=code in ("P", "S"),
                shares=shares,
                price=price,
                value=abs(shares) * price if shares and price else None,
                shares_after=_number(trade, "postTransactionAmounts/sharesOwnedFollowingTransaction"),
                planned=planned if code in ("P", "S") and (planned or ticked) else None,
            )
        )
    return int(_text(root, "issuer/issuerCik")), trades
