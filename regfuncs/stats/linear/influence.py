"""How far each observation lies from the fit, and how much it moves it."""

from dataclasses import dataclass

import numpy as np

from ..distributions import t_critical
from .fit import Fit

OUTLIER_LEVEL = 0.05


@dataclass(frozen=True)
class Influence:
    """R's rstandard, rstudent, hatvalues and cooks.distance. NaN for a row of leverage 1, or an exact fit."""

    standardized: np.ndarray
    studentized: np.ndarray
    leverage: np.ndarray
    cooks_distance: np.ndarray
    is_outlier: np.ndarray  # At OUTLIER_LEVEL, with Bonferroni's correction.


def influence(fit: Fit) -> Influence:
    df, leverage = fit.df_residual, fit.leverage
    free = np.where((leverage < 1) & (not fit.is_exact), 1 - leverage, np.nan)
    standardized = fit.weighted_residuals / fit.sigma / np.sqrt(free)
    # Where the other rows fit exactly, what is left is rounding, and the studentized residual is infinite.
    others = df - standardized**2
    studentized = standardized * np.sqrt((df - 1) / np.where(others < 1e-14 * df, 0, others))
    critical = t_critical(OUTLIER_LEVEL / 2 / np.float64(np.count_nonzero(leverage < 1)), df - 1)
    cooks_distance = standardized**2 * leverage / free / fit.rank
    return Influence(standardized, studentized, leverage, cooks_distance, np.abs(studentized) > critical)


def press_norm(fit: Fit) -> float:
    """The root of PRESS, the sum of squared errors when each row is predicted from all the others."""
    errors = fit.weighted_residuals / np.where(fit.leverage < 1, 1 - fit.leverage, np.nan)
    return np.linalg.norm(errors / fit.unit) * fit.unit
