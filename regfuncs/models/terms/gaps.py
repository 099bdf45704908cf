"""The difference between two categories that is fit to stand for them all."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...design.grid import ReferenceGrid, Source
from ...stats.double_double import Pair, subtract
from ..model import Model
from .effects import DIFFERENCE, effect_of

MOST_COMPARED = 30  # Of more categories, those with the most rows are compared.


class Gap(NamedTuple):
    high: str
    low: str
    size: float
    is_widest: bool  # Of all, and not only of those that are clear.
    is_partial: bool  # Whether it averages over only some categories of what it interacts with.


def clear_gap(model: Model, grid: ReferenceGrid, source: Source, alpha: float) -> Gap | None:
    """The widest that passes Tukey's test, and for which no category's line is used beyond its rows."""
    column, levels = source.variable.column, source.levels or ()
    moderators = [grid.sources[j] for j in grid.moderators(column)]
    inside = np.ones(len(levels), bool)
    for number in (one for one in moderators if not one.levels):
        least, most = number.ranges(source)
        inside &= (least <= number.values.mean()) & (number.values.mean() <= most)
    rows = grid.rows({column: levels})
    heights = model.estimate(rows).value
    is_partial = False
    if np.isfinite(heights).sum() < 2 and (shared := _shared_rows(model, grid, source, moderators)):
        rows, is_partial = shared, True
    order = np.lexsort([-np.abs(heights - heights.mean()), -np.bincount(source.values)])
    compared = order[inside[order]][:MOST_COMPARED]
    if len(compared) < 2:
        return None
    first, second = (compared[side] for side in np.triu_indices(len(compared), 1))
    pairs = subtract(*(Pair(rows.high[side], rows.low[side]) for side in (first, second)))
    found = effect_of(model, DIFFERENCE, "", [], pairs, 1 - alpha, len(levels))
    if not (is_clear := found.p_values < alpha).any():
        return None
    sizes = np.abs(found.value)
    best = np.where(is_clear, sizes, 0).argmax()
    high, low = (first, second) if found.value[best] > 0 else (second, first)
    is_widest = len(compared) == len(levels) and sizes[best] == sizes.max()
    return Gap(levels[high[best]], levels[low[best]], sizes[best], is_widest, is_partial)


def _shared_rows(model: Model, grid: ReferenceGrid, source: Source, moderators: list[Source]) -> Pair | None:
    """Each category's mean, over those categories of the moderators in which every one has rows."""
    levels, groups = (
        source.levels or (),
        {one.variable.column: one.levels for one in moderators if one.levels},
    )
    shared = []
    for setting in product(*groups.values()) if 0 < len(groups) < 3 else ():
        at = {j: [level] for j, level in zip(groups, setting, strict=True)}
        rows = grid.rows({**at, source.variable.column: levels})
        if np.isfinite(model.estimate(rows).value).all():
            shared.append(rows)
    return Pair(*np.mean(shared, axis=0)) if shared else None
