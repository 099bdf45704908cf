"""Moving Average and Exponential Smoothing."""

from typing import Annotated

import numpy as np

from ...cells.grids import Range
from ...cells.samples import Samples, one_sample
from ...cells.totals import without_totals
from ...cells.values import NA
from ...errors import counted
from ...output.charts.chart import Chart, Series
from ...output.tables import Table
from ...stats.samples import smoothing
from ..arguments import must_be
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import ChartOutput, SeriesOptions
from .series import require_length, series_table

MOVING = Tool("Moving Average", "moving-average")
EXPONENTIAL = Tool("Exponential Smoothing", "exponential-smoothing")

TimeSeries = Annotated[Range, "Input range", "The series, oldest first: one column or row."]
Interval = Annotated[int, "Interval", "How many values each average covers. 3 if omitted."]
Damping = Annotated[
    float,
    "Damping factor",
    "The weight of the previous forecast, which is 1 minus the smoothing constant. 0.3 if omitted.",
    must_be("from 0 to 1", lambda v: 0 <= v <= 1),
]
StandardErrors = Annotated[bool, "Standard errors", "TRUE adds a second column, of standard errors."]


@worksheet_function("RF_MOVAVG", category=TOOLPAK, tools=[MOVING])
def moving_average(
    data: TimeSeries,
    interval: Interval = 3,
    standard_errors: StandardErrors = False,
    *,
    options: SeriesOptions,
    chart: ChartOutput = True,
) -> Table:
    """The average of each value and those just before it, one result per value.

    An average is #N/A until the interval has filled, and while it holds a gap. The standard error is the
    root mean square distance of the interval's values from their own averages.
    """
    frame = without_totals(options.frame(data))
    series = one_sample(frame)
    values = series.columns[0]
    require_length(values, interval, "interval")
    results = [smoothing.moving_average(values, interval)]
    if standard_errors:
        results.append(smoothing.moving_average_errors(values, results[0], interval))
    return _table(MOVING.title, series, results, frame.by_rows, chart, "An average that covers one is #N/A.")


@worksheet_function("RF_EXPSMOOTH", category=TOOLPAK, tools=[EXPONENTIAL])
def exponential_smoothing(
    data: TimeSeries,
    damping: Damping = 0.3,
    standard_errors: StandardErrors = False,
    *,
    options: SeriesOptions,
    chart: ChartOutput = True,
) -> Table:
    """The forecast of each value from those before it, with recent values weighing most.

    Each forecast is (1 - damping) times the previous value plus damping times the previous forecast. Over
    a gap it stays as it was. The standard error is the root mean square of the three previous errors.
    """
    frame = without_totals(options.frame(data))
    series = one_sample(frame)
    results = [smoothing.exponential_forecasts(series.columns[0], damping)]
    if standard_errors:
        results.append(smoothing.forecast_errors(series.columns[0], results[0]))
    gap_rule = "The forecast is carried over each."
    return _table(EXPONENTIAL.title, series, results, frame.by_rows, chart, gap_rule)


def _table(
    title: str, series: Samples, results: list[np.ndarray], by_rows: bool, chart: bool, gap_rule: str
) -> Table:
    values = series.columns[0]
    table = series_table(title, results, by_rows, missing=NA)
    if chart:
        points = np.arange(1.0, len(values) + 1)
        # Joined by a line, a long series would hide its forecast.
        actual = Series("Actual", points, values, "line" if len(values) <= 100 else "points")
        forecast = Series("Forecast", points, results[0], "line", y_cell=None if by_rows else (0, 0))
        table.charts.append(Chart(title, "Data Point", "Value", [actual, forecast]))
    gaps = int(np.isnan(values).sum())
    notes = [f"The series has {counted(gaps, 'blank or missing cell')}. {gap_rule}"] if gaps else []
    return table.add_notes(series.notes + notes)
