"""Statements and the ratios that follow from them."""
