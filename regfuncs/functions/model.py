"""The arguments that the model functions share, and the fitted model that they all start from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from ..cells.names import listed
from ..cells.ranges import Range
from ..cells.values import NUM, Cell
from ..design.design import Design
from ..design.reading import ModelOptions, read_designs
from ..errors import RegfuncsError, counted, quote
from ..stats.linear.fit import Fit, fit_data
from ..stats.linear.inference import CLASSICAL, NEWEY_WEST, ErrorType, Inference
from ..stats.linear.influence import Influence, influence
from .arguments import Argument, cell_range, flag, single_cell, squeezed

ERROR_TYPES = {
    "Classical": CLASSICAL,
    "HC0": "HC0",
    "HC1": "HC1",
    "HC2": "HC2",
    "HC3": "HC3",
    "Newey-West": NEWEY_WEST,
}


def _read_error_type(value: Any, name: str) -> ErrorType | None:
    cell = single_cell(value, name)
    if cell is None:
        return None
    key = squeezed(str(cell))
    if newey_west := re.fullmatch(r"(?:nw|neweywest|hac)(?:lags?)?([0-9]{0,7})", key):
        return ErrorType(NEWEY_WEST, int(newey_west[1]) if newey_west[1] else None)
    kinds = {squeezed(label): kind for label, kind in ERROR_TYPES.items()} | {"ols": CLASSICAL}
    if key not in kinds:
        raise RegfuncsError(
            f"{name} is {quote(cell)}. Use classical, HC0, HC1, HC2, HC3, NW, or NW4 for 4 lags."
        )
    return ErrorType(kinds[key])


Response = Annotated[
    Range,
    cell_range("Input Y range", 'The values to explain, or model text such as "Price ~ Color + Quality".'),
]
Predictors = Annotated[
    Range,
    cell_range(
        "Input X range", "The predictors, one to a column; with model text, the table with its labels."
    ),
]
Intercept = Annotated[bool, flag("Fit an intercept", "FALSE forces the intercept to zero. TRUE if omitted.")]
Weights = Annotated[
    Range | None,
    cell_range(
        "Weights", "Precision weights (1 / variance), as a range or a column's label. Zero leaves a row out."
    ),
]
Include = Annotated[
    Range | None,
    cell_range(
        "Row filter", "TRUE for each row to use and FALSE for the rest, as a range or a column's label."
    ),
]
StandardErrors = Annotated[
    ErrorType | None,
    Argument(
        "choice",
        "Standard errors",
        '"HC0" to "HC3" for robust errors, "NW" for Newey-West or "NW4" for 4 lags. Classical if omitted.',
        _read_error_type,
        ERROR_TYPES,
    ),
]


@dataclass(frozen=True)
class Model:
    """A design and its fit."""

    design: Design
    fit: Fit
    error_type: ErrorType = ErrorType()

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.fit, self.error_type)

    @cached_property
    def influence(self) -> Influence:
        return influence(self.fit)

    @property
    def dropped_names(self) -> list[str]:
        return [self.design.names[j] for j in np.flatnonzero(self.fit.dropped)]

    @property
    def notes(self) -> list[str]:
        """What was done to the data, and what is unusual about the fit."""
        return [*self.design.notes, *self.fit_notes, *self._error_notes]

    @property
    def coefficient_notes(self) -> list[str]:
        """The same, and the baselines that a reader of the coefficients needs."""
        return [*self.notes, *self.design.coding.notes(baselines=True)]

    @property
    def collinearity_notes(self) -> list[str]:
        dropped = self.dropped_names
        cause = f"{'it' if len(dropped) == 1 else 'each'} is constant or a combination of the other columns"
        return [f"Dropped as collinear: {listed(dropped, 40)}; {cause}."] if dropped else []

    @property
    def fit_notes(self) -> list[str]:
        fit, notes = self.fit, self.collinearity_notes
        if not fit.df_residual:
            notes.append(
                f"With {counted(fit.observations, 'row')} and as many coefficients there are no residual degrees "
                "of freedom, so errors and tests are undefined. Add rows or remove predictors."
            )
        elif not fit.total_norm:
            notes.append(
                f"{quote(self.design.response)} is the same in every row, so there is nothing to explain."
            )
        elif fit.is_exact:
            notes.append("The fit is exact, to within rounding, so its errors and tests mean nothing.")
        return notes

    @property
    def _error_notes(self) -> list[str]:
        if self.error_type.kind == NEWEY_WEST:
            lags = counted(self.error_type.lags_for(self.fit.observations), "lag")
            return [f"Standard errors are Newey-West with {lags}, taking the rows used as consecutive."]
        return [f"Standard errors are robust ({self.error_type.kind})."] if self.inference.is_robust else []


def read_model(y: Range, x: Range, options: ModelOptions, error_type: ErrorType | None = None) -> Model:
    design = read_design(y, x, options)
    return Model(design, fit_data(design.data), error_type or ErrorType())


def read_design(y: Range, x: Range, options: ModelOptions) -> Design:
    design, *others = read_designs({"y": y, "x": x}, options)
    if others:
        raise RegfuncsError(f"y holds {len(others) + 1:,} models. Give one, or compare them with BICCOMPARE.")
    return design


def aligned(used: np.ndarray, columns: Iterable[np.ndarray], gap: Cell) -> list[np.ndarray]:
    """Values for the rows in use, spread over all the rows of the input with `gap` between."""
    if used.all():
        return list(columns)
    spread = []
    for values in columns:
        spread.append(np.full(len(used), gap, object))
        spread[-1][used] = values
        spread[-1][np.flatnonzero(used)[~np.isfinite(values)]] = NUM
    return spread
