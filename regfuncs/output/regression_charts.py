"""The charts of a regression report."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri

from ..models.linear import LinearModel
from .charts import Chart, Series

LONGEST_NAME = 32  # In a title. The axis below has room for more.

Cells = Mapping[str, tuple[int, int]]


class Plots(NamedTuple):
    residual: bool
    line_fit: bool
    probability: bool
    influence: bool


class _Axis(NamedTuple):
    title: str
    values: np.ndarray
    cell: tuple[int, int] | None = None
    note: str = ""


def percentiles(count: int) -> np.ndarray:
    return 100 * (np.arange(count) + 0.5) / count


def regression_charts(model: LinearModel, plots: Plots, cells: Cells, *, live: bool = False) -> list[Chart]:
    """The charts of the whole model, then those of each predictor.

    `cells` says where the sheet shows values. In a `live` table they have a row for each row of the input.
    """
    response = model.design.response
    if model.weights is None:
        residuals = _Axis("Residuals", model.residuals, cells.get("Residual"))
    else:
        residuals = _Axis("Weighted residuals", model.weighted_residuals)
    fitted = _Axis(f"Predicted {response}", model.fitted, cells.get("Fitted"))

    def chart(title: str, x: _Axis, y: _Axis, *more: Series) -> Chart:
        if live and x.cell and y.cell:
            x, y = (_Axis(axis.title, model.design.by_input_row(axis.values), axis.cell) for axis in (x, y))
        elif live:  # Points with one fixed and one live coordinate would become wrong, not merely old.
            x, y = _Axis(x.title, x.values, note=x.note), _Axis(y.title, y.values)
        points = Series(y.title, x.values, y.values, x_cell=x.cell, y_cell=y.cell)
        return Chart(title, x.title, y.title, [points, *more], x.note)

    charts = []
    measures = model.influence
    if plots.residual:
        charts.append(chart("Residuals against Fitted Values", fitted, residuals))
    if plots.probability:
        ordered = np.sort(measures.standardized[np.isfinite(measures.standardized)])
        if len(ordered):
            quantiles = normal_scores(len(ordered))
            ends = quantiles[[0, -1]]
            x, y = _Axis("Normal quantile", quantiles), _Axis("Standardized residuals", ordered)
            charts.append(chart("Normal Q-Q Plot of Residuals", x, y, Series("Normal", ends, ends, "guide")))
        x = _Axis("Sample Percentile", percentiles(model.observations), cells.get("Percentile"))
        y = _Axis(response, np.sort(model.y), cells.get("Sorted"))
        charts.append(chart("Normal Probability Plot", x, y))
    if plots.influence and np.isfinite(measures.studentized).any():
        x = _Axis("Leverage", measures.leverage, cells.get("Leverage"))
        y = _Axis("Studentized residuals", measures.studentized, cells.get("Studentized Residual"))
        charts.append(chart("Influence Plot", x, y))

    actual = _Axis(response, model.y)
    for x in _predictors(model) if plots.residual or plots.line_fit else ():
        name = x.title if len(x.title) <= LONGEST_NAME else f"{x.title[: LONGEST_NAME - 1]}…"
        if plots.residual:
            charts.append(chart(f"{name} Residual Plot", x, residuals))
        if plots.line_fit:
            style: Literal["line", "points"] = "line" if model.x.shape[1] == 1 and not x.note else "points"
            cell = None if live else fitted.cell
            predicted = Series(fitted.title, x.values, fitted.values, style, y_cell=cell)
            charts.append(chart(f"{name} Line Fit Plot", x, actual, predicted))
    return charts


def normal_scores(count: int) -> np.ndarray:
    """Where ordered normal values are expected, as R's qqnorm has it."""
    offset = 3 / 8 if count <= 10 else 1 / 2
    return ndtri((np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset))


def _predictors(model: LinearModel) -> Iterator[_Axis]:
    """A column of categories gets one axis, on which they are numbered. Its interactions get none."""
    for term in model.design.coding.terms:
        first = term.factors[0]
        if all(factor.levels is None for factor in term.factors):
            yield _Axis(term.name, model.x[:, term.columns.start])
        elif len(term.factors) == 1 and first.levels and term.columns:
            dummies = model.x[:, term.columns.start : term.columns.stop]
            numbers = dummies @ np.arange(1.0, len(term.columns) + 1) + first.has_baseline
            key = ", ".join(f"{number} = {level}" for number, level in enumerate(first.levels, 1))
            yield _Axis(term.name, numbers, note=key)
