"""Summary statistics of one sample, defined as Excel's functions define them."""

import numpy as np

from ..distributions import t_critical
from .moments import moments_of


class Description:
    """NaN marks a statistic that the sample is too small or too even to have."""

    total = 0.0
    mean = median = mode = variance = standard_deviation = standard_error = skewness = kurtosis = np.nan

    def __init__(self, values: np.ndarray) -> None:
        self.ascending = np.sort(values)
        self.count = n = len(values)
        if n == 0:
            return
        moments = moments_of(values)
        self.total, self.mean = moments.total[0], moments.mean[0]
        self.variance, self.standard_deviation = moments.variance[0], moments.standard_deviation[0]
        self.standard_error = self.standard_deviation / np.sqrt(n)
        self.median = self.ascending[(n - 1) // 2] / 2 + self.ascending[n // 2] / 2
        self.mode = _mode(values, self.ascending)
        z = moments.scaled_deviations / np.sqrt(moments.scaled_ss[0] / (n - 1))
        squares = z * z
        if n > 2:
            self.skewness = (squares * z).sum() * n / ((n - 1) * (n - 2))
        if n > 3:
            fourth_powers = (squares * squares).sum() * n * (n + 1) / (n - 1)
            self.kurtosis = (fourth_powers - 3 * (n - 1) ** 2) / ((n - 2) * (n - 3))

    def margin_of_error(self, confidence: float) -> float:
        return t_critical((1 - confidence) / 2, self.count - 1) * self.standard_error

    def smallest(self, k: int) -> float:
        return self.ascending[k - 1] if k <= self.count else np.nan

    def largest(self, k: int) -> float:
        return self.ascending[-k] if k <= self.count else np.nan


def _mode(values: np.ndarray, ascending: np.ndarray) -> float:
    """Of the commonest values, the one that comes first in the data, as MODE chooses."""
    starts = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1], [True]]))
    counts = starts[1:] - starts[:-1]
    if counts.max() == 1:
        return np.nan
    commonest = ascending[starts[:-1][counts == counts.max()]]
    return values[np.isin(values, commonest).argmax()]
