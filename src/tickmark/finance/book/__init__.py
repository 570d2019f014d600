"""Bookkeeping: a ledger, the lots that follow from it, and what they earned."""
