"""The coefficients of a model, and their covariance."""

import math
from typing import Any

from ...cells.values import NA
from ...models.linear import LinearModel
from ...models.model import Model
from ...output.tables import PValue, Table, percent
from ..catalogue import REGRESSION, worksheet_function
from ..options import ErrorOptions, LimitOptions, Predictors, Response


@worksheet_function("REGCOEF", category=REGRESSION)
def coefficients(y: Response, x: Predictors, options: LimitOptions) -> Table:
    """Coefficients in their natural order, with standard error, t, p, limits, standardized beta and VIF."""
    return coefficient_table(options.model(y, x), options.confidence)


def coefficient_table(model: Model, confidence: float) -> Table:
    rows = coefficient_rows(model, (percent(confidence), confidence))
    if isinstance(model, LinearModel):
        rows = [row + more[1:] for row, more in zip(rows, beta_rows(model), strict=True)]
    return Table("Coefficients").add(rows).add_notes(model.coefficient_notes)


def coefficient_rows(model: Model, *levels: tuple[str, float]) -> list[list[Any]]:
    """A header, then name, estimate, standard error, t, p, and limits at each labelled level."""
    test = "z Stat" if math.isinf(model.df_tests) else "t Stat"
    header = ["Term", "Coefficients", "Standard Error", test, "P-value"]
    header += [f"{side} {label}" for label, _ in levels for side in ("Lower", "Upper")]
    limits = [limit.tolist() for _, level in levels for limit in model.limits(level)]
    columns = [model.coef.tolist(), model.stderr.tolist(), model.t_values.tolist()]
    rows = zip(model.design.names, *columns, map(PValue, model.p_values.tolist()), *limits, strict=True)
    return [header] + [
        [row[0], 0.0, 0.0, NA, NA, *[0.0] * len(limits)] if dropped else list(row)
        for row, dropped in zip(rows, model.dropped, strict=True)
    ]


def beta_rows(model: LinearModel) -> list[list[Any]]:
    rows: list[list[Any]] = [["Term", "Standardized Beta", "VIF"]]
    for j, name in enumerate(model.design.names):
        figures = [NA, NA] if model.dropped[j] else [model.standardized_coef[j], model.vif[j]]
        rows.append([name, None, None] if j < model.has_intercept else [name, *figures])
    return rows


@worksheet_function("REGCOV", category=REGRESSION)
def coefficient_covariance(y: Response, x: Predictors, options: ErrorOptions) -> Table:
    """Covariance matrix of the coefficients, labelled: the residual mean square times the inverse of X'X."""
    return covariance_table(options.model(y, x))


def covariance_table(model: Model) -> Table:
    names = model.design.names
    table = Table("Covariance").add_columns(["", *names], [names, *model.covariance])
    return table.add_notes(model.coefficient_notes)
