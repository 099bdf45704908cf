"""Residuals and influence, row by row."""

from collections.abc import Iterable

import numpy as np

from ...cells.values import NA, NUM, Cell
from ...models.generalized.model import AnyModel, GeneralizedModel
from ...output.tables import Table
from ..catalogue import REGRESSION, worksheet_function
from ..options import FamilyClusterOptions, Predictors, Response


@worksheet_function("REGRESID", category=REGRESSION)
def residuals(y: Response, x: Predictors, options: FamilyClusterOptions) -> Table:
    """For each row of the input: fitted value, residual, standardized and studentized residual, leverage, Cook's
    distance and an outlier flag.

    A row that was left out shows #N/A, so the output stays level with the input. The standardized residual allows
    for leverage, unlike the ToolPak's Standard Residuals. The studentized one also leaves its own row out of the
    error estimate. An outlier is significant at 5% after Bonferroni's correction. `cluster` only keeps its column
    out of the predictors, and leaves out the rows that have none. With `family`, there are Pearson and deviance
    residuals, and no studentized ones or flag.
    """
    return residual_table(options.any_model(y, x))


def residual_table(model: AnyModel) -> Table:
    columns = residual_columns(model)
    table = Table("Residuals").add_columns(list(columns), aligned(model.design.used, columns.values(), NA))
    return table.add_notes(model.notes)


def residual_columns(model: AnyModel) -> dict[str, np.ndarray]:
    if isinstance(model, GeneralizedModel):
        return model.residual_columns()
    measures = model.influence
    return {
        "Fitted": model.fitted,
        "Residual": model.residuals,
        "Standardized Residual": measures.standardized,
        "Studentized Residual": measures.studentized,
        "Leverage": measures.leverage,
        "Cook's Distance": measures.cooks_distance,
        "Outlier": measures.is_outlier,
    }


def aligned(used: np.ndarray, columns: Iterable[np.ndarray], gap: Cell) -> list[np.ndarray]:
    """Values for the rows in use, spread over all the rows of the input with `gap` between."""
    if used.all():
        return list(columns)
    spread = []
    for values in columns:
        spread.append(np.full(len(used), gap, object))
        spread[-1][used] = values
        spread[-1][np.flatnonzero(used)[~np.isfinite(values)]] = NUM
    return spread
