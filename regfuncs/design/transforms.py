"""A variable's values, from a whole column. Rows are chosen afterwards."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.categories import as_written
from ..cells.columns import Column
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair, multiply, two_sum
from .terms import Variable, is_whole_power

_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
}
_DERIVATIVES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "log": np.reciprocal,
    "log10": lambda x: 1 / (x * np.log(10)),
    "sqrt": lambda x: 0.5 / np.sqrt(x),
    "exp": np.exp,
}
_EXACT = np.zeros(())

# What was learnt from the fitted rows, and must hold for new ones: each mean, by its column and earlier steps.
Centres: TypeAlias = dict[tuple[object, ...], float]


@dataclass(frozen=True)
class Transformed:
    """`values` is NaN where the column has a gap, and infinite where the result is undefined."""

    column: Column
    values: np.ndarray
    low: np.ndarray = field(default_factory=lambda: _EXACT)  # What rounding took from sums and whole powers.


class Logarithm(NamedTuple):
    """A variable that is the logarithm of a column plus `shift`. `name` is what stands in its brackets."""

    name: str
    log_of_base: float
    shift: float


def logarithm_of(variable: Variable) -> Logarithm | None:
    *inner, (last, _) = variable.steps or [("", 0.0)]
    if last not in ("log", "log10") or any(step != "add" for step, _ in inner):
        return None
    name = variable.name.partition("(")[2][:-1]
    return Logarithm(name, 1.0 if last == "log" else np.log(10), sum(amount for _, amount in inner))


def transform(
    variable: Variable, column: Column, centres: Centres, used: np.ndarray | None = None
) -> Transformed:
    """A mean that `centres` lacks is taken over the rows `used`, or else over all, and is added to it."""
    if variable.as_categories:
        column = as_written(column)
    if not variable.steps:
        return Transformed(column, column.values)
    if column.levels is not None:
        raise RegfuncsError(f"{quote(variable.name)} needs numbers, but the column holds words.")
    value, gaps = Pair(column.values, _EXACT), np.isnan(column.values)
    undefined = np.zeros_like(gaps)
    for place, (step, amount) in enumerate(variable.steps):
        if step == "center":
            rows = np.isfinite(value.high) if used is None else used
            mean = value.high[rows].mean() if rows.any() else 0.0
            step, amount = "add", -centres.setdefault((variable.column, *variable.steps[:place]), mean)
        value = _stepped(value, step, amount)
        undefined |= ~np.isfinite(value.high) & ~gaps
    return Transformed(column, np.where(undefined, np.inf, value.high), value.low)


def derivative(variable: Variable, values: np.ndarray, centres: Centres) -> Pair:
    """How fast a variable changes with its column, at these values of the column. NaN where it is undefined."""
    value, rate = Pair(values, _EXACT), Pair(np.ones_like(values), np.zeros_like(values))
    for place, (step, amount) in enumerate(variable.steps):
        if step == "center":
            step, amount = "add", -centres[(variable.column, *variable.steps[:place])]
        if step == "power":
            rate = multiply(multiply(rate, Pair(np.array(amount), _EXACT)), _stepped(value, step, amount - 1))
        elif step != "add":
            rate = multiply(rate, Pair(_DERIVATIVES[step](value.high), _EXACT))
        value = _stepped(value, step, amount)
        rate.high[~np.isfinite(value.high)] = np.nan
    return rate


def _stepped(value: Pair, step: str, amount: float) -> Pair:
    """Sums and whole powers are formed in double-double, so as not to round first."""
    if step == "add":
        high, error = two_sum(value.high, amount)
        return two_sum(high, error + value.low)
    if step == "power" and is_whole_power(amount):
        return reduce(multiply, [value] * int(amount))
    return Pair(value.high**amount if step == "power" else _FUNCTIONS[step](value.high), _EXACT)
