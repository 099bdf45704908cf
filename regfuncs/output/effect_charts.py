"""Charts of what a model says: its fitted curve, its interactions and the sizes of its effects."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any

import numpy as np

from ..design.encoding import CodedTerm
from ..design.grid import Source
from ..models.associations import associations
from ..models.linear import LinearModel
from ..models.means import Means, estimated_means
from ..models.model import Model
from .chart_axes import BESIDE, Axis, source_axis
from .charts import Chart, Series
from .tables import percent
from .text import label
from .wording import estimate

MOST_EFFECT_CHARTS = 6
MOST_LINES, MOST_BANDS = 6, 3
MOST_BARS = 12
CURVE_POINTS = 41
SIDE_STEP = 0.05  # Between the lines at one category, so that their error bars do not hide each other.


def fitted_curve(model: LinearModel, source: Source, confidence: float) -> Chart | None:
    """The data of a model with one predictor, under the fit and its limits."""
    x, response, level = source_axis(source), model.design.response, percent(confidence)
    places = _places(x)
    means = _means(model, source, x, places, {}, confidence)
    if np.isfinite(means.value).sum() < 2:
        return None
    series, limits = [x.series(Axis(response, model.y))], (means.lower, means.upper)
    if x.names:
        places = places + BESIDE
        series += [
            Series(f"Mean, with {level} limits", places, means.value),
            Series.error_bars(places, limits, 1),
        ]
    else:
        series.append(Series("Fit", places, means.value, "curve"))
        if np.isfinite(means.lower).any():
            series.append(Series.band(f"{level} confidence", places, limits, colour=1))
            if model.weights is None:  # Otherwise they depend on the new row's weight.
                spread = np.hypot(means.stderr, model.anova.sigma)
                limits = model.limits_about(means.value, spread, confidence)
                series.append(Series.band(f"{level} prediction", places, limits, colour=5))
    return x.chart(f"{x.short_title} Line Fit Plot", response, series)


def effect_charts(model: Model, confidence: float) -> list[Chart]:
    """For several predictors: the interactions, clearest first, the sizes of plain effects, and polynomials."""
    found = [one for one in associations(model) if not one.containing]
    if not found or len(found[0].grid.sources) < 2:
        return []
    interactions = sorted((one for one in found if len(one.sources) > 1), key=lambda one: one.test.p_value)
    alone = [one for one in found if len(one.sources) == 1]
    curved = [one for one in alone if len(one.terms) > 1 or len(one.terms[0].factors) > 1]
    plain = [one.terms[0] for one in alone if one not in curved]
    has_others = len(found) > 1
    charts = [
        *(
            _means_chart(model, one.sources, confidence, has_others)
            for one in interactions[:MOST_EFFECT_CHARTS]
        ),
        _coefficient_chart(model, plain, confidence, has_others=len(plain) < len(found)),
        *(_means_chart(model, one.sources, confidence, has_others) for one in curved[:MOST_EFFECT_CHARTS]),
    ]
    return [chart for chart in charts if chart]


def _means_chart(model: Model, shown: Sequence[Source], confidence: float, has_others: bool) -> Chart | None:
    """The mean along one predictor, with a line for each setting of those that it interacts with."""
    *traces, along = sorted(shown, key=_need_of_an_axis)
    x, settings = source_axis(along), [_settings(trace) for trace in traces]
    count = prod(map(len, settings))
    lines, series = min(count, MOST_LINES), []
    for number, choice in enumerate(islice(product(*(one.items() for one in settings)), lines)):
        name = ", ".join(name for name, _ in choice) or "Fit"
        at = {trace.variable.column: value for trace, (_, value) in zip(traces, choice, strict=True)}
        places = _places(x._replace(values=x.values[_rows_at(traces, at, len(x.values))]))
        means = _means(model, along, x, places, at, confidence)
        limits = (means.lower, means.upper)
        if not np.isfinite(means.value).any():
            continue
        if x.names:
            places = places + SIDE_STEP * (number - (lines - 1) / 2)
            series.append(Series(name, places, means.value, "line", colour=number))
            series.append(Series.error_bars(places, limits, number))
        else:
            series.append(Series(name, places, means.value, "curve", colour=number))
            if lines <= MOST_BANDS:
                series.append(Series.band("", places, limits, colour=number))
    notes = [
        f"With {percent(confidence)} confidence limits" * bool(x.names or lines <= MOST_BANDS),
        "Other predictors at their average" * has_others,
        f"The first {lines} of {count:,} lines" * (lines < count),
    ]
    names = " and ".join(label(one.name, 24) for one in (along, *traces))
    title = f"Interaction of {names}" if traces else f"Fitted Curve in {names}"
    chart = x.chart(title, f"Predicted {model.design.response}", series, "\n".join(notes))
    return chart if series else None


def _need_of_an_axis(source: Source) -> tuple[bool, int]:
    """A measurement comes before categories, and many values before few."""
    count = len(np.unique(source.values))
    return source.levels is None and count > 2, count


def _settings(source: Source) -> dict[str, Any]:
    """The values at which REGEFFECTS holds it, by their names in the legend."""
    values = source_axis(source).names or source.usual_values
    return {f"{label(source.name, 14)} = {source.spelled(value, 3)}": value for value in values}


def _rows_at(traces: Sequence[Source], at: Mapping[int, Any], count: int) -> np.ndarray:
    """The rows in a line's categories. It is drawn only as far as they reach."""
    rows = np.ones(count, bool)
    for trace in traces:
        if trace.levels:
            rows &= trace.values == trace.levels.index(at[trace.variable.column])
    return rows


