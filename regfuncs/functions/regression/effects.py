"""One predictor's adjusted means and their differences, or its slopes."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import numpy as np

from ...cells.grids import Range
from ...cells.objects import as_range
from ...cells.values import NA
from ...design.grid import ReferenceGrid
from ...design.text.settings import find_source, read_settings
from ...design.transforms import Logarithm, logarithm_of
from ...errors import quote
from ...models.generalized.model import GeneralizedModel
from ...models.model import Model
from ...models.terms.effects import MEAN, Effect, effects
from ...output.tables import PValue, Table, percent
from ..arguments import PAIRS, read_by
from ..catalogue import REGRESSION, Tool, worksheet_function
from ..options import FamilyLimitOptions, Predictors, Response
from .coefficients import z_or_t


def _read_at(value: Any, name: str) -> Range | str | None:
    """Text stays text, so that a dialog can write it into a live formula."""
    return value.strip() or None if isinstance(value, str) else as_range(value, name)


Predictor = Annotated[str, "Predictor", "The label of the predictor to look at, or its position."]
At = Annotated[
    Range | str | None,
    "At",
    'Values of the predictors, such as "Age = 30, 50; Region = North", or a range of them under labels.',
    read_by(_read_at),
    PAIRS,
]


@worksheet_function("REGEFFECTS", category=REGRESSION, tools=[Tool("Effects of a Predictor", "effects")])
def predictor_effects(
    y: Response, x: Predictors, predictor: Predictor, at: At = None, *, options: FamilyLimitOptions
) -> Table:
    """A category's adjusted means and their differences, or a number's slope, at each level of what it interacts
    with.

    A number that it interacts with is set at its mean and one SD either side, on the model's scale and inside the
    data, or at its two values if it has only two. Other numbers are held at their means, and other categories
    averaged equally. Differences have Tukey's P-values and limits. If y is logged, further columns give means in
    y's own units, and the rest as ratios. With `family`, they give probabilities or rates, and odds or rate ratios.
    """
    return effects_table(options.any_model(y, x), predictor, at, options.confidence)


def effects_table(model: Model, predictor: str, at: Range | str | None, confidence: float) -> Table:
    grid, level, response = ReferenceGrid(model.design), percent(confidence), model.design.spec.response
    column, logged = find_source(grid, predictor), logarithm_of(response)
    settings = {} if at is None else read_settings(grid, column, as_range(at, "at"))
    found, notes = effects(model, grid, column, settings, confidence)
    header = ["Predictor", "At", "Estimate", "Standard Error", z_or_t(model)]
    header += ["P-value", f"Lower {level}", f"Upper {level}", "Kind"]
    undo = partial(_unlogged, logged) if logged else None
    if isinstance(model, GeneralizedModel):
        mean, undo = "Probability" if model.is_logistic else model.measure.title(), partial(_unlinked, model)
        header += [f"{mean} or {model.ratio_name}", f"Its Lower {level}", f"Its Upper {level}"]
        notes.append(
            f"Estimates are of the {model.linear_name}. In the last three columns, a mean is turned into the "
            f"{mean.lower()}, and a difference, or a slope kept up for 1 unit, into the {model.ratio_name.lower()}."
        )
    elif logged:
        header += ["Unlogged", f"Unlogged Lower {level}", f"Unlogged Upper {level}"]
        notes.append(
            f"Estimates are of {quote(response.name)}. Unlogged, a mean is a geometric mean in the column's own "
            f"units, and a difference, or a slope kept up for 1 unit, is a ratio: 1.05 is 5% more."
        )
    elif not response.is_plain:
        notes.append(f"Estimates are of {quote(response.name)}.")
    rows = [row for effect in found for row in _rows(effect, undo)]
    return Table("Effects").add([header, *rows]).add_notes([*model.notes, *notes])


def _unlogged(logged: Logarithm, values: np.ndarray, is_mean: bool) -> np.ndarray:
    return np.exp(values * logged.log_of_base) - logged.shift * is_mean


def _unlinked(model: Model, values: np.ndarray, is_mean: bool) -> np.ndarray:
    return model.mean_of(values) if is_mean else np.exp(values)


def _rows(effect: Effect, undo: Callable[[np.ndarray, bool], np.ndarray] | None) -> list[list[Any]]:
    rows, is_mean = [], effect.kind == MEAN
    for j, name in enumerate(effect.names):
        value, stderr, limits = effect.value[j], effect.stderr[j], [effect.lower[j], effect.upper[j]]
        test = [None, None] if is_mean else [value / stderr, PValue(effect.p_values[j])]
        figures, unlogged = [value, stderr, *test, *limits], []
        if undo:
            unlogged = list(undo(np.array([value, *limits]), is_mean))
        if np.isnan(value):
            figures, unlogged = [None if cell is None else NA for cell in figures], [NA] * len(unlogged)
        rows.append([name, effect.at, *figures, effect.kind, *unlogged])
    return rows
