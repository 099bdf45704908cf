"""Average marginal effects: how a probability or a rate changes with each predictor, averaged over the rows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...design.grid import ReferenceGrid, Source
from ...stats.double_double import Pair
from .model import GeneralizedModel

MOST_CATEGORIES = 50
SLOPE = "per 1"


class Margin(NamedTuple):
    """NaN where it cannot be estimated. The error is by the delta method."""

    predictor: str
    change: str
    value: float
    stderr: float

    @property
    def is_slope(self) -> bool:
        return self.change == SLOPE


def marginal_effects(model: GeneralizedModel) -> list[Margin]:
    """A slope for a number, and a change for a category or a column of 0 and 1."""
    grid = ReferenceGrid(model.design)
    found = [effect for column in grid.sources for effect in _Averages(model, grid, column).effects()]
    if not found:
        return []
    names, changes, values, gradients = zip(*found, strict=True)
    known, stderr = model.estimate(Pair(np.array(gradients), np.zeros((len(names), len(model.coef)))))
    return list(map(Margin, names, changes, np.where(np.isnan(known), np.nan, values), stderr))


class _Averages:
    """Each figure comes with its gradient in the coefficients."""

    def __init__(self, model: GeneralizedModel, grid: ReferenceGrid, column: int) -> None:
        self.model, self.grid, self.column = model, grid, column
        self.source: Source = grid.sources[column]
        terms = model.design.coding.terms
        self.terms = [term for term in terms if column in (f.variable.column for f in term.factors)]
        self.places = [model.has_intercept + j for term in self.terms for j in term.columns]
        self.at = {
            f.variable.column: grid.sources[f.variable.column].values for t in self.terms for f in t.factors
        }
        sizes = model.response.sized(np.ones(model.observations))
        self.shares = sizes / sizes.sum()

    def effects(self) -> Iterator[tuple[str, str, float, np.ndarray]]:
        source = self.source
        if not self.places or self.grid.tied_to(self.column) or len(source.levels or ()) > MOST_CATEGORIES:
            return
        if source.levels is None and list(source.usual_values) != [0, 1]:
            yield source.name, SLOPE, *self._slope()
            return
        first, *others = source.levels or (0, 1)
        columns = [j - self.model.has_intercept for j in self.places]
        rest = self.model.fit.eta - self.model.x[:, columns] @ self.model.coef[self.places]
        base, base_gradient = self._mean_at(first, rest)
        for level in others:
            mean, gradient = self._mean_at(level, rest)
            yield source.name, f"{level} vs {first}", mean - base, gradient - base_gradient

    def _slope(self) -> tuple[float, np.ndarray]:
        model, rates = self.model, self._columns(self.at, self.column)
        eta, slopes = model.fit.eta, rates @ model.coef[self.places]
        weights = self.shares * model.response.variance(eta)
        gradient = self._summed(weights * slopes * (-np.tanh(eta / 2) if model.is_logistic else 1))
        gradient[self.places] += weights @ rates
        return weights @ slopes, gradient

    def _mean_at(self, value: Any, rest: np.ndarray) -> tuple[float, np.ndarray]:
        columns = self._columns(self.at | {self.column: [value]}, None)
        eta = rest + columns @ self.model.coef[self.places]
        weights = self.shares * self.model.response.variance(eta)
        gradient = self._summed(weights)
        gradient[self.places] = weights @ np.broadcast_to(columns, (len(eta), len(self.places)))
        return self.shares @ self.model.mean_of(eta), gradient

    def _columns(self, at: dict[int, Any], slope_in: int | None) -> np.ndarray:
        parts = [self.grid.term_rows(term, at, slope_in).high for term in self.terms if term.columns]
        height = max(map(len, parts))
        return np.hstack([np.broadcast_to(part, (height, part.shape[1])) for part in parts])

    def _summed(self, weights: np.ndarray) -> np.ndarray:
        return np.append([weights.sum()] * self.model.has_intercept, weights @ self.model.x)
