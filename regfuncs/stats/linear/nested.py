"""The partial F test of one model within another."""

from dataclasses import dataclass

import numpy as np

from ..distributions import f_upper_tail
from ..solver.data import Data
from .fit import Fit


@dataclass(frozen=True)
class PartialF:
    df: int
    extra_ss: float
    f_statistic: float  # Infinite if only the full model fits exactly.
    p_value: float


def partial_f(reduced: Fit, full: Fit) -> PartialF:
    df = full.rank - reduced.rank
    # From the change in the residuals, since the difference of two sums of squares can cancel.
    change = reduced.weighted_residuals - full.weighted_residuals
    extra_norm = np.linalg.norm(change / full.unit) * full.unit
    f_statistic = np.nan if reduced.is_exact else (extra_norm / full.sigma) ** 2 / df
    return PartialF(df, extra_norm**2, f_statistic, f_upper_tail(f_statistic, df, full.df_residual))


def beyond(reduced: Fit, full: Fit) -> np.ndarray:
    """The directions in the full model's orthonormal basis that the reduced model lacks."""
    inner = (
        reduced.in_basis(reduced.data) * full.root_weights[:, None]
    )  # Two logistic fits differ in weights.
    return np.linalg.qr(full.orthonormal.T @ inner, "complete")[0][:, reduced.rank :]


def is_nested(reduced: Fit, full: Fit) -> bool:
    """Whether the full model's columns span the reduced one's, whatever they are called."""
    inner, outer = reduced.data, full.data
    if inner.intercept <= outer.intercept and all(_has_column(outer.x, column) for column in inner.x.T):
        return True
    return widened(outer, inner).rank <= full.rank


def widened(data: Data, more: Data) -> Fit:
    """The fit of `data` with the columns of `more` added."""
    lows = [np.zeros_like(part.x) if part.x_low is None else part.x_low for part in (data, more)]
    x_low = None if data.x_low is None and more.x_low is None else np.hstack(lows)
    x, intercept = np.hstack([data.x, more.x]), data.intercept or more.intercept
    return Fit(Data(data.y, x, intercept, data.weights, x_low, data.powers))


def _has_column(x: np.ndarray, column: np.ndarray) -> bool:
    return any(np.array_equal(x[:, j], column) for j in np.flatnonzero((column[:16] == x[:16].T).all(axis=1)))
