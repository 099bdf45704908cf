"""Counts, sums, means and sums of squares of several samples at once, without loss of digits.

Means are held in double-double, because the tests subtract means that may share most of their digits.
Each sample is divided by a power of two, which is exact, so that no square overflows or underflows.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..double_double import power_of_two_above, two_product, two_sum

_TINY = np.finfo(float).tiny  # Keeps a sample of zeros from having the largest unit.


@dataclass(frozen=True)
class Moments:
    """Each array has an entry per sample, except `scaled_deviations`, which has one per value."""

    count: np.ndarray
    total: np.ndarray
    mean: np.ndarray
    mean_rest: np.ndarray  # What rounding took from `mean`.
    unit: np.ndarray  # The power of two in which the scaled figures are measured.
    scaled_deviations: np.ndarray
    scaled_ss: np.ndarray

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
    return _moments(np.concatenate(samples), [len(sample) for sample in samples])


def moments_of_rows(table: np.ndarray) -> Moments:
    return _moments(table.ravel(), np.full(len(table), table.shape[1]))


def _moments(values: np.ndarray, lengths: Sequence[int] | np.ndarray) -> Moments:
    count = np.asarray(lengths)
    starts = count.cumsum() - count
    work = np.abs(values)  # Reused below: on long samples, a new array costs more than the arithmetic.
    unit = power_of_two_above(np.maximum.reduceat(work, starts) + _TINY)
    scaled = values / unit.repeat(count)

    # Rounded to a grid this coarse, the values add up exactly (Rump, Ogita and Oishi 2008).
    grid = 4.0 * 2 ** len(values).bit_length()
    coarse = np.subtract(np.add(scaled, grid, out=work), grid, out=work)
    coarse_total = np.add.reduceat(coarse, starts)
    total, total_rest = two_sum(coarse_total, np.add.reduceat(np.subtract(scaled, coarse, out=work), starts))
    mean = total / count
    product, product_rest = two_product(mean, count.astype(float))
    mean, mean_rest = two_sum(mean, ((total - product) - product_rest + total_rest) / count)

    deviations = np.subtract(scaled, mean.repeat(count), out=scaled)
    mean_rest[~np.logical_or.reduceat(deviations != 0, starts)] = 0  # A constant has no spread at all.
    deviations -= mean_rest.repeat(count)
    ss = np.add.reduceat(np.square(deviations, out=work), starts)
    return Moments(count, total * unit, mean * unit, mean_rest * unit, unit, deviations, ss)
