"""Tail probabilities and critical values. Each takes numbers or arrays.

A small probability is never found by subtracting from 1, so it keeps its digits down to 1e-300.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

# Further out, scipy's incomplete beta function can underflow early and its inverse can fail.
_FAR_TAIL = 1e-200
_FAR_QUANTILE = 1e-90


def normal_upper_tail(z: ArrayLike) -> Any:
    return special.ndtr(np.negative(z))


def normal_critical(upper_tail_probability: ArrayLike) -> Any:
    return -special.ndtri(upper_tail_probability)


def binomial_upper_tail(count: int, trials: int, chance: float) -> float:
    """Of at least `count` successes."""
    return special.bdtrc(count - 1, trials, chance)


def t_two_tailed(t: ArrayLike, df: ArrayLike) -> Any:
    size = np.abs(t)
    p = 2 * special.stdtr(df, -size)
    if np.count_nonzero(size > 1e150):  # The square of t overflows in scipy.
        with np.errstate(all="ignore"):
            return np.where(size > 1e150, np.exp(_log_far_tail(2 * np.log(size), 1, df)), p)[()]
    return p


def correlation_two_tailed(r: Any, observations: Any) -> Any:
    """The p-value of a correlation, against none, by its t statistic."""
    df = observations - 2
    return t_two_tailed(r * np.sqrt(df / ((1 - r) * (1 + r))), df)


def t_critical(upper_tail_probability: ArrayLike, df: ArrayLike) -> Any:
    p = np.asarray(upper_tail_probability)
    t = -special.stdtrit(df, p)
    if np.count_nonzero(p < _FAR_QUANTILE):
        return np.where(p < _FAR_QUANTILE, _far_root_of_critical(2 * p, 1, df), t)[()]
    return t


def f_upper_tail(f: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Any:
    if isinstance(df2, float) and df2 == np.inf:
        return chi2_upper_tail(np.multiply(f, df1), df1)
    p = special.fdtrc(df1, df2, f)
    if np.count_nonzero(p < _FAR_TAIL):
        with np.errstate(all="ignore"):
            return np.where(p < _FAR_TAIL, np.exp(_log_far_tail(np.log(f), df1, df2)), p)[()]
    return p


def f_critical(upper_tail_probability: ArrayLike, df1: ArrayLike, df2: ArrayLike) -> Any:
    p = np.asarray(upper_tail_probability)
    f = 1 / special.fdtri(df2, df1, np.maximum(p, _FAR_QUANTILE))  # 1 / F is F with its df swapped.
    if np.count_nonzero(p < _FAR_QUANTILE):
        return np.where(p < _FAR_QUANTILE, _far_root_of_critical(p, df1, df2) ** 2, f)[()]
    return f


def chi2_upper_tail(x: ArrayLike, df: ArrayLike) -> Any:
    return special.chdtrc(df, x)


def _log_far_tail(log_f: Any, df1: ArrayLike, df2: ArrayLike) -> Any:
    """Logarithm of the F distribution's far upper tail, by the continued fraction of DLMF 8.17.22."""
    a, b = np.divide(df2, 2), np.divide(df1, 2)
    log_odds = log_f + np.log(b / a)
    x = special.expit(-log_odds)
    fraction = 1.0
    for m in range(12, 0, -1):
        fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction
        fraction = 1 - (a + m - 1) * (a + b + m - 1) * x / ((a + 2 * m - 2) * (a + 2 * m - 1)) / fraction
    log_powers = a * special.log_expit(-log_odds) + b * special.log_expit(log_odds)
    return log_powers - special.betaln(a, b) - np.log(a * fraction)


def _far_root_of_critical(p: np.ndarray, df1: ArrayLike, df2: ArrayLike) -> Any:
    """The square root of F's critical value, by bisection on its logarithm."""
    with np.errstate(all="ignore"):
        low = -np.log(special.fdtri(df2, df1, _FAR_QUANTILE)) - 1e-3
        high = np.full(p.shape, 1500.0)
        for _ in range(64):
            middle = (low + high) / 2
            too_small = _log_far_tail(middle, df1, df2) > np.log(p)
            low, high = np.where(too_small, middle, low), np.where(too_small, high, middle)
        return np.exp(high / 2)
