"""The partial F test of one model within another."""

from dataclasses import dataclass

import numpy as np

from ..distributions import f_upper_tail
from ..solver.data import Data
from .fit import Fit, fit_data


@dataclass(frozen=True)
class PartialF:
    df: int
    extra_ss: float
    f_statistic: float  # Infinite if only the full model fits exactly.
    p_value: float


def partial_f(reduced: Fit, full: Fit) -> PartialF:
    df = full.rank - reduced.rank
    # From the change in the residuals, since the difference of two sums of squares can cancel.
    unit = full.basis.scale[-1]
    extra_norm = np.linalg.norm((reduced.weighted_residuals - full.weighted_residuals) / unit) * unit
    f_statistic = np.nan if reduced.is_exact else (extra_norm / full.sigma) ** 2 / df
    return PartialF(df, extra_norm**2, f_statistic, f_upper_tail(f_statistic, df, full.df_residual))


def is_nested(reduced: Fit, full: Fit) -> bool:
    """Whether the full model's columns span the reduced one's, whatever they are called."""
    inner, outer = reduced.data, full.data
    if inner.intercept <= outer.intercept and all(_has_column(outer.x, column) for column in inner.x.T):
        return True
    lows = [np.zeros_like(data.x) if data.x_low is None else data.x_low for data in (outer, inner)]
    x_low = None if inner.x_low is None and outer.x_low is None else np.hstack(lows)
    intercept = inner.intercept or outer.intercept
    both = Data(outer.y, np.hstack([outer.x, inner.x]), intercept, outer.weights, x_low, outer.powers)
    return fit_data(both).rank <= full.rank


def _has_column(x: np.ndarray, column: np.ndarray) -> bool:
    return any(np.array_equal(x[:, j], column) for j in np.flatnonzero((column[:16] == x[:16].T).all(axis=1)))
