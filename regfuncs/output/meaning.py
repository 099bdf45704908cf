"""What an association means, in the data's own words. It claims no cause."""

import math

import numpy as np

from ..design.grid import Source
from ..design.transforms import logarithm_of
from ..design.variables import TREND
from ..models.associations import Association
from .wording import and_list, estimate

MOST_SETTINGS = 4  # Of more, only the two extremes are given.


def meaning(association: Association, alpha: float) -> str | None:
    """A clause that starts with a word of ours, in lower case, or None if there is nothing simple and safe to say."""
    said = _clause(association, alpha)
    return said and said + ", other things equal" * (len(association.grid.sources) > len(association.sources))


def _clause(association: Association, alpha: float) -> str | None:
    if len(association.sources) > 1:
        return _interaction(association) if len(association.sources) == 2 else None
    (source,) = association.sources
    if source.levels:
        return _categories(association, source, alpha)
    if not association.only_variable(source):
        return _curve(association, source, alpha)
    step, size = _step(association, source)
    if (j := association.coefficient) is not None:
        slope = association.model.coef[j]
    else:
        slope, p_value = association.slope(source, {})
        if not p_value < alpha:
            return None
    return f"{step} goes with {_amount(association, slope * size)} {outcome(association)}"


def outcome(association: Association) -> str:
    """The response, without its logarithm."""
    response = association.model.design.spec.response
    return logged.name if (logged := logarithm_of(response)) else response.name


def _amount(association: Association, change: float) -> str:
    logged = logarithm_of(association.model.design.spec.response)
    if not logged:
        return f"{estimate(abs(change))} {'more' if change > 0 else 'less'}"
    ratio = np.exp(change * logged.log_of_base)
    if not 0.01 < ratio < 3:
        return f"{estimate(ratio)} times as much"
    share = 100 * abs(np.expm1(change * logged.log_of_base))
    return f"{f'{share:.1f}' if share >= 1 else estimate(share)}% {'more' if change > 0 else 'less'}"


def _step(association: Association, source: Source) -> tuple[str, float]:
    """A rise that suits the data, in words and in units of the model's variable."""
    variable, design = source.variable, association.model.design
    values = design.rows.numbers(variable).high
    least, most = values.min(), values.max()
    if logged := logarithm_of(variable):
        if logarithm_of(design.spec.response) or (most - least) * logged.log_of_base < math.log(2):
            return f"each 1% rise in {logged.name}", math.log(1.01) / logged.log_of_base
        return f"each doubling of {logged.name}", math.log(2) / logged.log_of_base
    name = source.name if variable.is_linear else variable.name
    if (
        not variable.steps
        and variable.source != TREND
        and (least, most) == (0, 1)
        and len(source.usual_values) == 2
    ):
        return f"having {name} at 1 rather than 0", 1.0
    # The power of ten that is about a tenth of the range, unless 1 will do.
    size = 1.0 if 1 <= most - least < 1000 else float(10 ** np.round(np.log10(most - least) - 1.2))
    shown = f"{size:,.0f}" if 1 <= size < 1e15 else f"{size:g}"
    if variable.source == TREND and variable.is_linear:
        return f"each {design.timeline.step} later", 1.0
    if source.column.is_dated and variable.is_linear:
        return f"each {'day' if size == 1 else shown + ' days'} later in {name}", size
    return f"each extra {shown} of {name}", size


def _categories(association: Association, source: Source, alpha: float) -> str | None:
    levels, heights = association.profile()
    if np.isnan(heights).any():
        return None
    low, high = levels[heights.argmin()], levels[heights.argmax()]
    gap, p_value = association.change(source, (low, high), {})
    if association.containing and not p_value < alpha:
        return None
    amount, response = _amount(association, gap), outcome(association)
    if len(levels) == 2:
        return f"having {source.name} {high} rather than {low} goes with {amount} {response}"
    return (
        f"the widest gap in {source.name} is between {high} and {low}: {high} goes with {amount} {response}"
    )


def _curve(association: Association, source: Source, alpha: float) -> str | None:
    points, heights = association.profile()
    steps = np.sign(np.diff(heights))
    turns = np.flatnonzero(steps[1:] != steps[:-1]) + 1
    if np.isnan(heights).any() or len(turns) > 1 or not steps.all():
        return None
    first, last = source.spelled(points[0], 4), source.spelled(points[-1], 4)
    start = f"as {source.name} goes from {first} to {last}, the fitted {outcome(association)}"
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
    numbers = [source for source in sources if association.only_variable(source)]
    numbers.sort(key=lambda source: len(source.usual_values) == 2)
    pairs = [source for source in sources if len(source.levels or ()) == 2]
    if not numbers and not pairs:
        return None
    source, *_ = numbers + pairs
    other = sources[source is sources[0]]
    settings = other.levels or [
        v for v in other.usual_values if other.values.min() <= v <= other.values.max()
    ]
    points = [{other.variable.column: [value]} for value in settings]
    if source.levels:
        first, second = source.levels
        step = f"having {source.name} {second} rather than {first}"
        changes = [association.change(source, (first, second), at).value for at in points]
    else:
        step, size = _step(association, source)
        changes = [association.slope(source, at).value * size for at in points]
    found = [pair for pair in zip(changes, settings, strict=True) if np.isfinite(pair[0])]
    if len(found) < 2:
        return None
    shown = found if len(found) <= MOST_SETTINGS else [min(found), max(found)]
    parts = [
        f"{_amount(association, size)}{f' {outcome(association)}' * (not place)} where {other.name} is "
        f"{other.spelled(value, 4)}"
        for place, (size, value) in enumerate(shown)
    ]
    if shown is found:
        return f"{step} goes with {and_list(parts)}"
    return f"{step} goes with anything from {parts[0]} to {parts[1]}"
