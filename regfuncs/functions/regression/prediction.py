"""Predictions for new rows."""

from typing import Annotated

import numpy as np

from ...cells.columns import Column
from ...cells.grids import Range
from ...cells.values import NA
from ...design.time.time_columns import holds_dates, unit_of
from ...errors import quote
from ...models.curve import CurveModel
from ...models.generalized.model import GeneralizedModel
from ...models.model import Model
from ...models.units import median_note, own_units
from ...output.blocks import Day
from ...output.tables import Table, percent
from ..arguments import OR_LABEL, SETTING
from ..catalogue import REGRESSION, Tool, report_tool, worksheet_function
from ..options import FamilyLimitOptions, Predictors, Response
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
Live = Annotated[bool, "Live formulas", "TRUE gives the REGPREDICT formula, which does not list the inputs."]


@worksheet_function("REGPREDICT", category=REGRESSION)
def predict(
    y: Response, x: Predictors, new_x: NewRows, options: FamilyLimitOptions, new_weights: NewWeights = None
) -> Table:
    """For each new row: the prediction, its standard error, confidence and prediction limits, and whether it is an
    extrapolation.

    The confidence limits are for the mean of such rows, and the prediction limits for a single one. After a
    weighted fit those need each new row's weight, from `new_weights` or from new_x under the weights' label.
    A row is an extrapolation if a predictor is outside its fitted range, or if the combination of predictors is
    further from the centre of the data than any fitted row. For a response such as log(y), further columns give the
    prediction and its limits in y's own units.
    """
    return prediction_table(options.any_model(y, x), new_x, options.confidence, new_weights)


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
    header.append("Extrapolation")
    response, notes = model.design.spec.response, [*model.notes, *new.notes]
    if response.steps and limits and (units := own_units(model.design)):
        names = [f"Predicted {units.name}", *(f"{name} of {units.name}" for name in header[2:6])]
        means, singles = (
            np.sort(units.undo(np.array(pair)), axis=0) for pair in (result.confidence_limits, limits)
        )
        columns += aligned(new.used, [units.undo(result.value), *means], NA) + aligned(
            rows, singles[:, known], NA
        )
        header += names
        notes.append(
            f"The first columns are of {response.name}, and the last five in the units of {units.name}."
        )
        notes += median_note(model.design, quote(names[0], 50))
    elif isinstance(model, GeneralizedModel) and model.is_logistic:
        notes.append(f"Each prediction is the probability of {model.subject}.")
    elif not response.is_plain:
        notes.append(f"The predictions are of {response.name}.")
    table = Table("Predictions").add_columns(header, columns).add_notes(notes)
    table.result = new
    return table


@report_tool(Tool("Predict from a Regression", "predict"), category=REGRESSION)
def prediction_report(
    y: Response,
    x: Predictors,
    new_x: NewRows,
    options: FamilyLimitOptions,
    new_weights: NewWeights = None,
    live: Live = False,
) -> list[Table]:
    """Predicts for new rows, with limits, and lists each row's inputs beside its prediction."""
    table = predict(y, x, new_x, options, new_weights)
    if live:
        table.function = "REGPREDICT"
        return [table]
    inputs = table.result.inputs
    header = [column.name or f"X Variable {j}" for j, column in enumerate(inputs, 1)]
    columns = [
        list(map(column.text, range(len(column.values)))) if column.levels else column.values
        for column in inputs
    ]
    marks: dict[int, type] = {j: Day for j, column in enumerate(inputs) if _is_dated(column)}
    table.add_columns(header, columns, missing=None, marks=marks, row=0, column=table.width)
    table.blocks.sort(key=lambda block: block.row)  # A terminal shows them in this order.
    return [table]


def _is_dated(column: Column) -> bool:
    """A dialog receives dates as plain numbers."""
    return column.is_dated or (
        unit_of(column) in ("date", "quarter", "month", "week") and holds_dates(column)
    )
