"""REGFORECAST, and the Forecast tool's page."""

from dataclasses import dataclass
from typing import Annotated

from ... import limits
from ...cells.grids import Range
from ...models.forecasting.forecast import Forecast
from ...output.charts.forecasts import forecast_charts
from ...output.tables import Table
from ...output.text import label
from ...output.words import forecasts as prose
from ..arguments import BY_NAME, POSITIVE, Confidence, whole
from ..catalogue import REGRESSION, Tool, report_tool, worksheet_function
from ..options import FitOptions
from .tables import add_periods, score_rows

MOST_ROWS_ON_THE_PAGE = 24

Values = Annotated[
    Range,
    "Input Y range",
    'The values to forecast, or model text such as "log(Sales) ~ trend() + month(Date)".',
]
Dates = Annotated[
    Range, "Input X range", "The dates, and any other predictors; with model text, the table with its labels."
]
Horizon = Annotated[
    int | None,
    "Periods to forecast",
    "How many periods to forecast after the last y. If omitted, the last rows, whose y is blank.",
    whole(most=limits.HORIZON),
]
HeldOut = Annotated[
    int | None,
    "Last periods to test on",
    "Tests the model: fits it without this many of the last values of y, and scores its forecasts of them.",
    BY_NAME,
]
FutureWeight = Annotated[
    float | None,
    "Weight of a new period",
    "After a weighted fit, the weight of each period to forecast that has none of its own.",
    POSITIVE,
    BY_NAME,
]
Live = Annotated[bool, "Live formulas", "TRUE gives the REGFORECAST formula in place of the report."]


@dataclass(frozen=True)
class ForecastOptions(FitOptions):
    confidence: Confidence = 0.95
    holdout: HeldOut = None
    new_weights: FutureWeight = None

    def forecast(self, y: Range, x: Range, horizon: int | None) -> Forecast:
        source = self.source({"y": y, "x": x})
        return Forecast(source, horizon, self.holdout, self.confidence, self.new_weights)


@worksheet_function("REGFORECAST", category=REGRESSION)
def forecast_formula(y: Values, x: Dates, horizon: Horizon = None, *, options: ForecastOptions) -> Table:
    """Forecasts the next periods of a time series, with limits, in y's own units.

    Given y and its dates, it chooses a model of trend and season, and states it as model text. Lags of y are fed
    forward. Other predictors need their future values, in last rows whose y is blank. With "holdout=12" the last
    12 values are forecast too, without their help, and scored beside the naive forecast. Periods that are dates
    are returned as Excel's numbers, so format them as dates.
    """
    return forecast_table(options.forecast(y, x, horizon))


def forecast_table(forecast: Forecast) -> Table:
    table, holdout = add_periods(Table("Forecast"), forecast, forecast.paths), forecast.holdout
    if holdout:
        table.add(score_rows(holdout), gap=1)
    verdict = prose.verdict(forecast, holdout) if holdout else []
    warnings = [f"Warning: {warning}" for warning in prose.warnings(forecast)]
    return table.add_notes([*verdict, *warnings, *prose.method(forecast), *forecast.notes])


@report_tool(Tool("Forecast", "forecast"), category=REGRESSION)
def forecast_report(
    y: Values, x: Dates, horizon: Horizon = None, *, options: ForecastOptions, live: Live = False
) -> list[Table]:
    """Forecasts a time series, on one page with a chart of its history, the fit, and the forecast with its limits.

    Given y and its dates, it chooses a model of trend and season, and states it as model text.
    """
    forecast = options.forecast(y, x, horizon)
    if live:
        table = forecast_table(forecast)
        table.function, table.charts = "REGFORECAST", forecast_charts(forecast)
        return [table]
    page = Table(
        "Forecast", charts=forecast_charts(forecast), is_overview=True, wide_charts=True, result=forecast
    )
    page.add_text(f"Forecast of {label(forecast.name, 45)}", "title")
    tables, future = [page], forecast.future
    is_long = future is not None and len(future.times) > MOST_ROWS_ON_THE_PAGE
    if future:
        page.add_text(prose.finding(forecast, future), "paragraph")
    for warning in prose.warnings(forecast):
        page.add_text(warning, "warning")
    if future:
        cut = f": the first {MOST_ROWS_ON_THE_PAGE} of {len(future.times):,}" * is_long
        page.add_text(f"Forecasts{cut}", "heading", gap=1)
        add_periods(page, forecast, [future.take(slice(MOST_ROWS_ON_THE_PAGE))], actual=False)
    if holdout := forecast.holdout:
        page.add_text("Test on the last periods", "heading", gap=1)
        page.add_text(
            " ".join(prose.verdict(forecast, holdout)), "paragraph" if holdout.is_better else "warning"
        )
        page.add(score_rows(holdout))
    page.add_text("Method", "heading", gap=1)
    model, *method = prose.method(forecast)
    page.add_text(model, "paragraph")
    notes = [*method, *forecast.notes]
    if holdout or is_long:
        tables.append(add_periods(Table("All periods"), forecast, forecast.paths))
        notes.append('The table "All periods" lists every period that was forecast or tested.')
    page.add_notes(notes, gap=0)
    return tables
