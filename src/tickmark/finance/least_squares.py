"""Linear regression of one series of returns on others."""

import math
from dataclasses import dataclass

import numpy as np

from tickmark.finance.returns import Floats


@dataclass(frozen=True)
class Fit:
    coefficients: Floats
    """The intercept first."""
    errors: Floats
    r_squared: float | None


def regress(target: Floats, factors: Floats) -> Fit | None:
    """Ordinary least squares with Newey–West standard errors. None if the factors (columns) are collinear."""
    design = np.column_stack([np.ones(len(target)), factors])
    coefficients, _, rank, _ = np.linalg.lstsq(design, target, rcond=1e-10)
    if rank < design.shape[1]:
        return None
    residuals = target - design @ coefficients
    scores, lags = design * residuals[:, None], int(4 * (len(target) / 100) ** (2 / 9))
    middle = scores.T @ scores
    for lag in range(1, lags + 1):
        cross = scores[lag:].T @ scores[:-lag]
        middle += (1 - lag / (lags + 1)) * (cross + cross.T)
    outer = np.linalg.inv(design.T @ design)
    explained = float(1 - residuals.var() / target.var()) if target.var() else None
    return Fit(coefficients, np.sqrt(np.abs(np.diag(outer @ middle @ outer))), explained)


def t_statistic(sample: Floats) -> float | None:
    """Of the mean against zero, for independent observations."""
    if len(sample) < 3 or (spread := float(sample.std(ddof=1))) < 1e-12:
        return None
    return float(sample.mean()) / spread * math.sqrt(len(sample))
