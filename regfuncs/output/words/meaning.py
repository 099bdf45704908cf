"""What an association means, in the data's own words. It claims no cause."""

import math

import numpy as np

from ...design.grid import Source
from ...design.text.variables import TREND
from ...models.generalized.model import GeneralizedModel
from ...models.terms.associations import Association
from ...models.terms.gaps import clear_gap
from ...models.terms.scales import Shape, scale_of
from .wording import and_list, estimate

MOST_SETTINGS = 4  # Of more, only the two extremes are given.


def meaning(association: Association, alpha: float) -> str | None:
    """A clause that starts with a word of ours, in lower case, or None if there is nothing simple and safe to say."""
    said = None if association.is_tied else _clause(association, alpha)
    return said and said + ", other things equal" * association.is_adjusted


def _clause(association: Association, alpha: float) -> str | None:
    source, *others = association.sources
    if others:
        return _interaction(association) if association.is_interaction and len(others) == 1 else None
    if source.levels:
        return _categories(association, source, alpha)
    j, step = association.coefficient, usual_rise(association, source)
    if step is None:
        return _curve(association, source, alpha)
    slope, p_value = association.slope(source, {}) if j is None else (association.model.coef[j], 0.0)
    return f"{step[0]} goes with {_amount(association, slope * step[1])}" if p_value < alpha else None


def outcome(association: Association) -> str:
    """The response, without its transform."""
    return association.response_scale.name


def _amount(association: Association, change: float, *, named: bool = True) -> str:
    """A change in the model's response, as one in the column."""
    if isinstance(model := association.model, GeneralizedModel):
        return _ratio(model, change) + f" of {model.subject}" * named
    shape, name, rate = association.response_scale
    name, size = f" {name}" * named, change / rate
    way = f"{'more' if size > 0 else 'less'}{name}"
    if shape is Shape.MONOTONE:
        by = f"{estimate(abs(change))} {'higher' if change > 0 else 'lower'}"
        return f"{way} ({association.model.design.response} is {by})"
    if shape is not Shape.LOGARITHMIC:
        return f"{estimate(abs(size))} {way}"
    if not 0.01 < np.exp(size) < 3:
        return f"{estimate(np.exp(size))} times as much{name}"
    share = 100 * abs(np.expm1(size))
    return f"{f'{share:.1f}' if share >= 1 else estimate(share)}% {way}"


def _ratio(model: GeneralizedModel, change: float) -> str:
    """Of odds or rates. Never "times as likely", which would be one of probabilities."""
    if not 0.01 < (ratio := np.exp(change)) < 2:
        return f"{estimate(ratio)} times the {model.measure}"
    share = 100 * abs(np.expm1(change))
    amount = f"{f'{share:.1f}' if share >= 1 else estimate(share)}% {'higher' if change > 0 else 'lower'}"
    article = "" if model.is_logistic else "an " if amount.startswith(("8", "11.", "18.")) else "a "
    return f"{article}{amount} {model.measure}"


def usual_rise(association: Association, source: Source) -> tuple[str, float] | None:
    """A rise that suits the data, in words and in units of the model's variable, if one rise is like another."""
    if not (variable := association.only_variable(source)):
        return None
    shape, name, rate = scale_of(association.model.design, variable)
    least, most = source.values.min(), source.values.max()
    if shape is Shape.LOGARITHMIC:
        if association.response_scale.shape is shape or most < 2 * least:
            return f"each 1% rise in {name}", math.log(1.01) * rate
        return f"each doubling of {name}", math.log(2) * rate
    if shape is not Shape.LINEAR or least == most:
        return None
    if variable.source == TREND:
        return f"each {association.model.design.timeline.step} later", rate
    if (least, most) == (0, 1) and len(source.usual_values) == 2:
        return f"having {name} at 1 rather than 0", rate
    # The power of ten that is about a tenth of the range, unless 1 will do.
    size = 1.0 if 1 <= most - least < 1000 else float(10 ** np.round(np.log10(most - least) - 1.2))
    shown = f"{size:,.0f}" if 1 <= size < 1e15 else f"{size:g}"
    if source.is_dated:
        return f"each {'day' if size == 1 else shown + ' days'} later in {name}", size * rate
    return f"each increase of {shown} in {name}", size * rate


def _categories(association: Association, source: Source, alpha: float) -> str | None:
    if not (gap := clear_gap(association.model, association.grid, source, alpha)):
        return None
    rises = association.response_scale.rate > 0
    high, low = (gap.high, gap.low) if rises else (gap.low, gap.high)
    amount = _amount(association, gap.size if rises else -gap.size)
    amount += ", in the groups where they can be compared" * gap.is_partial
    if len(source.usual_values) == 2:
        return f"having {source.name} {high} rather than {low} goes with {amount}"
    which = "the widest gap" if gap.is_widest else "one clear gap"
    return f"{which} in {source.name} is between {high} and {low}: {high} goes with {amount}"


def _curve(association: Association, source: Source, alpha: float) -> str | None:
    points, heights = association.profile()
    steps = np.sign(np.diff(heights) * association.response_scale.rate)
    turns = np.flatnonzero(steps[1:] != steps[:-1]) + 1
    if np.isnan(heights).any() or len(turns) > 1 or not steps.all():
        return None
    first, last = source.spelled(points[0], 4), source.spelled(points[-1], 4)
    model, what = association.model, outcome(association)
    if isinstance(model, GeneralizedModel):
        what = model.mean_name[0].lower() + model.mean_name[1:]
    start = f"as {source.name} goes from {first} to {last}, the fitted {what}"
    way, back = ("rises", "falls") if steps[0] > 0 else ("falls", "rises")
    if not len(turns):
        return f"{start} {way}"
    turn = points[turns[0]]
    # A parabola turns somewhere, whether or not the data does.
    before, after = (association.change(source, (end, turn), {}).p_value < alpha for end in points[[0, -1]])
    if not (before or after):
        return None
    return (
        f"{start} {way if before else 'changes little'} until about {source.spelled(turn, 2)} and then "
        f"{back if after else 'changes little'}"
    )


def _interaction(association: Association) -> str | None:
    """A slope, or the difference between two categories, at each usual value of the other predictor."""
    sources = association.sources
    numbers = [source for source in sources if usual_rise(association, source)]
    numbers.sort(key=lambda source: len(source.usual_values) == 2)
    pairs = [source for source in sources if len(source.levels or ()) == 2]
    if not numbers and not pairs:
        return None
    source, *_ = numbers + pairs
    other = sources[source is sources[0]]
    settings = other.usual_values
    if source.levels and not other.levels:
        least, most = other.ranges(source)
        settings = [value for value in settings if least.max() <= value <= most.min()]
    points = [{other.variable.column: [value]} for value in settings]
    if rise := usual_rise(association, source):
        step, size = rise
        changes = [association.slope(source, at).value * size for at in points]
    else:
        first, second = source.usual_values
        step = f"having {source.name} {second} rather than {first}"
        changes = [association.change(source, (first, second), at).value for at in points]
    found = [pair for pair in zip(changes, settings, strict=True) if np.isfinite(pair[0])]
    if len(found) < 2:
        return None
    shown = found if len(found) <= MOST_SETTINGS else [min(found), max(found)]
    parts = [
        f"{_amount(association, size, named=not place)} where {other.name} is {other.spelled(value, 4)}"
        for place, (size, value) in enumerate(shown)
    ]
    if shown is found:
        return f"{step} goes with {and_list(parts)}"
    return f"{step} goes with anything from {parts[0]} to {parts[1]}"
