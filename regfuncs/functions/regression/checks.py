"""A model's assumptions, tested and put in plain words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...cells.values import NA
from ...errors import counted, quote
from ...models.linear import Model
from ...output.tables import PValue, Table
from ...stats.linear import assumptions
from ...stats.linear.assumptions import TestResult
from ...stats.linear.fit import Fit
from ...stats.linear.influence import OUTLIER_LEVEL
from ..catalogue import REGRESSION, worksheet_function
from ..options import FitOptions, Predictors, Response

LEVEL = 0.05
HIGH_VIF = 10


@dataclass(frozen=True)
class _Check:
    assumption: str
    test: str
    run: Callable[[Fit], TestResult | None]
    passed: str
    failed: str


_INDEPENDENT = "no sign that neighbouring rows are related."
_RELATED = "neighbouring residuals are related. If the rows are in time order, use Newey-West errors."
_NORMAL = "no sign that the residuals are not normal."
_NOT_NORMAL = (
    "the residuals are not normal. Look for outliers or transform y; with many rows it matters little."
)
_EVEN = "no sign that the spread changes."
_UNEVEN = "the spread of the residuals changes. Use robust errors (HC3) or weights, or transform y."
_STRAIGHT = "no sign of a curve that the model misses."
_CURVED = "the model misses a curve. Try a square, a logarithm or an interaction."


@worksheet_function("REGCHECK", category=REGRESSION)
def check_assumptions(y: Response, x: Predictors, options: FitOptions) -> Table:
    """Tests of independence, normality, constant variance, linearity, outliers and collinearity, each with a
    plain verdict.

    Verdicts are at the 5% level, and start with OK, Warning or Not tested. With few rows a test can miss a real
    fault, and with very many it can flag one too small to matter.
    """
    model = options.model(y, x)
    return check_table(model).add_notes(model.notes)


def check_table(model: Model) -> Table:
    if model.fit.observations <= assumptions.SHAPIRO_WILK_ROWS:
        normality = _Check("Normality", "Shapiro-Wilk", assumptions.shapiro_wilk, _NORMAL, _NOT_NORMAL)
    else:
        normality = _Check("Normality", "Jarque-Bera", assumptions.jarque_bera, _NORMAL, _NOT_NORMAL)
    checks = [
        _Check("Independence", "Lag-1 autocorrelation", assumptions.autocorrelation, _INDEPENDENT, _RELATED),
        _Check("Independence", "Durbin-Watson", assumptions.durbin_watson, _INDEPENDENT, _RELATED),
        normality,
        _Check(
            "Constant variance", "Spearman rank correlation", assumptions.spread_correlation, _EVEN, _UNEVEN
        ),
        _Check("Constant variance", "Breusch-Pagan", assumptions.breusch_pagan, _EVEN, _UNEVEN),
        _Check("Linearity", "RESET", assumptions.reset, _STRAIGHT, _CURVED),
    ]
    obstacle = _obstacle(model.fit)
    rows = [
        ["Assumption", "Test", "Statistic", "P-value", "Verdict"],
        *([check.assumption, check.test, *(obstacle or _outcome(check, model.fit))] for check in checks),
        ["No outliers", "Studentized residual, Bonferroni", *(obstacle or _outliers(model))],
        ["No collinearity", "Largest VIF", *_collinearity(model)],
    ]
    return Table("Checks").add(rows)


def _not_tested(reason: str) -> list[Any]:
    return [NA, NA, f"Not tested: {reason}."]


def _obstacle(fit: Fit) -> list[Any] | None:
    if fit.df_residual < assumptions.FEWEST_DF:
        return _not_tested(
            f"too few rows; it needs at least {fit.rank + assumptions.FEWEST_DF:,} for this model"
        )
    return _not_tested("the fit is exact, so there are no residuals") if fit.is_exact else None


def _outcome(check: _Check, fit: Fit) -> list[Any]:
    result = check.run(fit)
    if result is None or np.isnan(result.p_value):
        return _not_tested("the fitted values or residuals have too few different values")
    verdict = f"Warning: {check.failed}" if result.p_value < LEVEL else f"OK: {check.passed}"
    return [result.statistic, PValue(result.p_value), verdict]


def _outliers(model: Model) -> list[Any]:
    measures = model.influence
    row, result = assumptions.worst_outlier(model.fit, measures)
    verdict = "OK: no row lies further from the fit than chance explains."
    if result.p_value < OUTLIER_LEVEL:
        count = counted(int(measures.is_outlier.sum()), "outlier")
        verdict = (
            f"Warning: {count}; the worst is in row {model.design.row_number(row):,} of the data. Check it."
        )
    return [result.statistic, PValue(result.p_value), verdict]


def _collinearity(model: Model) -> list[Any]:
    fit, names = model.fit, model.design.names
    if dropped := model.dropped_names:
        name = quote(dropped[0])
        return [
            NA,
            None,
            f"Warning: {name} is constant or a combination of the other columns, and was dropped.",
        ]
    if not fit.df_regression:
        return _not_tested("the model has no predictors")
    worst = int(np.argmax(fit.vif))
    verdict = "OK: no predictor is close to a combination of the others."
    if fit.vif[worst] > HIGH_VIF:
        verdict = f"Warning: {quote(names[worst])} overlaps with the others, so its own effect is uncertain."
    return [fit.vif[worst], None, verdict]
