"""Ticker symbols, spelt as Yahoo spells them: NVDA, BRK-B, REL.L, ^GSPC, EURUSD=X."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator

from tickmark.core.errors import BadInput

_SHAPE = re.compile(r"\^?[A-Z0-9][A-Z0-9&=-]{0,19}(\.[A-Z]{1,4})?")
# People write a US share class with a dot or a slash. No exchange has the suffix .A, .B or .C.
_SHARE_CLASS = re.compile(r"([A-Z]{1,5})[./]([ABC])")


def parse_symbol(text: str) -> str:
    symbol = text.strip().removeprefix("$").upper()
    if share_class := _SHARE_CLASS.fullmatch(symbol):
        return "-".join(share_class.groups())
    if not _SHAPE.fullmatch(symbol):
        raise BadInput(f"{text[:30]!r} is not a ticker symbol. Use one such as NVDA, BRK-B or REL.L.")
    return symbol


Symbol = Annotated[str, AfterValidator(parse_symbol)]


class AssetType(StrEnum):
    STOCK = "stock"
    FUND = "fund"
    CRYPTO = "crypto"
    INDEX = "index"
    CURRENCY = "currency"
    OTHER = "other"
