"""Summary statistics of one sample, defined as Excel's functions define them."""

from dataclasses import dataclass

import numpy as np

from ..distributions import t_critical
from .moments import moments_of


@dataclass(frozen=True)
class Description:
    """NaN marks a statistic that the sample is too small or too even to have."""

    ascending: np.ndarray
    total: float = 0.0
    mean: float = np.nan
    median: float = np.nan
    mode: float = np.nan
    variance: float = np.nan
    standard_deviation: float = np.nan
    skewness: float = np.nan
    kurtosis: float = np.nan

    @property
    def count(self) -> int:
        return len(self.ascending)

    @property
    def standard_error(self) -> float:
        return self.standard_deviation / np.sqrt(self.count)

    def margin_of_error(self, confidence: float) -> float:
        return t_critical((1 - confidence) / 2, self.count - 1) * self.standard_error

    def smallest(self, k: int) -> float:
        return self.ascending[k - 1] if k <= self.count else np.nan

    def largest(self, k: int) -> float:
        return self.ascending[-k] if k <= self.count else np.nan


def describe(values: np.ndarray) -> Description:
    ascending = np.sort(values)
    n = len(values)
    if n == 0:
        return Description(ascending)
    moments = moments_of(values)
    z = moments.scaled_deviations / np.sqrt(moments.scaled_ss[0] / (n - 1))
    squares = z * z
    skewness = kurtosis = np.nan
    if n > 2:
        skewness = (squares * z).sum() * n / ((n - 1) * (n - 2))
    if n > 3:
        kurtosis = ((squares * squares).sum() * n * (n + 1) / (n - 1) - 3 * (n - 1) ** 2) / (
            (n - 2) * (n - 3)
        )
    return Description(
        ascending,
        total=moments.total[0],
        mean=moments.mean[0],
        median=ascending[(n - 1) // 2] / 2 + ascending[n // 2] / 2,
        mode=_mode(values, ascending),
        variance=moments.variance[0],
        standard_deviation=moments.standard_deviation[0],
        skewness=skewness,
        kurtosis=kurtosis,
    )


def _mode(values: np.ndarray, ascending: np.ndarray) -> float:
    """Of the commonest values, the one that comes first in the data, as MODE chooses."""
    starts = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1], [True]]))
    counts = starts[1:] - starts[:-1]
    if counts.max() == 1:
        return np.nan
    commonest = ascending[starts[:-1][counts == counts.max()]]
    return values[np.isin(values, commonest).argmax()]
