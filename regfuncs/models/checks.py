"""A least-squares model's assumptions, tested and put in plain words."""

from typing import NamedTuple

import numpy as np

from ..errors import counted, quote
from ..stats.linear import assumptions
from ..stats.linear.influence import OUTLIER_LEVEL
from .linear import LinearModel

LEVEL = 0.05
HIGH_VIF = 10

_FINDINGS = {  # If the test is passed, and if it is failed.
    "Independence": (
        "no sign that neighbouring rows are related",
        "neighbouring residuals are related. If the rows are in time order, use Newey-West errors",
    ),
    "Normality": (
        "no sign that the residuals are not normal",
        "the residuals are not normal. Look for outliers or transform y; with many rows it matters little",
    ),
    "Constant variance": (
        "no sign that the spread changes",
        "the spread of the residuals changes. Use robust errors (HC3) or weights, or transform y",
    ),
    "Linearity": (
        "no sign of a curve that the model misses",
        "the model misses a curve. Try a square, a logarithm or an interaction",
    ),
}


class Outcome(NamedTuple):
    passed: bool | None  # None if it could not be tested.
    finding: str
    statistic: float | None = None
    p_value: float | None = None


def run_checks(model: LinearModel) -> dict[tuple[str, str], Outcome]:
    """By assumption and test."""
    is_small = model.observations <= assumptions.SHAPIRO_WILK_ROWS
    normality = assumptions.shapiro_wilk if is_small else assumptions.jarque_bera
    tests = {
        ("Independence", "Lag-1 autocorrelation"): assumptions.autocorrelation,
        ("Independence", "Durbin-Watson"): assumptions.durbin_watson,
        ("Normality", "Shapiro-Wilk" if is_small else "Jarque-Bera"): normality,
        ("Constant variance", "Spearman rank correlation"): assumptions.spread_correlation,
        ("Constant variance", "Breusch-Pagan"): assumptions.breusch_pagan,
        ("Linearity", "RESET"): assumptions.reset,
    }
    obstacle = _obstacle(model)
    return {
        **{names: obstacle or _judged(names[0], test(model.fit)) for names, test in tests.items()},
        ("No outliers", "Studentized residual, Bonferroni"): obstacle or _outliers(model),
        ("No collinearity", "Largest VIF"): _collinearity(model),
    }


def _obstacle(model: LinearModel) -> Outcome | None:
    if model.observations < (needed := model.parameters + assumptions.FEWEST_DF):
        return Outcome(None, f"too few rows; it needs at least {needed:,} for this model")
    return Outcome(None, "the fit is exact, so there are no residuals") if model.is_exact else None


def _judged(assumption: str, result: assumptions.TestResult | None) -> Outcome:
    if result is None or np.isnan(result.p_value):
        return Outcome(None, "the fitted values or residuals have too few different values")
    failed = bool(result.p_value < LEVEL)
    return Outcome(not failed, _FINDINGS[assumption][failed], *result)


def _outliers(model: LinearModel) -> Outcome:
    row, result = assumptions.worst_outlier(model.fit, model.influence)
    if result.p_value < OUTLIER_LEVEL:
        count, number = (
            counted(int(model.influence.is_outlier.sum()), "outlier"),
            model.design.row_number(row),
        )
        return Outcome(False, f"{count}; the worst is in row {number:,} of the data. Check it", *result)
    return Outcome(True, "no row lies further from the fit than chance explains", *result)


def _collinearity(model: LinearModel) -> Outcome:
    if dropped := model.dropped_names:
        cause = "is constant or a combination of the other columns"
        return Outcome(False, f"{quote(dropped[0])} {cause}, and was dropped")
    if not model.anova.df_regression:
        return Outcome(None, "the model has no predictors")
    vif, name = model.vif.max(), quote(model.design.names[model.vif.argmax()])
    if vif > HIGH_VIF:
        return Outcome(False, f"{name} overlaps with the others, so its own effect is uncertain", vif)
    return Outcome(True, "no predictor is close to a combination of the others", vif)
