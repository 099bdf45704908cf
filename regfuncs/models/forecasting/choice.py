"""A model of trend and season, for someone who gave only values and their dates."""

from dataclasses import replace
from itertools import product

import numpy as np

from ...design.expressions.tree import quoted
from ...design.reading import Source
from ...design.text.parser import could_mislead
from ..linear import LinearModel
from ..units import OwnUnits
from .series import TimeSeries

DAYS_IN_A_YEAR = 365.25
FEWEST_FOR_A_LAG, FEWEST_CYCLES = 20, 2
# Dickey and Fuller's 5% point, with a trend. Above it, a series may wander and never return to its trend.
UNIT_ROOT_T = -3.45


def has_calendar(series: TimeSeries) -> bool:
    clock = series.timeline.clock
    return bool(clock and clock.kind != "periods" and clock.is_even)


def choose_model(series: TimeSeries, origin: int, future: np.ndarray) -> tuple[Source, str, str]:
    """By AIC on the rows up to `origin`: y or log(y), a season or none, and the period before or not.

    Returns the data with a label for each column, the model text, and the text to fit to every value. They differ
    only where a later value has no logarithm.
    """
    source, timeline = _labelled(series), series.timeline
    names = [quoted(name) if could_mislead(name) else name for name in source.table.names("")]
    y, others = names[series.column], [names[j] for j in series.spec.columns if j not in timeline.columns]
    known = series.known[series.known <= origin]
    periods, ahead = (
        timeline.periods[known],
        series.periods_of(np.append(series.known[len(known) - 1 :], future)),
    )
    can_lag = np.count_nonzero(np.diff(periods) == 1) >= max(FEWEST_FOR_A_LAG, 0.8 * len(known))
    lags = [False, True] if can_lag and (np.diff(ahead) == 1).all() else [False]
    responses = [y, f"log({y})"] if np.nanmin(series.y[: origin + 1]) > 0 else [y]
    choices = list(product(responses, _seasons(series, names, periods), lags))
    texts = [
        f"{response} ~ {' + '.join(['trend()', *season, *others, *[f'lag({response})'] * lag])}"
        for response, season, lag in choices
    ]
    best, model = _best(source, texts, series.up_to(origin))
    response, season, lag = choices[best]
    if lag and not others and source.const and (model.coef[-1] - 1) / model.stderr[-1] > UNIT_ROOT_T:
        change = f"diff({response})"
        more = [[], [f"lag({change})"]] if periods[-1] - periods[-2] == 1 else [[]]
        texts = [f"{change} ~ {' + '.join(season + terms) or 1}" for terms in more]
        best, _ = _best(source, texts, series.up_to(origin))
    has_logs = np.nanmin(series.y[: series.known[-1] + 1]) > 0
    return source, texts[best], texts[best] if has_logs else texts[best].replace(response, y)


def _best(source: Source, texts: list[str], rows: np.ndarray) -> tuple[int, LinearModel]:
    models = list(map(LinearModel, source.build(source.typed_models(texts, source.all_offered), rows)))
    best = int(np.argmin(list(map(_score, models))))
    return best, models[best]


def _score(model: LinearModel) -> float:
    """A logarithm counts as one more parameter. Of exact fits, the smallest wins."""
    is_logged = bool(model.design.spec.response.steps)
    if model.df_residual < 2:
        return np.inf
    if model.is_exact:
        return -1e12 + len(model.coef) + is_logged
    return model.aic - 2 * OwnUnits(model.design).log_jacobian + 2 * is_logged


def _labelled(series: TimeSeries) -> Source:
    source = series.source
    defaults = dict.fromkeys(series.timeline.columns, "Date") | {series.column: "Y"}
    columns = tuple(
        replace(column, name=column.name or defaults.get(j, f"X Variable {j}"))
        for j, column in enumerate(source.table.columns)
    )
    return replace(source, table=replace(source.table, columns=columns))


def _seasons(series: TimeSeries, names: list[str], periods: np.ndarray) -> list[list[str]]:
    """The terms of each season to try. It takes two cycles to tell a season from chance."""
    timeline, clock = series.timeline, series.timeline.clock
    assert clock
    length, step, options = timeline.season, timeline.step, [list[str]()]
    is_by_day = step.split()[-1].endswith("day")
    function = "weekday" if is_by_day else "quarter" if step == "quarter" else "month"
    is_named = is_by_day or length in (2, 4, 12) and "hour" not in step and "week" not in step
    if length > 1 and len(periods) >= FEWEST_CYCLES * length:
        is_complete = len(np.unique(periods % length)) == length
        if clock.kind in ("months", "quarters") and not is_by_day and is_complete:
            options.append([f"C({names[clock.columns[1]]})"])
        elif clock.kind == "dates" and is_named and is_complete:
            options.append([f"{function}({names[clock.columns[0]]})"])
        else:
            weeks = round(DAYS_IN_A_YEAR / 7 * length / 52, 2)
            options += [
                _waves(weeks if "week" in step and not is_by_day else length, count) for count in (2, 6)
            ]
    if step == "day" and np.ptp(periods) >= 2 * 365 - 1:
        options += [[*terms, *_waves(DAYS_IN_A_YEAR, count)] for terms in options for count in (2, 6)]
    return options


def _waves(length: float, count: int) -> list[str]:
    """A smooth season. The sine of half a cycle a period is always 0."""
    return [
        f"{function}({2 * k}*pi*trend()/{length:g})"
        for k in range(1, min(count, int(length // 2)) + 1)
        for function in ("sin", "cos")[2 * k == length :]
    ]
