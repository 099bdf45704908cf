"""The coefficients of a model, and their covariance."""

from ...cells.values import NA
from ...models.linear import Model
from ...output.tables import Table, percent
from ..catalogue import REGRESSION, worksheet_function
from ..options import ErrorOptions, LimitOptions, Predictors, Response
from .summary import COEFFICIENT_HEADER, coefficient_rows


@worksheet_function("REGCOEF", category=REGRESSION)
def coefficients(y: Response, x: Predictors, options: LimitOptions) -> Table:
    """Coefficients in their natural order, with standard error, t, p, limits, standardized beta and VIF."""
    model = options.model(y, x)
    return coefficient_table(model, options.confidence).add_notes(model.coefficient_notes)


def coefficient_table(model: Model, confidence: float) -> Table:
    fit, level = model.fit, percent(confidence)
    header = ["Term", *COEFFICIENT_HEADER, f"Lower {level}", f"Upper {level}", "Standardized Beta", "VIF"]
    rows = coefficient_rows(model, confidence)
    for j, (row, beta, vif) in enumerate(zip(rows, fit.standardized_coef, fit.vif, strict=True)):
        row += [None, None] if j < fit.data.intercept else [NA, NA] if fit.dropped[j] else [beta, vif]
    return Table("Coefficients").add([header, *rows])


@worksheet_function("REGCOV", category=REGRESSION)
def coefficient_covariance(y: Response, x: Predictors, options: ErrorOptions) -> Table:
    """Covariance matrix of the coefficients, labelled: the residual mean square times the inverse of X'X."""
    model = options.model(y, x)
    names = model.design.names
    return (
        Table("Covariance")
        .add_columns(["", *names], [names, *model.inference.covariance])
        .add_notes(model.coefficient_notes)
    )
