"""The residual sum of squares in two parts: among rows that repeat the predictors, and the lack of fit."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..distributions import f_upper_tail
from .fit import Fit
from .hypotheses import WaldTest


class LackOfFit(NamedTuple):
    test: WaldTest
    df_pure: int
    ss_pure: float


def lack_of_fit(fit: Fit, predictors: Iterable[np.ndarray]) -> LackOfFit | None:
    """None if no rows repeat, or if the model already has a parameter for each different row."""
    groups, count = np.zeros(fit.observations, np.intp), 1
    for values in predictors:
        distinct, codes = np.unique(values, return_inverse=True)
        if len(distinct) == fit.observations:
            return None
        found, groups = np.unique(groups * len(distinct) + codes, return_inverse=True)
        count = len(found)
    df, df_pure = count - fit.rank, fit.observations - count
    if df < 1 or df_pure < 1 or fit.is_exact:
        return None
    weights, residuals = fit.root_weights**2, fit.residuals / fit.unit
    totals = np.bincount(groups, weights)
    # About one of its own rows, so that a group whose values are all equal has no error at all.
    y = (fit.data.y - fit.data.y[np.unique(groups, return_index=True)[1]][groups]) / fit.unit
    pure = weights @ (y - (np.bincount(groups, weights * y) / totals)[groups]) ** 2
    lack = totals @ (np.bincount(groups, weights * residuals) / totals) ** 2
    f_statistic = lack / df / (pure / df_pure) if pure else np.nan
    test = WaldTest(df, f_statistic, f_upper_tail(f_statistic, df, df_pure), lack * fit.unit**2)
    return LackOfFit(test, df_pure, pure * fit.unit**2)
