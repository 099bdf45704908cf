"""Terms become numeric columns, by a coding that can be replayed on new rows."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from .. import limits
from ..cells.columns import Column, Frame
from ..cells.names import listed, name_key
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair, multiply, two_sum
from .terms import ModelSpec, Variable, term_name

_FUNCTIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "exp": np.exp,
}


@dataclass(frozen=True)
class Rows:
    """The rows in use of some columns, which are keyed by their position in the model's table."""

    columns: Mapping[int, Column]
    used: np.ndarray
    frame: Frame  # Any that shares these rows.

    def values(self, column: int) -> np.ndarray:
        values = self.columns[column].values
        return values if self.used.all() else values[self.used]

    def number(self, position: int) -> int:
        """The user's number for a row in use."""
        return self.frame.row_number(int(np.flatnonzero(self.used)[position]))


@dataclass(frozen=True)
class Factor:
    """A variable within a term. With `levels`, it is dummies for all of them or all but the first."""

    variable: Variable
    levels: tuple[str, ...] | None = None
    has_baseline: bool = False

    @property
    def names(self) -> list[str]:
        if self.levels is None:
            return [self.variable.name]
        return [f"{self.variable.name}[{level}]" for level in self.levels[self.has_baseline :]]


@dataclass(frozen=True)
class CodedTerm:
    name: str
    factors: tuple[Factor, ...]
    columns: range  # Its place in x.


@dataclass(frozen=True)
class Coding:
    terms: tuple[CodedTerm, ...]

    def notes(self, *, baselines: bool) -> list[str]:
        """What each set of dummies is compared with, or else which had a single category."""
        factors = dict.fromkeys(f for term in self.terms for f in term.factors if f.has_baseline)
        return [
            f"The categories of {quote(f.variable.name)} are compared with the baseline {quote(f.levels[0])}."
            if baselines
            else f"{quote(f.variable.name)} is {quote(f.levels[0])} in every row used, so it was dropped."
            for f in factors
            if f.levels and (len(f.levels) > 1) == baselines
        ]

    @property
    def names(self) -> list[str]:
        return [":".join(parts) for term in self.terms for parts in product(*(f.names for f in term.factors))]

    @property
    def is_plain(self) -> bool:
        """Whether each term is a numeric column as it stands."""
        return all(
            len(term.factors) == 1 and term.factors[0].levels is None and not term.factors[0].variable.steps
            for term in self.terms
        )

    @property
    def powers(self) -> tuple[int, ...]:
        """The columns of the longest polynomial in one variable."""
        families: dict[int, list[int]] = {}
        for term in self.terms:
            first, *others = term.factors
            is_power = all(step == "power" and _is_whole_power(n) for step, n in first.variable.steps)
            if is_power and not others and first.levels is None:
                families.setdefault(first.variable.column, []).extend(term.columns)
        longest = max(families.values(), key=len, default=[])
        return tuple(longest) if len(longest) > 1 else ()

    def encode(self, rows: Rows) -> tuple[np.ndarray, np.ndarray | None]:
        """x, and what rounding took from its powers and products, if anything."""
        shape = (int(rows.used.sum()), self.terms[-1].columns.stop if self.terms else 0)
        limits.require_within(
            math.prod(shape), limits.MODEL_CELLS, "cells in the model", "Use fewer rows or terms."
        )
        x, x_low = np.zeros(shape, order="F"), None
        for term in self.terms:
            numbers = [evaluate(f.variable, rows) for f in term.factors if f.levels is None]
            high, low = reduce(multiply, numbers) if numbers else Pair(np.ones(shape[0]), np.zeros(()))
            if len(numbers) > 1:
                _require_finite(high, term.name, rows)
            parts = [(x, high)]
            if low.any():
                x_low = np.zeros(shape, order="F") if x_low is None else x_low
                parts.append((x_low, low))
            where, columns = _dummy_positions(term, rows)
            for matrix, values in parts:
                matrix[where, columns] = values[where]
        return x, x_low


def plan_coding(spec: ModelSpec, rows: Rows) -> Coding:
    """As in R, categories need a baseline where the term without them is in the model too."""
    levels = {
        variable: _levels(variable, rows)
        for term in spec.terms
        for variable in term
        if variable.as_categories or rows.columns[variable.column].levels is not None
    }
    present: set[frozenset[Variable]] = set(map(frozenset, spec.terms)) if levels else set()
    if spec.intercept:
        present.add(frozenset())
    terms, width = [], 0
    for term in spec.terms:
        factors, size = tuple(map(Factor, term)), 1
        if levels:
            factors = tuple(
                Factor(v, levels.get(v), v in levels and frozenset(term) - {v} in present) for v in term
            )
            size = math.prod(len(f.levels) - f.has_baseline for f in factors if f.levels)
            if len(term) == 1 and term[0] in levels:
                present.add(frozenset())  # A full set of dummies does the intercept's work.
        terms.append(CodedTerm(term_name(term), factors, range(width, width + size)))
        width += size
    limits.require_within(width, limits.MODEL_COLUMNS, "model columns", "Use fewer terms or categories.")
    return Coding(tuple(terms))


