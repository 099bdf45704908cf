"""Excel's values as Python sees them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from .dates import serial, serials
from .names import tidy


@dataclass(frozen=True, slots=True)
class CellError:
    """An Excel error value, such as `CellError("#N/A")`."""

    code: str

    def __str__(self) -> str:
        return self.code


NA = CellError("#N/A")
NUM = CellError("#NUM!")
DIV0 = CellError("#DIV/0!")
UNSAVED = CellError("a formula with no saved value")

Cell: TypeAlias = float | str | bool | CellError | None
Rows: TypeAlias = Sequence[Sequence[Any]]


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not tidy(cell))


def spelled(cell: Any) -> str:
    """A cell as a label or category."""
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell + 0.0:.15g}"
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def as_number(cell: Any) -> float:
    """The value of a cell that is not text: NaN if it is missing, and infinity if it is no number."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return math.nan
    if isinstance(cell, CellError):
        return math.nan if cell == NA else math.inf
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return float(serials(np.asarray(cell)))
    if isinstance(cell, date | time | timedelta):
        return serial(cell)
    try:
        return float(cell) if isinstance(cell, Real | Decimal | np.bool_) else math.inf
    except (OverflowError, ValueError):
        return math.inf
