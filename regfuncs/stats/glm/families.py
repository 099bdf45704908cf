"""The kinds of response. Each ties its mean to the linear predictor, `eta`, by its canonical link."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import special


@dataclass(frozen=True)
class Response(ABC):
    """`y` is per unit of `size`, which is a row's trials or exposure times how often the row occurs."""

    y: np.ndarray
    size: np.ndarray | None = None

    most: ClassVar[float]  # The largest y that there can be.

    @staticmethod
    @abstractmethod
    def link(mean: np.ndarray) -> np.ndarray: ...

    @staticmethod
    @abstractmethod
    def mean(eta: np.ndarray) -> np.ndarray: ...

    @staticmethod
    @abstractmethod
    def variance(eta: np.ndarray) -> np.ndarray:
        """For a size of 1. It is also the slope of the mean."""

    @abstractmethod
    def residuals(self, eta: np.ndarray) -> np.ndarray:
        """y less its mean, with all its digits however close they are to a bound."""

    @abstractmethod
    def deviances(self, eta: np.ndarray) -> np.ndarray:
        """For each row, twice the log-likelihood by which it falls short of a perfect fit."""

    def sized(self, values: np.ndarray) -> np.ndarray:
        return values if self.size is None else values * self.size

    def take(self, rows: np.ndarray | slice) -> "Response":
        return replace(self, y=self.y[rows], size=None if self.size is None else self.size[rows])

    @property
    def null_eta(self) -> float:
        """That of a model with only an intercept."""
        return float(self.link(np.average(self.y, weights=self.size)))

    @property
    def bounds(self) -> np.ndarray:
        """-1 or 1 for a row that is best fitted by an infinite eta of that sign, and 0 for the rest."""
        return (self.y == self.most).astype(float) - (self.y == 0)


class Binomial(Response):
    most = 1.0
    link = staticmethod(special.logit)

    @staticmethod
    def mean(eta: np.ndarray) -> np.ndarray:
        return 1 / (1 + np.exp(-eta))

    @staticmethod
    def variance(eta: np.ndarray) -> np.ndarray:
        odds = np.exp(-np.abs(eta))
        return odds / (1 + odds) ** 2

    def residuals(self, eta: np.ndarray) -> np.ndarray:
        return self.y * self.mean(-eta) - (1 - self.y) * self.mean(eta)

    def deviances(self, eta: np.ndarray) -> np.ndarray:
        y = self.y
        losses = np.log1p(np.exp(-np.abs(eta))) + np.where(eta > 0, 1 - y, -y) * eta
        if self.size is not None:
            losses -= special.entr(y) + special.entr(1 - y)
        return 2 * self.sized(np.maximum(losses, 0))


class Poisson(Response):
    most = np.inf

    @staticmethod
    def link(mean: np.ndarray) -> np.ndarray:
        return np.log(mean)

    @staticmethod
    def mean(eta: np.ndarray) -> np.ndarray:
        return np.exp(eta)

    variance = mean

    def residuals(self, eta: np.ndarray) -> np.ndarray:
        return self.y - np.exp(eta)

    def deviances(self, eta: np.ndarray) -> np.ndarray:
        gap = eta - np.log(self.y)  # In this form, large counts do not cancel.
        return 2 * self.sized(np.where(self.y > 0, self.y * (np.expm1(gap) - gap), np.exp(eta)))
