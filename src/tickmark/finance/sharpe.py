"""The Sharpe ratio, with cash earning nothing, and how much of a good one is luck."""

import itertools
import math
from statistics import NormalDist

import numpy as np

from tickmark.finance.returns import Floats

_NORMAL = NormalDist()


def sharpe_from_sums(sums: Floats, squares: Floats, count: int) -> Floats:
    """Mean over sample standard deviation, per period, from Σr and Σr². NaN where the returns never vary."""
    spread = squares - sums**2 / count
    return sums / count / np.sqrt(np.where(spread > 1e-12 * squares + 1e-28, spread, np.nan) / max(count - 1, 1))


def sharpe_ratio(returns: Floats, periods_per_year: float) -> float | None:
    ratio = float(sharpe_from_sums(returns.sum(), np.square(returns).sum(), len(returns))) if len(returns) else math.nan
    return None if math.isnan(ratio) else ratio * math.sqrt(periods_per_year)


def luckiest_sharpe(trials: int, variance: float) -> float:
    """The expected best of `trials` Sharpe ratios that have this variance and a true value of zero."""
    if trials < 2:
        return 0.0
    first, second = _NORMAL.inv_cdf(1 - 1 / trials), _NORMAL.inv_cdf(1 - 1 / (trials * math.e))
    return math.sqrt(variance) * ((1 - np.euler_gamma) * first + np.euler_gamma * second)


def probabilistic_sharpe(sharpe: float, hurdle: float, count: int, skew: float, kurtosis: float) -> float | None:
    """The chance that the true ratio is above `hurdle`, both per period. Kurtosis is 3 for a normal distribution.

    With `luckiest_sharpe` as the hurdle, this is Bailey and López de Prado's deflated Sharpe ratio.
    """
    variance = 1 - skew * sharpe + (kurtosis - 1) / 4 * sharpe**2
    return _NORMAL.cdf((sharpe - hurdle) * math.sqrt((count - 1) / variance)) if variance > 0 else None


def overfitting_probability(sums: Floats, squares: Floats) -> float:
    """Combinatorially symmetric cross-validation, from each variant's (row's) Σr and Σr² in equal blocks of time.

    Of all the ways to take half of the blocks, it is the share in which the best variant on that half is no better
    than the median on the other.
    """
    count, blocks = sums.shape
    by_block, failures = np.stack([sums.T, squares.T], axis=1).reshape(blocks, -1), []
    for others in itertools.combinations(range(1, blocks), blocks // 2 - 1):
        half = np.zeros(blocks)
        half[[0, *others]] = 1
        moments = (np.stack([half, 1 - half]) @ by_block).reshape(2, 2, count)
        # Over equally many days, Σr / √Σr² ranks variants just as the Sharpe ratio does.
        one, other = moments[:, 0] / np.sqrt(moments[:, 1] + 1e-300)
        for chosen_on, judged_on in ((one, other), (other, one)):
            winner = judged_on[chosen_on.argmax()]
            failures.append(np.count_nonzero(judged_on < winner) <= np.count_nonzero(judged_on > winner))
    return float(np.mean(failures))
