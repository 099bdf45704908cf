"""Predictions for new rows."""

from typing import Annotated

import numpy as np

from ...cells.grids import Range
from ...cells.values import NA
from ...models.curve import CurveModel
from ...models.model import Model
from ...output.tables import Table, percent
from ..arguments import OR_LABEL, SETTING
from ..catalogue import REGRESSION, Tool, worksheet_function
from ..options import LimitOptions, Predictors, Response
from .residuals import aligned

NewRows = Annotated[
    Range, "New X range", "The rows to predict for: columns as in x, or in any order under labels.", SETTING
]
NewWeights = Annotated[
    Range | None,
    "New rows' weights",
    "For prediction limits: one weight for all the new rows, one for each, or the label of a column of new_x.",
    OR_LABEL,
    SETTING,
]


@worksheet_function("REGPREDICT", category=REGRESSION, tools=[Tool("Predict from a Regression", "predict")])
def predict(
    y: Response, x: Predictors, new_x: NewRows, options: LimitOptions, new_weights: NewWeights = None
) -> Table:
    """For each new row: the prediction, its standard error, confidence and prediction limits, and whether it is an
    extrapolation.

    The confidence limits are for the mean of such rows, and the prediction limits for a single one. After a
    weighted fit those need each new row's weight, from `new_weights` or from new_x under the weights' label.
    A row is an extrapolation if a predictor is outside its fitted range, or if the combination of predictors is
    further from the centre of the data than any fitted row.
    """
    return prediction_table(options.model(y, x), new_x, options.confidence, new_weights)


def prediction_table(
    model: Model | CurveModel, new_x: Range, confidence: float, new_weights: Range | None = None
) -> Table:
    new, level = model.design.read_new(new_x, new_weights), percent(confidence)
    result = model.predict(new, confidence)
    header = ["Prediction", "Standard Error", f"Lower {level} Confidence", f"Upper {level} Confidence"]
    columns = aligned(new.used, [result.value, result.stderr, *result.confidence_limits], NA)
    if limits := result.prediction_limits:
        known = np.full(len(result.value), True) if new.weights is None else ~np.isnan(new.weights)
        rows = new.used.copy()
        rows[new.used] = known
        header += [f"Lower {level} Prediction", f"Upper {level} Prediction"]
        columns += aligned(rows, (limit[known] for limit in limits), NA)
    columns += aligned(new.used, [result.extrapolated], NA)
    scale = (
        [] if model.design.spec.response.is_plain else [f"The predictions are of {model.design.response}."]
    )
    table = Table("Predictions").add_columns([*header, "Extrapolation"], columns)
    return table.add_notes([*model.notes, *new.notes, *scale])
