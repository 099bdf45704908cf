"""Residuals and influence, row by row."""

from ...cells.values import NA
from ...design.reading import ModelOptions
from ...output.tables import Table
from ..arguments import Labels
from ..catalogue import REGRESSION, worksheet_function
from ..model import Include, Intercept, Model, Predictors, Response, Weights, aligned, read_model


@worksheet_function("REGRESID", category=REGRESSION)
def residuals(
    y: Response,
    x: Predictors,
    const: Intercept = True,
    weights: Weights = None,
    labels: Labels = None,
    include: Include = None,
) -> Table:
    """For each row of the input: fitted value, residual, standardized and studentized residual, leverage, Cook's
    distance and an outlier flag.

    A row that was left out shows #N/A, so the output stays level with the input. The standardized residual allows
    for leverage, unlike the ToolPak's Standard Residuals. The studentized one also leaves its own row out of the
    error estimate. An outlier is significant at 5% after Bonferroni's correction.
    """
    model = read_model(y, x, ModelOptions(const, weights, labels, include))
    return residual_table(model).add_notes(model.notes)


def residual_table(model: Model) -> Table:
    measures = model.influence
    columns = {
        "Fitted": model.fit.fitted,
        "Residual": model.fit.residuals,
        "Standardized Residual": measures.standardized,
        "Studentized Residual": measures.studentized,
        "Leverage": measures.leverage,
        "Cook's Distance": measures.cooks_distance,
        "Outlier": measures.is_outlier,
    }
    return Table("Residuals").add_columns(list(columns), aligned(model.design.used, columns.values(), NA))
