"""Covariances and Pearson correlations, each of the observations that its pair of variables shares."""

from dataclasses import dataclass

import numpy as np

from ..distributions import correlation_two_tailed
from .moments import moments_of, moments_of_rows


@dataclass(frozen=True)
class Association:
    """Each matrix has an entry for each pair. NaN marks what a pair has too few values, or too even ones, for."""

    observations: np.ndarray
    covariance: np.ndarray  # Of the population, which divides by n.
    correlation: np.ndarray

    @property
    def p_values(self) -> np.ndarray:
        """Two-tailed, against no correlation. Only the part below the diagonal is filled."""
        below = np.tri(len(self.correlation), k=-1, dtype=bool)
        p = np.full(below.shape, np.nan)
        p[below] = correlation_two_tailed(self.correlation[below], self.observations[below])
        return p


def associate(variables: np.ndarray) -> Association:
    """`variables` has a row for each variable, with NaN for a gap. None may be all gaps."""
    present = ~np.isnan(variables)
    if present.all():
        moments = moments_of_rows(variables)
        deviations = moments.scaled_deviations.reshape(variables.shape)
        products = deviations @ deviations.T
        counts, squares = np.full(products.shape, variables.shape[1]), products.diagonal()[:, None]
        return _association(counts, products, squares, moments.unit)
    moments = moments_of(*(values[kept] for values, kept in zip(variables, present, strict=True)))
    deviations, mask = np.zeros(variables.shape), present.astype(float)
    deviations[present] = moments.scaled_deviations
    counts, sums, squares = mask @ mask.T, deviations @ mask.T, np.square(deviations) @ mask.T
    shift = (
        sums * sums / counts
    )  # From each variable's own mean to that of the observations that a pair shares.
    products = deviations @ deviations.T - sums * sums.T / counts
    result = _association(counts.astype(int), products, squares - shift, moments.unit)
    cancels = shift > squares * 0.9
    for i, j in np.argwhere(np.tril(cancels | cancels.T, -1)):
        pair = associate(variables[[i, j]][:, present[i] & present[j]])
        result.covariance[[i, j], [j, i]] = pair.covariance[1, 0]
        result.correlation[[i, j], [j, i]] = pair.correlation[1, 0]
    return result


def _association(
    counts: np.ndarray, products: np.ndarray, squares: np.ndarray, unit: np.ndarray
) -> Association:
    """From sums of products and of squares of deviations, with each variable measured in its `unit`."""
    correlation = np.clip(products / np.sqrt(squares * squares.T), -1, 1)
    return Association(counts, products / counts * unit * unit[:, None], correlation)
