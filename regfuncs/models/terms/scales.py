"""How a variable stands to its column. It is read from their values, and so holds for any transform."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...design.design import Design
from ...design.terms import Variable


class Shape(Enum):
    LINEAR = auto()
    LOGARITHMIC = auto()
    MONOTONE = auto()
    OTHER = auto()


class Scale(NamedTuple):
    shape: Shape
    name: str  # The column's, or the variable's own if it does not follow its column.
    rate: float = 1.0  # Per 1 of the column or of its natural logarithm. Only a sign, if merely monotone.


def scale_of(design: Design, variable: Variable) -> Scale:
    column = design.rows.variables[variable].column
    raw, values = design.rows.take(column.values), design.rows.numbers(variable).high
    name = column.name or variable.name
    if np.array_equal(raw, values):
        return Scale(Shape.LINEAR, name)
    is_logged = any("log" in step for step, _ in variable.steps)
    if is_logged and raw.min() > 0 and (rate := _rate(np.log(raw), values)):
        return Scale(Shape.LOGARITHMIC, name, rate)
    if rate := _rate(raw, values):
        return Scale(Shape.LINEAR, name, rate)
    steps = np.diff(values[np.argsort(raw)])
    if (steps >= 0).all() or (steps <= 0).all():
        return Scale(Shape.MONOTONE, name, np.sign(steps.sum()))
    return Scale(Shape.OTHER, variable.name)


def _rate(x: np.ndarray, y: np.ndarray) -> float | None:
    """The slope, if the points lie on a line."""
    low, high = x.argmin(), x.argmax()
    if not x[high] > x[low]:
        return None
    rate = (y[high] - y[low]) / (x[high] - x[low])
    return rate if np.abs(y - y[low] - rate * (x - x[low])).max() <= 1e-9 * np.ptp(y) else None
