"""A forecast in words: what to expect, how far to trust it, and how it was made."""

import math

import numpy as np

from ...design.text.naming import variable_text
from ...errors import counted, quote
from ...models.forecasting.choice import FEWEST_CYCLES
from ...models.forecasting.forecast import Forecast, Holdout, Path
from ...models.units import median_note
from ...stats.distributions import binomial_upper_tail
from ..tables import percent
from .wording import and_list, estimate

STRONG_CORRELATION = 0.3  # Less hardly changes the limits.
_RIVALS = {"naive": "repeating the last value", "seasonal naive": "repeating the last season"}


def finding(forecast: Forecast, future: Path) -> str:
    def at(place: int) -> str:
        time, _, value, lower, upper = (values[place] for values in future)
        span = f" ({estimate(lower)} to {estimate(upper)})" if np.isfinite(upper - lower) else ""
        return f"{estimate(value)}{span} for {forecast.series.named(time)}"

    ends = at(0) + f", and {at(-1)}" * (len(future.times) > 1)
    level = percent(forecast.confidence)
    if _doubts(forecast):
        return f"The forecast is {ends}. These are {level} limits, but they may be too narrow, as explained below."
    return (
        f"The forecast is {ends}. If the past pattern holds, each period has a {level} chance of falling between "
        "its lower and upper limits."
    )


def verdict(forecast: Forecast, holdout: Holdout) -> list[str]:
    rival, ours = holdout.rival, holdout.accuracy.rmse
    theirs, count = holdout.benchmarks[rival].rmse, len(holdout.path.times)
    judged = (
        f"did {'better' if holdout.is_better else 'no better'} than the {rival} forecast, {_RIVALS[rival]}"
    )
    sentences = [
        f"Fitted without the last {counted(count, 'value')}, the model {judged}: its typical error (RMSE) was "
        f"{estimate(ours)} against {estimate(theirs)}.",
        f"Its limits held {count - holdout.misses:,} of the {count:,}.",
    ]
    if np.isnan(holdout.accuracy.mape):
        sentences.append("MAPE is undefined, since an actual value is zero.")
    return sentences


def warnings(forecast: Forecast) -> list[str]:
    model, season, found = forecast.model, forecast.timeline.season, []
    # Errors that merely drift are alike half a season apart too.
    if season > 1 and _is_correlated(forecast, season, max(forecast.autocorrelation(season // 2)[0], 0)):
        found.append(
            "The model's errors repeat from season to season, so it misses part of the seasonal pattern. Add a "
            f"seasonal term to the model text, such as {quote(f'lag({_response(forecast)}, {season})', 80)}."
        )
    if (
        _is_too_short_for_a_season(forecast)
        and (spare := len(forecast.series.known) - FEWEST_CYCLES * season) >= 0
    ):
        cure = f"Hold out at most {spare:,}" if spare else "Leave out holdout"
        found.append(f"The test leaves too few values to look for a season, so the model has none. {cure}.")
    found += _doubts(forecast)
    if (future := forecast.future) and len(future.times) > model.observations / 2:
        found.append(
            f"Forecasting {counted(len(future.times), 'period')} from only {model.observations:,} is a long reach. "
            "The limits do not allow for a change in the pattern."
        )
    if future and future.value.min() < 0 <= forecast.series.y[forecast.series.known].min():
        found.append(
            f"Some forecasts are below zero, though {quote(forecast.name)} never was. Do not rely on them."
        )
    return found


def _doubts(forecast: Forecast) -> list[str]:
    """The reasons to think the limits too narrow."""
    response, found = _response(forecast), []
    if _is_correlated(forecast, 1):
        lag = next(k for k in range(1, len(forecast.lags) + 2) if k not in forecast.term_lags)
        found.append(
            "The model's errors run in streaks (autocorrelation), so the limits are probably too narrow and the "
            f"first forecasts may be off. Add {quote(f'lag({response}, {lag})', 80)} to the model text."
        )
    if forecast.shocks_may_last:
        found.append(
            "The history is too short to show whether a shock fades, so the later limits are probably too narrow. "
            f"To allow for shocks that last, model the changes, as in {quote(f'diff({response}) ~ 1', 80)}."
        )
    if holdout := forecast.holdout:
        count = len(holdout.path.times)
        if holdout.misses and binomial_upper_tail(holdout.misses, count, 1 - forecast.confidence) < 0.01:
            found.append(
                f"In the test, {holdout.misses:,} of {counted(count, 'value')} fell outside the limits, so do not "
                "rely on them. The pattern may have changed."
            )
    return found


def _is_too_short_for_a_season(forecast: Forecast) -> bool:
    season, tested = forecast.timeline.season, len(forecast.holdout.path.times) if forecast.holdout else 0
    return forecast.is_chosen and season > 1 and len(forecast.series.known) - tested < FEWEST_CYCLES * season


def _response(forecast: Forecast) -> str:
    design = forecast.model.design
    return variable_text(design.spec.response, design.rows.frame.names("y"))


def _is_correlated(forecast: Forecast, lag: int, beyond: float = 0) -> bool:
    correlation, pairs = forecast.autocorrelation(lag)
    return correlation - beyond > max(STRONG_CORRELATION, 2 / math.sqrt(pairs or 1))


def method(forecast: Forecast) -> list[str]:
    sentences = [f"Model: {forecast.text}"]
    if forecast.is_chosen:
        sentences.append(
            "It was chosen to suit the data. To change it, give your own model text in place of y."
        )
    if _is_too_short_for_a_season(forecast):
        needed = FEWEST_CYCLES * forecast.timeline.season
        sentences.append(f"No seasonal pattern was looked for, since that takes {needed:,} values.")
    if forecast.tested_text != forecast.text:
        sentences.append(
            f"The test was of {forecast.tested_text}, chosen from the earlier values. A later one has no logarithm."
        )
    sentences += median_note(forecast.model.design, "each forecast")
    if forecast.lags:
        sentences.append("Each forecast builds on earlier ones, and the limits allow for their errors.")
    if names := forecast.predictors:
        sentences.append(
            f"The limits take the values given for {and_list(list(map(quote, names)))} as certain."
            + " The test used the actual ones, which a real forecast may not know." * bool(forecast.holdout)
        )
    if forecast.holdout and forecast.future:
        sentences.append(
            "After the test, the model was fitted again to all the values, to forecast the future."
        )
    return sentences
