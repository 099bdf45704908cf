"""Predictions for new rows."""

from typing import Annotated

from ...cells.grids import Range
from ...cells.values import NA
from ...models.model import Model
from ...output.tables import Table, percent
from ..arguments import SETTING
from ..catalogue import REGRESSION, Tool, worksheet_function
from ..options import LimitOptions, Predictors, Response
from .residuals import aligned

NewRows = Annotated[
    Range, "New X range", "The rows to predict for: columns as in x, or in any order under labels.", SETTING
]


@worksheet_function("REGPREDICT", category=REGRESSION, tools=[Tool("Predict from a Regression", "predict")])
def predict(y: Response, x: Predictors, new_x: NewRows, options: LimitOptions) -> Table:
    """For each new row: the prediction, its standard error, confidence and prediction limits, and whether it is an
    extrapolation.

    The confidence limits are for the mean of such rows, and the prediction limits for a single one (of weight 1).
    A row is an extrapolation if a predictor is outside its fitted range, or if the combination of predictors is
    further from the centre of the data than any fitted row.
    """
    return prediction_table(options.model(y, x), new_x, options.confidence)


def prediction_table(model: Model, new_x: Range, confidence: float) -> Table:
    new, level = model.design.read_new(new_x), percent(confidence)
    result = model.predict(new, confidence)
    columns = {"Prediction": result.value, "Standard Error": result.stderr}
    for kind, limits in (("Confidence", result.confidence_limits), ("Prediction", result.prediction_limits)):
        if limits:
            columns[f"Lower {level} {kind}"], columns[f"Upper {level} {kind}"] = limits
    columns["Extrapolation"] = result.extrapolated
    scale = [f"The predictions are of {model.design.response}."] if model.design.spec.response.steps else []
    table = Table("Predictions").add_columns(list(columns), aligned(new.used, columns.values(), NA))
    return table.add_notes([*model.notes, *new.notes, *scale, *result.notes])
