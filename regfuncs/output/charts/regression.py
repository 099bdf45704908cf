"""The charts of a regression report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from ...design.grid import ReferenceGrid, Source
from ...models.linear import LinearModel
from ..text import distinct_labels
from .axes import BESIDE, LONGEST_NAME, Axis, source_axis
from .chart import Chart, Series
from .effects import fitted_curve

RESIDUALS_TITLE = "Residuals against Fitted Values"

Cells = Mapping[str, tuple[int, int]]


class Plots(NamedTuple):
    residual: bool
    line_fit: bool
    probability: bool
    influence: bool


def percentiles(count: int) -> np.ndarray:
    return 100 * (np.arange(count) + 0.5) / count


def regression_charts(
    model: LinearModel, confidence: float, plots: Plots, cells: Cells, *, live: bool = False
) -> list[Chart]:
    """The charts of the whole model, then those of each predictor.

    `cells` says where the sheet shows values. In a `live` table they have a row for each row of the input.
    """
    response = model.design.response
    fitted, residuals = _fitted_and_residuals(model, cells)

    def chart(title: str, x: Axis, y: Axis, *more: Series) -> Chart:
        if live and x.cell and y.cell:
            x, y = (axis._replace(values=model.design.by_input_row(axis.values)) for axis in (x, y))
        elif live:  # Points with one fixed and one live coordinate would become wrong, not merely old.
            x, y = x._replace(cell=None), y._replace(cell=None)
        return x.chart(title, y.title, [x.series(y), *more])

    charts = []
    measures = model.influence
    if plots.residual:
        charts.append(chart(RESIDUALS_TITLE, fitted, residuals))
    if plots.probability:
        ordered = np.sort(measures.standardized[np.isfinite(measures.standardized)])
        if len(ordered):
            quantiles = normal_scores(len(ordered))
            ends = quantiles[[0, -1]]
            x, y = Axis("Normal quantile", quantiles), Axis("Standardized residuals", ordered)
            charts.append(chart("Normal Q-Q Plot of Residuals", x, y, Series("Normal", ends, ends, "guide")))
        x = Axis("Sample Percentile", percentiles(model.observations), cells.get("Percentile"))
        y = Axis(response, np.sort(model.y), cells.get("Sorted"))
        charts.append(chart("Normal Probability Plot", x, y))
    if plots.influence and np.isfinite(measures.studentized).any():
        x = Axis("Leverage", measures.leverage, cells.get("Leverage"))
        y = Axis("Studentized residuals", measures.studentized, cells.get("Studentized Residual"))
        # Such a row has no studentized residual, and yet has the most influence of all.
        decisive = [Series("Decides its own fit", np.ones(1), np.zeros(1))]
        charts.append(chart("Influence Plot", x, y, *decisive * bool((measures.leverage >= 1).any())))

    sources = list(ReferenceGrid(model.design).sources.values()) if plots.residual or plots.line_fit else []
    axes = list(_predictor_axes(model, sources))
    names = distinct_labels([x.title for x in axes], LONGEST_NAME)
    for source, x, name in zip(sources, axes, names, strict=True):
        if plots.residual:
            charts.append(chart(f"{name} Residual Plot", x, residuals))
        if plots.line_fit:
            curve = fitted_curve(model, source, confidence) if len(sources) == 1 else None
            beside = x._replace(values=x.values + BESIDE) if x.names else x
            predicted = beside.series(fitted._replace(cell=None) if live else fitted)
            charts.append(curve or chart(f"{name} Line Fit Plot", x, Axis(response, model.y), predicted))
    return charts


def overview_charts(model: LinearModel, confidence: float, effects: Sequence[Chart]) -> list[Chart]:
    """What the model says, and what it misses: over time if it has a date, or else along the fit."""
    sources = list(ReferenceGrid(model.design).sources.values())
    curve = fitted_curve(model, sources[0], confidence) if len(sources) == 1 else None
    fitted, residuals = _fitted_and_residuals(model, {})
    dated = (source_axis(source) for source in sources if source.levels is None)
    x = next((axis for axis in dated if axis.is_dated), fitted)
    missed = x.chart(
        RESIDUALS_TITLE if x is fitted else "Residuals over Time", residuals.title, [x.series(residuals)]
    )
    actual = Axis(model.design.response, model.y)
    fallback = fitted.chart("Actual against Predicted Values", actual.title, [fitted.series(actual)])
    return [curve or next(iter(effects), fallback), missed]


def normal_scores(count: int) -> np.ndarray:
    """Where ordered normal values are expected, as R's qqnorm has it."""
    offset = 3 / 8 if count <= 10 else 1 / 2
    return ndtri((np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset))


def _fitted_and_residuals(model: LinearModel, cells: Cells) -> tuple[Axis, Axis]:
    fitted = Axis(f"Predicted {model.design.response}", model.fitted, cells.get("Fitted"))
    if model.weights is None:
        return fitted, Axis("Residuals", model.residuals, cells.get("Residual"))
    return fitted, Axis("Weighted residuals", model.weighted_residuals)


def _predictor_axes(model: LinearModel, sources: Sequence[Source]) -> Iterator[Axis]:
    """One for each column, and none for its powers or products. Among others, a lone x^2 keeps its scale."""
    forms = Counter(variable.column for variable in model.design.spec.variables)
    for source in sources:
        variable = source.variable
        is_transformed = variable.steps and source.levels is None and not variable.powers
        if is_transformed and forms[variable.column] == 1 < len(sources):
            yield Axis(variable.name, model.design.rows.numbers(variable).high)
        else:
            yield source_axis(source)
