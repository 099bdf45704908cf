"""A curve and the data that it is to fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..double_double import power_of_two_above
from .derivatives import differentiate


@dataclass(frozen=True)
class Problem:
    """`curve` takes the parameters and the predictors. A `theta` is one set of parameters, or a row for each."""

    curve: Callable[[Sequence[Any], Sequence[Any]], Any]
    names: Sequence[str]
    x: np.ndarray  # A row for each predictor.
    y: np.ndarray
    root_weights: np.ndarray
    # Of parameters: whether a wave in the curve is too fast for the rows to show, and so fits as a slower one does.
    is_aliased: Callable[[Sequence[Any]], Any]

    @cached_property
    def scale(self) -> np.ndarray:
        """Weights under which the largest y is near 1, so that no sum of squares overflows."""
        return self.root_weights / power_of_two_above(np.abs(self.y * self.root_weights).max())

    @cached_property
    def about_mean(self) -> float:
        """The sum of squares that a flat line leaves."""
        mean = np.average(self.y, weights=np.square(self.root_weights / self.root_weights.max()))
        return np.square((self.y - mean) * self.scale).sum()

    def function(self, parameters: Sequence[Any]) -> Any:
        return self.curve(parameters, list(self.x))

    def residuals(self, theta: np.ndarray) -> np.ndarray:
        return (self.y - self.function(_each(theta))) * self.scale

    def sum_of_squares(self, theta: np.ndarray) -> np.ndarray:
        """Infinite where the curve is undefined."""
        total = np.square(self.residuals(theta)).sum(axis=-1)
        return np.where(np.isnan(total) | ~np.isfinite(theta).all(axis=-1), np.inf, total)

    def aliased(self, theta: np.ndarray) -> np.ndarray:
        return self.is_aliased(_each(theta))

    def linearized(self, theta: np.ndarray, by: Sequence[int] | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The residuals, and the curve's derivatives by the parameters `by`, or else by all."""
        by = range(len(self.names)) if by is None else by
        values, slopes = differentiate(self.function, _each(theta), by)
        return (self.y - values) * self.scale, slopes * self.scale[:, None]

    def thinned(self, most: int) -> "Problem":
        """Rows spread evenly through the order of the first predictor."""
        if len(self.y) <= most:
            return self
        # Unevenly, so as not to keep step with a cycle in the data.
        places = (np.arange(most) + np.arange(most) ** 2 * 0.618034 % 1) * len(self.y) / most
        rows = np.argsort(self.x[0], kind="stable")[places.astype(int)]
        return replace(self, x=self.x[:, rows], y=self.y[rows], root_weights=self.root_weights[rows])


def unit_columns(slopes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Columns whose largest entry is 1, and what each was divided by. The units of a parameter then do not matter."""
    sizes = np.abs(slopes).max(axis=-2, keepdims=True)
    sizes[sizes == 0] = 1
    return slopes / sizes, sizes[..., 0, :]


def _each(theta: np.ndarray) -> list[np.ndarray]:
    return list(theta.T[..., None])
