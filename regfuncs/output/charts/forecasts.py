"""A forecast beside its history."""

import numpy as np

from ...models.forecasting.forecast import Forecast, Path
from ..tables import percent
from ..text import label
from .chart import Chart, Series, Style

ACTUAL, FORECAST, TEST, FIT = 0, 1, 2, 5  # Places in the palette.
FEWEST_RECENT = 12


def forecast_charts(forecast: Forecast) -> list[Chart]:
    """The whole history with the fit and, if there is a test or a long history, the last part closer up."""
    timeline, (times, actual, fitted) = forecast.timeline, forecast.history

    def chart(title: str, series: list[Series]) -> Chart:
        return Chart(title, timeline.name or "Period", forecast.name, series, x_is_dated=timeline.is_dated)

    *earlier, last = forecast.paths
    history = [
        Series("Actual", times, actual, colour=ACTUAL),
        Series("Fit", times, fitted, "curve", colour=FIT),
    ]
    ahead = [_line(forecast, last, "curve"), _band(forecast, last)]
    charts = [chart(f"{label(forecast.name, 40)}: history and forecast", history + ahead)]
    tested = len(forecast.holdout.path.times) if forecast.holdout else 0
    recent = tested + max(len(last.times), timeline.season, FEWEST_RECENT)
    if earlier or len(times) > 2 * recent:
        latest = Series("Actual", times[-recent:], actual[-recent:], "line", colour=ACTUAL)
        lines = [_line(forecast, path, "line") for path in forecast.paths]
        charts.append(chart("The latest periods, closer up", [latest, *lines, _band(forecast, last)]))
    return charts


def _line(forecast: Forecast, path: Path, style: Style) -> Series:
    name, colour = ("Forecast", FORECAST) if path is forecast.future else ("Test forecast", TEST)
    return Series(name, path.times, path.value, style if len(path.times) > 1 else "points", colour=colour)


def _band(forecast: Forecast, path: Path) -> Series:
    name, colour = f"{percent(forecast.confidence)} limits", FORECAST if path is forecast.future else TEST
    if len(path.times) == 1:
        return Series(name, path.times.repeat(2), np.append(path.lower, path.upper), "band", colour=colour)
    return Series.band(name, path.times, (path.lower, path.upper), colour)
