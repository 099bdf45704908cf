"""Covariances and Pearson correlations, each of the observations that its pair of variables shares."""

import numpy as np

from ..distributions import correlation_two_tailed
from .moments import moments_of, moments_of_rows


class Association:
    """Each matrix has an entry for each pair. NaN marks what a pair has too few values, or too even ones, for."""

    def __init__(
        self, counts: np.ndarray, products: np.ndarray, squares: np.ndarray, unit: np.ndarray
    ) -> None:
        """From sums of products and of squares of deviations, with each variable measured in its `unit`."""
        self.observations = counts
        self.covariance = products / counts * unit * unit[:, None]  # Of the population, which divides by n.
        self.correlation = np.clip(products / np.sqrt(squares * squares.T), -1, 1)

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
        return Association(counts, products, squares, moments.unit)
    moments = moments_of(*(values[kept] for values, kept in zip(variables, present, strict=True)))
    deviations, mask = np.zeros(variables.shape), present.astype(float)
    deviations[present] = moments.scaled_deviations
    counts, sums, squares = mask @ mask.T, deviations @ mask.T, np.square(deviations) @ mask.T
    # From each variable's own mean to that of the observations that a pair shares.
    shift = sums * sums / counts
    products = deviations @ deviations.T - sums * sums.T / counts
    result = Association(counts.astype(int), products, squares - shift, moments.unit)
    cancels = shift > squares * 0.9
    for i, j in np.argwhere(np.tril(cancels | cancels.T, -1)):
        pair = associate(variables[[i, j]][:, present[i] & present[j]])
        result.covariance[[i, j], [j, i]] = pair.covariance[1, 0]
        result.correlation[[i, j], [j, i]] = pair.correlation[1, 0]
    return result
