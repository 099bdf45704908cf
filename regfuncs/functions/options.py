"""The arguments that the model functions share. Each option is declared here once, as a field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from ..cells.ranges import Range
from ..design.design import Design
from ..design.reading import ModelOptions, read_designs
from ..errors import RegfuncsError, quote
from ..models.linear import LinearModel
from ..stats.linear.inference import CLASSICAL, NEWEY_WEST, ErrorType
from .arguments import Argument, Confidence, Labels, cell_range, flag, single_cell, squeezed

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
        "Weights",
        "Precision weights (1 / variance), as a range or a column's label. Zero leaves a row out.",
        takes_label=True,
    ),
]
Include = Annotated[
    Range | None,
    cell_range(
        "Row filter",
        "TRUE for each row to use and FALSE for the rest, as a range or a column's label.",
        takes_label=True,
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
class FitOptions:
    """How a model's data is read and fitted."""

    const: Intercept = True
    weights: Weights = None
    labels: Labels = None
    include: Include = None

    def designs(self, ranges: Mapping[str, Range | None]) -> list[Design]:
        """One for each model: `ranges` is y and each x, or else model texts and their table."""
        return read_designs(ranges, ModelOptions(self.const, self.weights, self.labels, self.include))

    def design(self, y: Range, x: Range) -> Design:
        design, *others = self.designs({"y": y, "x": x})
        if others:
            raise RegfuncsError(
                f"y holds {len(others) + 1:,} models. Give one, or compare them with BICCOMPARE."
            )
        return design

    def fit(self, design: Design) -> LinearModel:
        return LinearModel(design)

    def model(self, y: Range, x: Range) -> LinearModel:
        return self.fit(self.design(y, x))


@dataclass(frozen=True)
class ErrorOptions(FitOptions):
    """Those, for a function that gives standard errors."""

    se_type: StandardErrors = None

    def fit(self, design: Design) -> LinearModel:
        return LinearModel(design, self.se_type)


@dataclass(frozen=True)
class LimitOptions(ErrorOptions):
    """Those, for a function that gives confidence limits."""

    confidence: Confidence = 0.95
