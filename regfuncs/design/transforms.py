"""A variable's values, from a whole column. Rows are chosen afterwards."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ..cells.categories import as_written
from ..cells.columns import Column
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair
from .expressions import evaluation
from .expressions.evaluation import EXACT, Lookup, evaluate
from .expressions.tree import Call, Node, call
from .terms import Variable

# What was learnt from the fitted rows, and must hold for new ones: the mean and SD of what is centred or scaled.
Centres: TypeAlias = dict[Node, tuple[float, float]]


@dataclass(frozen=True)
class Transformed:
    """`values` is NaN where the column has a gap, and infinite where the result is undefined."""

    column: Column
    values: np.ndarray
    low: np.ndarray = field(default_factory=lambda: EXACT)  # What rounding took from sums and whole powers.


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
        column = as_categories(column)
    if variable.steps:
        require_numbers(column, variable.name)
    if variable.formula is None:
        return Transformed(column, column.values)
    formula = settled(variable.formula, lambda _: column.values, centres, used)
    return Transformed(column, *evaluate(formula, lambda _: column.values))


def as_categories(column: Column, known: Collection[str] = ()) -> Column:
    """Derived categories have no cells to read again."""
    return column if column.levels is not None and not len(column.cells) else as_written(column, known)


def require_numbers(column: Column, name: str) -> None:
    if column.levels is not None:
        raise RegfuncsError(f"{quote(name)} needs numbers, but the column holds words.")


def settled(node: Node, lookup: Lookup, centres: Centres, used: np.ndarray | None = None) -> Node:
    """With center( ) and scale( ) as plain arithmetic."""
    if not isinstance(node, Call):
        return node
    arguments = tuple(settled(argument, lookup, centres, used) for argument in node.arguments)
    if node.function not in ("center", "scale"):
        return replace(node, arguments=arguments)
    if node not in centres:
        values = np.atleast_1d(evaluate(arguments[0], lookup).high)
        values = values[np.isfinite(values) & (True if used is None or len(values) == 1 else used)]
        centres[node] = (
            values.mean() if len(values) else 0.0,
            values.std(ddof=1) if values[1:].size else 0.0,
        )
    mean, spread = centres[node]
    centred = call("-", arguments[0], mean)
    return centred if node.function == "center" else call("/", centred, spread)


def derivative(variable: Variable, values: np.ndarray, centres: Centres) -> Pair:
    """How fast a variable changes with its column, at these values of the column. NaN where it is undefined."""
    if variable.formula is None:
        return Pair(np.ones_like(values), np.zeros_like(values))
    formula = settled(variable.formula, lambda _: values, centres)
    high, low = evaluate(evaluation.derivative(formula, variable.column), lambda _: values)
    is_defined = np.isfinite(evaluate(formula, lambda _: values).high) & np.isfinite(high)
    return Pair(np.where(is_defined, high, np.nan), low + np.zeros_like(values))
