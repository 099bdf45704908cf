"""The arguments that several functions share. Each option is declared here once, as a field."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ..cells.grids import Range
from ..cells.missing import UNDECLARED, MissingCodes
from ..cells.names import name_key
from ..cells.objects import as_range
from ..cells.text import typed_number
from ..cells.values import spelled
from ..design.design import Design
from ..design.reading import Source, read_source
from ..errors import RegfuncsError, quote
from ..models.linear import LinearModel
from ..stats.linear.inference import CLASSICAL, NEWEY_WEST, ErrorType
from .arguments import (
    BY_NAME,
    OR_LABEL,
    Confidence,
    read_by,
    single_cell,
    squeezed,
)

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


def _read_missing(value: Any, name: str) -> MissingCodes | None:
    source = as_range(value, name)
    cells = source.rows or np.atleast_2d(value).tolist()
    typed = ", ".join(spelled(cell) for row in cells for cell in row)
    if doubtful := re.search(r"-\d+,\d+|\d*9,9\d*", typed):
        raise RegfuncsError(
            f"{name} has {doubtful[0]}, which could be one code or two. Use a decimal point, or put a space "
            "after the comma."
        )
    keys = set(map(name_key, re.split(r'[,;"]| or | and |(?<=\d) +(?=-?\d)', typed))) - {""}
    numbers = sorted({number for key in keys if (number := typed_number(key)) is not None})
    texts = frozenset(key for key in keys - {"none"} if typed_number(key) is None)
    return MissingCodes(tuple(numbers), texts, "none" in keys) if keys else None


Labels = Annotated[
    bool | None,
    "Labels",
    "TRUE if the first row holds labels, FALSE if it is data. If omitted, text there means labels.",
]
Missing = Annotated[
    MissingCodes,
    "Missing codes",
    "Values that mean missing, such as -999, -99. Add none to say that there are no others.",
    read_by(_read_missing),
    BY_NAME,
]
Response = Annotated[
    Range, "Input Y range", 'The values to explain, or model text such as "Price ~ Color + Quality".'
]
Predictors = Annotated[
    Range, "Input X range", "The predictors, one to a column; with model text, the table with its labels."
]
Intercept = Annotated[bool, "Fit an intercept", "FALSE forces the intercept to zero. TRUE if omitted."]
Weights = Annotated[
    Range | None,
    "Weights",
    "Precision weights (1 / variance), as a range or a column's label. Zero leaves a row out.",
    OR_LABEL,
]
Include = Annotated[
    Range | None,
    "Row filter",
    "TRUE for each row to use and FALSE for the rest, as a range or a column's label.",
    OR_LABEL,
]
StandardErrors = Annotated[
    ErrorType | None,
    "Standard errors",
    '"HC0" to "HC3" for robust errors, "NW" for Newey-West or "NW4" for 4 lags. Classical if omitted.',
    read_by(_read_error_type, ERROR_TYPES),
]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How cells are read."""

    labels: Labels = None
    missing: Missing = UNDECLARED


@dataclass(frozen=True)
class FitOptions(ReadOptions):
    """How a model's data is read and fitted."""

    const: Intercept = True
    weights: Weights = None
    include: Include = None

    def designs(self, ranges: Mapping[str, Range | None], *, totals: bool = True) -> list[Design]:
        """One for each model: `ranges` is y and each x, or else model texts and their table."""
        return self.source(ranges, totals=totals).designs()

    def source(self, ranges: Mapping[str, Range | None], *, totals: bool = True) -> Source:
        companions = {"weights": self.weights, "include": self.include}
        return read_source(
            ranges, companions, const=self.const, labels=self.labels, missing=self.missing, totals=totals
        )

    def design(self, y: Range, x: Range, *, totals: bool = True) -> Design:
        design, *others = self.designs({"y": y, "x": x}, totals=totals)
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
