"""Risk of a set of holdings, from their past returns: one row per period, one column per holding."""

import numpy as np

from tickmark.finance.returns import Floats


def beta(returns: Floats, market: Floats) -> float | None:
    """Covariance with the market over the market's variance."""
    if len(market) < 3 or not market.var():
        return None
    return float(np.cov(returns, market)[0, 1] / market.var(ddof=1))


def tail_loss(returns: Floats, confidence: float) -> tuple[float, float]:
    """Historical value at risk, and expected shortfall (the mean loss at or beyond it). A loss is positive."""
    edge = float(np.quantile(returns, 1 - confidence))
    return -edge, -float(returns[returns <= edge].mean())


def compounded(returns: Floats, periods: int) -> Floats:
    """The return of every run of `periods`, overlapping."""
    wealth = np.concatenate([[1.0], np.cumprod(1 + returns)])
    runs: Floats = wealth[periods:] / wealth[:-periods] - 1
    return runs


def risk_shares(returns: Floats, weights: Floats) -> Floats:
    """Euler's split of the variance, w·(Σw) / w'Σw. The shares add up to 1."""
    parts = weights * (np.atleast_2d(np.cov(returns, rowvar=False)) @ weights)
    shares: Floats = parts / parts.sum() if parts.sum() else parts
    return shares