def evaluate(variable: Variable, rows: Rows) -> Pair:
    """A numeric variable. Sums and whole powers are formed in double-double, so as not to round first."""
    value = Pair(rows.values(variable.column), np.zeros(()))
    for step, amount in variable.steps:
        if step == "add":
            high, error = two_sum(value.high, amount)
            value = two_sum(high, error + value.low)
        elif step == "power" and _is_whole_power(amount):
            value = reduce(multiply, [value] * int(amount))
        else:
            value = Pair(
                value.high**amount if step == "power" else _FUNCTIONS[step](value.high), np.zeros(())
            )
        _require_finite(value.high, variable.name, rows, variable.column)
    return value


def _is_whole_power(amount: float) -> bool:
    return amount > 0 and amount.is_integer()


def _require_finite(values: np.ndarray, name: str, rows: Rows, column: int | None = None) -> None:
    if len(bad := np.flatnonzero(~np.isfinite(values))):
        value = "" if column is None else f", where the value is {rows.values(column)[bad[0]]:g}"
        raise RegfuncsError(
            f"{quote(name)} is undefined or too large in row {rows.number(bad[0]):,}{value}. "
            "Leave that row out or change the model.",
            "#NUM!",
        )


def _categories(variable: Variable, rows: Rows) -> tuple[list[str], np.ndarray]:
    """The categories that occur, in the order of their codes or values, and each row's place among them."""
    values, places = np.unique(rows.values(variable.column), return_inverse=True)
    limits.require_within(
        len(values),
        limits.CATEGORIES,
        f"categories in {quote(variable.name)}",
        "Group them, or leave it out.",
    )
    words = rows.columns[variable.column].levels
    return [words[int(v)] if words else repr(v + 0.0).removesuffix(".0") for v in values.tolist()], places


def _levels(variable: Variable, rows: Rows) -> tuple[str, ...]:
    """In order of the alphabet or of size, so that the order of the rows does not matter; the baseline first."""
    column = rows.columns[variable.column]
    if variable.steps:
        raise RegfuncsError(f"{quote(variable.name)} needs numbers, but the column holds words.")
    if column.is_identifier:
        raise RegfuncsError(
            f"{quote(variable.name)} is an identifier: its words all differ, so it cannot be a predictor. "
            "Leave that column out."
        )
    levels = _categories(variable, rows)[0]
    if column.levels:
        levels.sort(key=name_key)
    if variable.baseline is not None:
        keys, wanted = list(map(name_key, levels)), name_key(variable.baseline)
        wanted = wanted if wanted in keys else {"true": "1", "false": "0"}.get(wanted, wanted)
        if wanted not in keys:
            raise RegfuncsError(
                f"{quote(variable.name)} has no category {quote(variable.baseline)}. It has {listed(levels, 4)}.",
                "#NAME?",
            )
        levels.insert(0, levels.pop(keys.index(wanted)))
    return tuple(levels)


def _dummy_positions(term: CodedTerm, rows: Rows) -> tuple[np.ndarray | slice, np.ndarray | int]:
    """The rows in which a term is not zero by its categories, and the one column that each falls in."""
    if all(factor.levels is None for factor in term.factors):
        return slice(None), term.columns.start
    offsets, inside = np.zeros(rows.used.sum(), np.intp), np.ones(rows.used.sum(), bool)
    for factor in term.factors:
        if factor.levels is not None:
            dummies = _level_numbers(factor.variable, factor.levels, rows) - factor.has_baseline
            offsets = offsets * (len(factor.levels) - factor.has_baseline) + dummies
            inside &= dummies >= 0
    return np.flatnonzero(inside), term.columns.start + offsets[inside]


def _level_numbers(variable: Variable, levels: Sequence[str], rows: Rows) -> np.ndarray:
    known = {name_key(level): number for number, level in enumerate(levels)}
    found, places = _categories(variable, rows)
    numbers = np.array([known.get(name_key(level), -1) for level in found], np.intp)[places]
    if len(unseen := np.flatnonzero(numbers < 0)):
        raise RegfuncsError(
            f"{quote(variable.name)} is {quote(found[places[unseen[0]]])} in row {rows.number(unseen[0]):,} of new_x, "
            f"a category that the model has not seen. It knows {listed(levels, 3)}."
        )
    return numbers
