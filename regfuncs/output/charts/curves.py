"""A fitted curve under its data, and its residuals."""

from dataclasses import replace

import numpy as np

from ...design.design import NewRows
from ...design.grid import ReferenceGrid
from ...models.curve import CurveModel
from ...stats.solver.data import Data
from ..tables import percent
from .axes import Axis, source_axis
from .chart import Chart, Series

CURVE_POINTS = 200
ZERO_GAP = 10  # On a log axis, 0 is drawn this many times below the least dose.


def curve_charts(model: CurveModel, confidence: float) -> list[Chart]:
    actual = Axis(model.design.response, model.y)
    missed = Axis("Residuals" if model.weights is None else "Weighted residuals", model.weighted_residuals)
    source, *others = ReferenceGrid(model.design).sources.values()
    if others:
        x = Axis(f"Predicted {actual.title}", model.fitted)
        return [
            x.chart("Actual against Predicted Values", actual.title, [x.series(actual)]),
            x.chart("Residuals against Fitted Values", missed.title, [x.series(missed)]),
        ]
    x, note = source_axis(source), ""
    is_log = _spans_decades(x.values)
    low, high = x.values[x.values > 0].min() if is_log else x.values.min(), x.values.max()
    places = (np.geomspace if is_log else np.linspace)(low, high, CURVE_POINTS)
    if is_log and not x.values.all():
        zero = 10 ** np.round(np.log10(low / ZERO_GAP))
        x, note = (
            x._replace(values=np.where(x.values, x.values, zero)),
            f"0 is drawn at {zero:g}",
        )
        places = np.geomspace(np.sqrt(low * zero), high, CURVE_POINTS)
    new = NewRows(Data(np.zeros(len(places)), places[:, None], False), np.ones(len(places), bool), ())
    fit, level = model.predict(new, confidence), percent(confidence)
    series = [Series(actual.title, x.values, actual.values), Series("Fit", places, fit.value, "curve")]
    series.append(Series.band(f"{level} confidence", places, fit.confidence_limits, colour=1))
    if model.weights is None and fit.prediction_limits:  # Otherwise they depend on the new row's weight.
        series.append(Series.band(f"{level} prediction", places, fit.prediction_limits, colour=5))
    x = x._replace(title=f"{x.title} (log scale)") if is_log else x
    charts = [
        x.chart("Fitted Curve", actual.title, series, note),
        x.chart("Residuals", missed.title, [x.series(missed)], note),
    ]
    return [replace(chart, x_is_log=is_log) for chart in charts]


def _spans_decades(x: np.ndarray) -> bool:
    """As dilutions do, most of which an even scale would crowd into its first fifth."""
    doses = np.unique(x[x > 0])
    return (
        x.min() >= 0 and len(doses) > 2 and doses[-1] >= 100 * doses[0] and np.median(doses) < doses[-1] / 5
    )
