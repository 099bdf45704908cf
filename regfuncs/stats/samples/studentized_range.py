"""The studentized range distribution, on which Tukey's comparisons rest.

It is a double integral. The inner one, the tail of the range of normal values, depends only on the number
of groups, so it is tabulated once. Both use the trapezoidal rule, which converges geometrically on smooth
integrands that vanish at both ends (Trefethen and Weideman 2014).
"""

import math
from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev
from scipy import special

from ..distributions import t_critical

# Past this range only one pair at a time can be so far apart, to double precision.
_WIDEST = 24
_DEGREE = 14
_TERMS_AT_ONCE = 8192  # Keeps the work in the cache.


def range_upper_tail(q: np.ndarray, groups: int, df: float) -> np.ndarray:
    """The probability that the studentized range of `groups` means exceeds each finite `q`."""
    reach = 6.5 / math.sqrt(df)
    nodes = np.arange(-reach - 42 / df, min(reach, 2.5), min(0.4 / math.sqrt(df), 0.04))
    parts = np.array_split(q, 1 + len(q) * len(nodes) // _TERMS_AT_ONCE)
    integrals = np.concatenate([_integral(part, nodes, groups, df) for part in parts])
    return np.minimum(integrals / np.exp(_log_density(nodes, df)).sum(), 1.0)


@lru_cache(maxsize=256)
def range_critical(alpha: float, groups: int, df: float) -> float:
    """The studentized range that is exceeded with probability `alpha`."""
    # Newton's method from Bonferroni's bound. It cannot overshoot, as log p is concave in log q.
    q = math.sqrt(2) * float(t_critical(alpha / (groups * (groups - 1)), df))
    nudge = 1e-6
    for _ in range(50):
        here, further = np.log(range_upper_tail(q * np.exp([0, nudge]), groups, df) / alpha)
        step = nudge * here / (here - further)
        q *= np.exp(step)
        if not abs(step) > 1e-9:
            break
    return float(q)


def _integral(q: np.ndarray, nodes: np.ndarray, groups: int, df: float) -> np.ndarray:
    """Over the logarithm of the estimated standard deviation, with the nodes centred on the peak."""
    log_sd = nodes - np.log(np.hypot(1, q / math.sqrt(2 * df)))[:, None]
    log_terms = _log_density(log_sd, df) + _log_normal_range_tail(q[:, None] * np.exp(log_sd), groups)
    return np.exp(log_terms).sum(axis=1)


def _log_density(log_sd: np.ndarray, df: float) -> np.ndarray:
    """Up to a constant."""
    return df * (log_sd - np.expm1(2 * log_sd) / 2)


def _log_pair_tail(width: np.ndarray) -> np.ndarray:
    return math.log(2) + special.log_ndtr(-width / math.sqrt(2))


def _log_normal_range_tail(width: np.ndarray, groups: int) -> np.ndarray:
    within = np.fmin(width, _WIDEST)
    piece = np.minimum(within.astype(int), _WIDEST - 1)
    ratio = chebyshev.chebval(2 * (within - piece) - 1, _tail_ratios(groups)[:, piece], tensor=False)
    return _log_pair_tail(width) + ratio


@lru_cache(maxsize=32)
def _tail_ratios(groups: int) -> np.ndarray:
    """Chebyshev series, one per unit of width, of log(the tail for `groups` values / the tail for two)."""
    points = chebyshev.chebpts1(_DEGREE + 1)
    width = (points[:, None] + 1) / 2 + np.arange(_WIDEST)
    step = 0.125
    largest = width[..., None] / 2 + np.arange(-8.5, 8.5, step)
    below = special.ndtr(largest)
    far_below = special.ndtr(largest - width[..., None]) / below
    any_far_below = -np.expm1(special.xlog1py(groups - 1, -np.minimum(far_below, 1)))
    density = groups * below ** (groups - 1) * np.exp(-(largest**2) / 2) / math.sqrt(2 * math.pi)
    tail = step * (density * any_far_below).sum(axis=-1)
    return chebyshev.chebfit(points, np.log(tail) - _log_pair_tail(width), _DEGREE)
