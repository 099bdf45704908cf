"""Counts, sums, means and sums of squares of several samples at once, without loss of digits.

Means are held in double-double, because the tests subtract means that may share most of their digits.
Each sample is divided by a power of two, which is exact, so that no square overflows or underflows.
"""

from collections.abc import Sequence

import numpy as np

from ..double_double import power_of_two_above, two_product, two_sum

_TINY = np.finfo(float).tiny  # Keeps a sample of zeros from having the largest unit.


class Moments:
    """Of consecutive samples. Each array has an entry per sample, but `scaled_deviations` one per value."""

    def __init__(self, values: np.ndarray, lengths: Sequence[int] | np.ndarray) -> None:
        self.count = count = np.asarray(lengths)
        starts = count.cumsum() - count
        work = np.abs(values)  # Reused below: on long samples, a new array costs more than the arithmetic.
        # The scaled figures are measured in this power of two.
        self.unit = unit = power_of_two_above(np.maximum.reduceat(work, starts) + _TINY)
        scaled = values / unit.repeat(count)

        # Rounded to a grid this coarse, the values add up exactly (Rump, Ogita and Oishi 2008).
        grid = 4.0 * 2 ** len(values).bit_length()
        coarse = np.subtract(np.add(scaled, grid, out=work), grid, out=work)
        coarse_total = np.add.reduceat(coarse, starts)
        fine_total = np.add.reduceat(np.subtract(scaled, coarse, out=work), starts)
        total, total_rest = two_sum(coarse_total, fine_total)
        mean = total / count
        product, product_rest = two_product(mean, count.astype(float))
        mean, mean_rest = two_sum(mean, ((total - product) - product_rest + total_rest) / count)

        self.scaled_deviations = deviations = np.subtract(scaled, mean.repeat(count), out=scaled)
        mean_rest[~np.logical_or.reduceat(deviations != 0, starts)] = 0  # A constant has no spread at all.
        deviations -= mean_rest.repeat(count)
        self.scaled_ss = np.add.reduceat(np.square(deviations, out=work), starts)
        self.total, self.mean = total * unit, mean * unit
        self.mean_rest = mean_rest * unit  # What rounding took from `mean`.

    @property
    def variance(self) -> np.ndarray:
        return self.scaled_ss / (self.count - 1) * self.unit * self.unit

    @property
    def standard_deviation(self) -> np.ndarray:
        return np.sqrt(self.scaled_ss / (self.count - 1)) * self.unit

    def ss_in(self, unit: float) -> np.ndarray:
        """The sums of squared deviations, with the values measured in `unit`."""
        return self.scaled_ss * (self.unit / unit) ** 2

    def mean_less(self, other: "Moments") -> np.ndarray:
        return (self.mean - other.mean) + (self.mean_rest - other.mean_rest)

    def mean_difference(self, i: int | np.ndarray, j: int | np.ndarray) -> np.ndarray:
        return (self.mean[i] - self.mean[j]) + (self.mean_rest[i] - self.mean_rest[j])


def moments_of(*samples: np.ndarray) -> Moments:
    """Of samples that may differ in length. None may be empty."""
    return Moments(np.concatenate(samples), [len(sample) for sample in samples])


def moments_of_rows(table: np.ndarray) -> Moments:
    return Moments(table.ravel(), np.full(len(table), table.shape[1]))
