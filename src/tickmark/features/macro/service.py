"""What other features may use."""

from tickmark.features.macro.currencies import Rates, exchange_rates
from tickmark.features.macro.rates import treasury_yield
from tickmark.features.macro.series import EconomicSeries, economic_series

__all__ = ["EconomicSeries", "Rates", "economic_series", "exchange_rates", "treasury_yield"]
