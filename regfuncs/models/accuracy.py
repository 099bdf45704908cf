"""How far predictions fell from the values that followed."""

from typing import NamedTuple

import numpy as np


class Accuracy(NamedTuple):
    rmse: float
    mae: float
    mape: float  # A fraction. NaN if an actual value is zero.

    @classmethod
    def of(cls, actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray | None = None) -> "Accuracy":
        errors = np.abs(actual - predicted)
        shares = errors / np.where(actual == 0, np.nan, np.abs(actual))
        squared, absolute, share = np.average([errors**2, errors, shares], axis=1, weights=weights)
        return cls(np.sqrt(squared), absolute, share)
