"""Terms become numeric columns, by a coding that can be replayed on new rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from .. import limits
from ..cells.categories import find_level
from ..cells.names import listed, name_key
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair, multiply
from .expressions.evaluation import is_whole_power
from .rows import Rows
from .terms import ModelSpec, Variable, term_name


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
    def categorical(self) -> set[Variable]:
        return {
            factor.variable for term in self.terms for factor in term.factors if factor.levels is not None
        }

    @property
    def is_plain(self) -> bool:
        """Whether each term is a numeric column as it stands."""
        return all(
            len(term.factors) == 1 and term.factors[0].levels is None and term.factors[0].variable.is_plain
            for term in self.terms
        )

    @property
    def powers(self) -> tuple[int, ...]:
        """The columns of the longest polynomial in one variable."""
        families: dict[int, list[int]] = {}
        for term in self.terms:
            first, *others = term.factors
            is_power = all(step == "power" and is_whole_power(n) for step, n in first.variable.steps)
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
            numbers = [rows.numbers(f.variable) for f in term.factors if f.levels is None]
            high, low = reduce(multiply, numbers) if numbers else Pair(np.ones(shape[0]), np.zeros(()))
            if len(numbers) > 1:
                rows.require_finite(high, term.name)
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
    levels = {v: _levels(v, rows) for v in spec.variables if rows.variables[v].column.levels is not None}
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


def _categories(variable: Variable, rows: Rows) -> tuple[list[str], np.ndarray]:
    """The categories that occur, in the order of their codes, and each row's place among them."""
    column = rows.variables[variable].column
    codes, places = np.unique(rows.take(column.values), return_inverse=True)
    what = f"categories in {quote(variable.name)}"
    limits.require_within(len(codes), limits.CATEGORIES, what, "Group them, or leave it out.")
    return [(column.levels or ())[int(code)] for code in codes.tolist()], places


def _levels(variable: Variable, rows: Rows) -> tuple[str, ...]:
    """In order of the alphabet or of size, so that the order of the rows does not matter; the baseline first."""
    column = rows.variables[variable].column
    if column.is_identifier and not column.is_ordered:
        raise RegfuncsError(
            f"{quote(variable.name)} is an identifier: its words all differ, so it cannot be a predictor. "
            "Leave that column out."
        )
    levels = _categories(variable, rows)[0]
    if not column.is_ordered:
        levels.sort(key=lambda level: (name_key(level), level))
    if variable.baseline is not None:
        if (baseline := find_level(levels, variable.baseline)) is None:
            raise RegfuncsError(
                f"{quote(variable.name)} has no category {quote(variable.baseline)}. It has {listed(levels, 4)}.",
                "#NAME?",
            )
        levels.insert(0, levels.pop(baseline))
    return tuple(levels)


def _dummy_positions(term: CodedTerm, rows: Rows) -> tuple[np.ndarray | slice, np.ndarray | int]:
    """The rows in which a term is not zero by its categories, and the one column that each falls in."""
    if all(factor.levels is None for factor in term.factors):
        return slice(None), term.columns.start
    offsets, inside = np.zeros(rows.used.sum(), np.intp), np.ones(rows.used.sum(), bool)
    for factor in term.factors:
        if factor.levels is not None:
            dummies = level_numbers(factor.variable, factor.levels, rows) - factor.has_baseline
            offsets = offsets * (len(factor.levels) - factor.has_baseline) + dummies
            inside &= dummies >= 0
    return np.flatnonzero(inside), term.columns.start + offsets[inside]


def level_numbers(variable: Variable, levels: Sequence[str], rows: Rows) -> np.ndarray:
    known = {level: number for number, level in enumerate(levels)}
    found, places = _categories(variable, rows)
    matches = [known[level] if level in known else find_level(levels, level) for level in found]
    numbers = np.array([-1 if match is None else match for match in matches], np.intp)[places]
    if len(unseen := np.flatnonzero(numbers < 0)):
        raise RegfuncsError(
            f"{quote(variable.name)} is {quote(found[places[unseen[0]]])} in row {rows.number(unseen[0]):,} of new_x, "
            f"a category that the model has not seen. It knows {listed(levels, 3)}."
        )
    return numbers