def _places(x: Axis) -> np.ndarray:
    """Where to estimate a curve: evenly, and more closely where the rows are."""
    if x.names or not len(x.values):
        return np.arange(1.0, len(x.names) + 1)
    even = np.linspace(x.values.min(), x.values.max(), CURVE_POINTS)
    return np.union1d(even, np.quantile(x.values, np.linspace(0, 1, CURVE_POINTS // 2)))


def _means(
    model: Model, along: Source, x: Axis, places: np.ndarray, at: Mapping[int, Any], confidence: float
) -> Means:
    if not len(places):
        return Means(places, places, places, places)
    points = {column: [value] * len(places) for column, value in at.items()}
    return estimated_means(model, points | {along.variable.column: x.names or places}, confidence)


def _coefficient_chart(
    model: Model, terms: Sequence[CodedTerm], confidence: float, has_others: bool
) -> Chart | None:
    """Each coefficient times a stated step, so that all are in the units of y and can be compared.

    A power or a product cannot change while its parts are held, so `terms` has none.
    """
    names, steps = {}, np.ones(len(model.coef))
    for term in terms:
        factor, places = term.factors[0], [j + model.has_intercept for j in term.columns]
        name = label(factor.variable.name, 20)
        if factor.levels is None:
            values = model.x[:, term.columns.start]
            is_dummy = np.isin(values[:100], (0, 1)).all() and np.isin(values, (0, 1)).all()
            steps[places] = step = 1.0 if is_dummy else values.std(ddof=1)
            names[places[0]] = f"{name}: 1 vs 0" if is_dummy else f"{name} up by {estimate(step)}"
        elif factor.has_baseline:
            baseline, *others = (label(level, 12) for level in factor.levels)
            names |= {j: f"{name}: {level} vs {baseline}" for j, level in zip(places, others, strict=True)}
    changes = model.coef * steps
    lower, upper = (limit * steps for limit in model.limits(confidence))
    # Not by size, or the wild estimates of rare categories would crowd out the real effects.
    kept = sorted(
        (j for j in names if not (model.dropped[j] or model.understated[j])), key=lambda j: model.p_values[j]
    )
    shown = sorted(kept[:MOST_BARS], key=lambda j: -abs(changes[j]))
    if len(shown) < 2:
        return None
    notes = [
        "Each number goes up by its standard deviation" * bool((steps[shown] != 1).any()),
        f"The {len(shown)} of {len(kept):,} with the smallest p-values" * (len(shown) < len(kept)),
        "Without predictors in interactions or polynomials" * has_others,
    ]
    limits, change = (lower[shown], upper[shown]), f"Change in predicted {model.design.response}"
    bars = Series("Change", [names[j] for j in shown], changes[shown], "columns", limits=limits)
    return Chart(f"Coefficients, with {percent(confidence)} Limits", "", change, [bars], "\n".join(notes))
