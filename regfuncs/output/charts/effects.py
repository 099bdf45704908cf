"""Charts of what a model says: its fitted curve, its interactions and the sizes of its effects."""

from collections.abc import Mapping, Sequence
from itertools import islice, product
from math import prod
from typing import Any

import numpy as np

from ...design.grid import Source
from ...models.linear import LinearModel
from ...models.model import Model
from ...models.terms.associations import Association, associations
from ...models.terms.means import Means, estimated_means
from ..tables import percent
from ..text import distinct_labels, label
from ..words.wording import estimate, p_value
from .axes import BESIDE, LONGEST_NAME, Axis, columns_in_order, source_axis
from .chart import Chart, Series

MOST_EFFECT_CHARTS = 6
MOST_LINES, MOST_BANDS = 6, 3
MOST_BARS = 12
LONGEST_BAR_NAME = 46
CURVE_POINTS = 41
SIDE_STEP = 0.05  # Between the lines at one category, so that their error bars do not hide each other.


def fitted_curve(model: LinearModel, source: Source, confidence: float) -> Chart | None:
    """The data of a model with one predictor, under the fit and its limits."""
    x, response, level = source_axis(source), model.design.response, percent(confidence)
    places, means = _means(model, source, x, slice(None), {}, confidence)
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
    return x.chart(f"{label(x.title, LONGEST_NAME)} Line Fit Plot", response, series)


def effect_charts(model: Model, confidence: float) -> list[Chart]:
    """For several predictors: interactions, the sizes of plain effects, and polynomials. What is clear comes first."""
    found = sorted(associations(model), key=lambda one: np.nan_to_num(one.test.p_value, nan=2))
    if not found or len(found[0].grid.sources) < 2:
        return []
    clear = {one for one in found if one.test.p_value < 1 - confidence}
    # As in the finding, an interaction speaks for itself where no wider one is clear.
    told = (one for one in found if not one.containing or (one in clear and clear.isdisjoint(one.containing)))
    interactions = [one for one in told if len(one.sources) > 1 and not one.is_tied][:MOST_EFFECT_CHARTS]
    alone = [one for one in found if len(one.sources) == 1 and not (one.containing or one.is_tied)]
    curved = [
        one
        for one in alone
        if len(one.terms) > 1 or len(one.terms[0].factors) > 1 or one.sources[0].variable.powers
    ]
    plain = [one for one in alone if one not in curved]

    def means(shown: Sequence[Association], is_clear: bool) -> list[Chart | None]:
        return [means_chart(one, confidence) for one in shown if (one in clear) == is_clear]

    bars = [_coefficient_chart(model, plain, confidence, has_others=len(plain) < len(found))]
    curves = means(curved[:MOST_EFFECT_CHARTS], True)
    charts = [
        *means(interactions, True),
        *(curves + bars if clear.isdisjoint(plain) else bars + curves),
        *means(curved[:MOST_EFFECT_CHARTS], False),
        *means(interactions, False),
    ]
    return [chart for chart in charts if chart]


def means_chart(association: Association, confidence: float) -> Chart | None:
    """The mean along one predictor, with a line for each setting of those that it interacts with."""
    model, shown, p = association.model, association.sources, association.test.p_value
    *traces, along = sorted(shown, key=_need_of_an_axis)
    x, settings = source_axis(along) if traces else lone_axis(along), [_settings(trace) for trace in traces]
    count = prod(map(len, settings))
    lines, series = min(count, MOST_LINES), []
    for number, choice in enumerate(islice(product(*(one.items() for one in settings)), lines)):
        name = ", ".join(name for name, _ in choice) or "Fit"
        at = {trace.variable.column: value for trace, (_, value) in zip(traces, choice, strict=True)}
        places, means = _means(model, along, x, _rows_at(traces, at, len(x.values)), at, confidence)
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
        "Other predictors at their average" * (len(association.grid.sources) > len(shown)),
        f"No clear sign of an interaction, {p_value(p, 1 - confidence)}"
        if association.is_interaction and p >= 1 - confidence
        else "",
        f"The first {lines} of {count:,} lines" * (lines < count),
    ]
    names = " and ".join(distinct_labels([one.name for one in (along, *traces)], 24))
    title = (
        f"Interaction of {names}" if traces else f"Fitted {'Values by' if x.names else 'Curve in'} {names}"
    )
    chart = x.chart(title, model.mean_name, series, "\n".join(notes))
    return chart if series else None


def lone_axis(source: Source) -> Axis:
    """A column of 0 and 1 has nothing between them to draw."""
    x = source_axis(source)
    is_dummy = source.levels is None and list(source.usual_values) == [0, 1]
    return x._replace(values=x.values + 1, names=("0", "1")) if is_dummy else x


def _need_of_an_axis(source: Source) -> tuple[bool, int]:
    """A measurement comes before categories, and many values before few."""
    count = len(np.unique(source.values))
    return source.levels is None and count > 2, count


