"""The coefficients of a model, and their covariance."""

import math
from typing import Any

import numpy as np

from ...cells.values import NA
from ...models.generalized.model import GeneralizedModel
from ...models.linear import LinearModel
from ...models.model import Model
from ...output.tables import PValue, Table, percent
from ..catalogue import REGRESSION, worksheet_function
from ..options import FamilyErrorOptions, FamilyLimitOptions, Predictors, Response


@worksheet_function("REGCOEF", category=REGRESSION)
def coefficients(y: Response, x: Predictors, options: FamilyLimitOptions) -> Table:
    """Coefficients in their natural order, with standard error, t, p, limits, standardized beta and VIF.

    With `family`, odds or rate ratios and their limits take the place of beta and VIF.
    """
    return coefficient_table(options.any_model(y, x), options.confidence)


def coefficient_table(model: Model, confidence: float) -> Table:
    if isinstance(model, GeneralizedModel):
        table = Table("Coefficients").add(ratio_rows(model, confidence))
        return table.add_notes([*model.coefficient_notes, *ratio_notes(model)])
    rows = coefficient_rows(model, (percent(confidence), confidence))
    if isinstance(model, LinearModel):
        rows = [row + more[1:] for row, more in zip(rows, beta_rows(model), strict=True)]
    return Table("Coefficients").add(rows).add_notes(model.coefficient_notes)


def coefficient_rows(model: Model, *levels: tuple[str, float]) -> list[list[Any]]:
    """A header, then name, estimate, standard error, t, p, and limits at each labelled level."""
    header = ["Term", "Coefficients", "Standard Error", z_or_t(model), "P-value"]
    header += [f"{side} {label}" for label, _ in levels for side in ("Lower", "Upper")]
    limits = [limit.tolist() for _, level in levels for limit in model.limits(level)]
    columns = [model.coef.tolist(), model.stderr.tolist(), model.t_values.tolist()]
    rows = zip(model.design.names, *columns, map(PValue, model.p_values.tolist()), *limits, strict=True)
    return [header] + [
        [row[0], 0.0, 0.0, NA, NA, *[0.0] * len(limits)] if dropped else list(row)
        for row, dropped in zip(rows, model.dropped, strict=True)
    ]


def z_or_t(model: Model) -> str:
    return "z Stat" if math.isinf(model.df_tests) else "t Stat"


def ratio_rows(model: GeneralizedModel, confidence: float) -> list[list[Any]]:
    """Those rows, and then the odds or rate ratio with its limits."""
    level = percent(confidence)
    header, *rows = coefficient_rows(model, (level, confidence))
    ratios = np.exp([model.coef, *model.limits(confidence)]).T.tolist()
    return [[*header, model.ratio_name, f"Ratio Lower {level}", f"Ratio Upper {level}"]] + [
        [*row, *([NA] * 3 if dropped else own)]
        for row, own, dropped in zip(rows, ratios, model.dropped, strict=True)
    ]


def ratio_notes(model: GeneralizedModel) -> list[str]:
    caution = ", not the probability" * model.is_logistic
    notes = [
        f"Coefficients are changes in the log {model.measure}. Each {model.ratio_name} multiplies the "
        f"{model.measure}{caution}, for 1 more of its term."
        + f" The intercept's is the {model.measure} where every term is 0."
        * model.has_intercept
    ]
    terms = model.design.coding.terms
    columns = [factor.variable.column for term in terms for factor in term.factors]
    if len(set(columns)) < len(columns):
        notes.append("A predictor in an interaction or a polynomial has no single ratio. See REGEFFECTS.")
    return notes


def beta_rows(model: LinearModel) -> list[list[Any]]:
    rows: list[list[Any]] = [["Term", "Standardized Beta", "VIF"]]
    for j, name in enumerate(model.design.names):
        figures = [NA, NA] if model.dropped[j] else [model.standardized_coef[j], model.vif[j]]
        rows.append([name, None, None] if j < model.has_intercept else [name, *figures])
    return rows


@worksheet_function("REGCOV", category=REGRESSION)
def coefficient_covariance(y: Response, x: Predictors, options: FamilyErrorOptions) -> Table:
    """Covariance matrix of the coefficients, labelled: the residual mean square times the inverse of X'X."""
    return covariance_table(options.any_model(y, x))


def covariance_table(model: Model) -> Table:
    names = model.design.names
    table = Table("Covariance").add_columns(["", *names], [names, *model.covariance])
    return table.add_notes(model.coefficient_notes)
