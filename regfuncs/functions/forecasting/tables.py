"""The rows of a forecast, and its scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...cells.values import NA
from ...design.time.timeline import Timeline
from ...models.forecasting.forecast import Forecast, Holdout, Path
from ...output.blocks import Amount, Day, Moment
from ...output.tables import Percent, Table


def period_marks(timeline: Timeline) -> dict[int, type]:
    """For a table whose first column is the period."""
    if not timeline.is_dated:
        return {}
    return {0: Moment if timeline.step.rstrip("s").endswith(("hour", "minute", "second")) else Day}


def add_periods(table: Table, forecast: Forecast, paths: Sequence[Path], *, actual: bool = True) -> Table:
    columns = dict(zip(["Period", "Actual", "Forecast", "Lower", "Upper"], np.hstack(paths), strict=True))
    if not actual:
        del columns["Actual"]
    marks = period_marks(forecast.timeline) | dict.fromkeys(range(1, len(columns)), Amount)
    return table.add_columns(list(columns), list(columns.values()), missing=None, marks=marks)


def score_rows(holdout: Holdout) -> list[Sequence[Any]]:
    rmse, mae, mape = zip(holdout.accuracy, *holdout.benchmarks.values(), strict=True)
    return [
        ["Error", "Model", *(name.title() for name in holdout.benchmarks)],
        ["RMSE", *map(Amount, rmse)],
        ["MAE", *map(Amount, mae)],
        ["MAPE", *(NA if np.isnan(share) else Percent(share) for share in mape)],
    ]