def _settings(source: Source) -> dict[str, Any]:
    """The values at which REGEFFECTS holds it, by their names in the legend."""
    values = source_axis(source).names or source.usual_values
    names = distinct_labels([source.spelled(value, 3) for value in values], 24)
    return {f"{label(source.name, 14)} = {name}": value for name, value in zip(names, values, strict=True)}


def _rows_at(traces: Sequence[Source], at: Mapping[int, Any], count: int) -> np.ndarray:
    """The rows in a line's categories. It is drawn only as far as they reach."""
    rows = np.ones(count, bool)
    for trace in traces:
        if trace.levels:
            rows &= trace.values == trace.levels.index(at[trace.variable.column])
    return rows


def _means(
    model: Model, along: Source, x: Axis, rows: np.ndarray | slice, at: Mapping[int, Any], confidence: float
) -> tuple[np.ndarray, Means]:
    """Places on the axis and the means there. A curve spans `rows`: evenly, and more closely where they are."""
    drawn = x.values[rows]
    if x.names:
        places = np.arange(1.0, len(x.names) + 1)
    elif not len(drawn):
        return drawn, Means(drawn, drawn, drawn, drawn)
    else:
        even = np.linspace(drawn.min(), drawn.max(), CURVE_POINTS)
        places = np.union1d(even, np.quantile(drawn, np.linspace(0, 1, CURVE_POINTS // 2)))
    points = {column: [value] * len(places) for column, value in at.items()}
    return places, estimated_means(
        model, points | {along.variable.column: x.names or along.unscaled(places)}, confidence
    )


def _coefficient_chart(
    model: Model, plain: Sequence[Association], confidence: float, has_others: bool
) -> Chart | None:
    """Each coefficient times a stated step, so that all are in the units of y and can be compared.

    A power or a product cannot change while its parts are held, so `plain` has none.
    """
    first = model.has_intercept
    owners = {
        first + j: one
        for one in plain
        if one.terms[0].factors[0].levels is None or one.terms[0].factors[0].has_baseline
        for j in columns_in_order(one.terms[0], model.design)
        if not (model.dropped[first + j] or model.understated[first + j])
    }
    # Not by size, or the wild estimates of rare categories would crowd out the real effects.
    chosen = sorted(owners, key=lambda j: model.p_values[j])[:MOST_BARS]
    if len(chosen) < 2:
        return None
    steps = np.ones(len(model.coef))
    for j in chosen:
        if not np.isin(values := model.x[:, j - first], (0, 1)).all():
            steps[j] = values.std(ddof=1)
    changes = model.coef * steps
    # The predictor with the longest bar comes first, and its categories stay together.
    ranked = list(dict.fromkeys(owners[j] for j in sorted(chosen, key=lambda j: -abs(changes[j]))))
    shown = sorted((j for j in owners if j in chosen), key=lambda j: ranked.index(owners[j]))
    names = [owners[j].terms[0].name for j in shown]
    endings = [_step_name(owners[j], j - first, steps[j]) for j in shown]
    room = max(LONGEST_BAR_NAME - max(map(len, endings)), 24)
    labels = map(str.__add__, distinct_labels(names, room), endings)
    notes = [
        "Each number goes up by its standard deviation" * bool((steps[shown] != 1).any()),
        "Categories are compared with their baseline" * any(e[0] == ":" and " vs " not in e for e in endings),
        f"The {len(shown)} of {len(owners):,} with the smallest p-values" * (len(shown) < len(owners)),
        "Without predictors in interactions or polynomials" * has_others,
    ]
    lower, upper = ((limit * steps)[shown] for limit in model.limits(confidence))
    bars = Series("Change", list(labels), changes[shown], "columns", limits=(lower, upper))
    change = f"Change in {model.linear_name}"
    return Chart(f"Coefficients, with {percent(confidence)} Limits", "", change, [bars], "\n".join(notes))


def _step_name(association: Association, column: int, step: float) -> str:
    """What follows a predictor's name beside its bar. Long categories leave no room for the baseline."""
    (term,), (source,) = association.terms, association.sources
    (factor,) = term.factors
    if factor.levels:
        baseline, *others = levels = distinct_labels(factor.levels, LONGEST_BAR_NAME // 2)
        has_room = len(baseline) + max(map(len, levels)) <= LONGEST_BAR_NAME // 2 + 3
        return f": {others[term.columns.index(column)]}" + f" vs {baseline}" * has_room
    if np.isin(association.model.x[:, column], (0, 1)).all():
        return ": 1 vs 0"
    if source.is_dated and factor.variable.is_linear:
        unit, days = ("years", 365.25) if step > 730 else ("days", 1) if step > 2 else ("hours", 1 / 24)
        return f" later by {estimate(step / days)} {unit}"
    return f" up by {estimate(step)}"
