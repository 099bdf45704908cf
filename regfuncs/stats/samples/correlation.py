"""Covariances and Pearson correlations of variables that share their observations."""

from dataclasses import dataclass

import numpy as np

from ..distributions import correlation_two_tailed
from .moments import moments_of_rows


@dataclass(frozen=True)
class Association:
    observations: int
    scaled_products: np.ndarray  # Sums of products of deviations, each variable measured in its `unit`.
    unit: np.ndarray

    @property
    def covariance(self) -> np.ndarray:
        """The population covariance, which divides by n."""
        return self.scaled_products / self.observations * self.unit * self.unit[:, None]

    @property
    def correlation(self) -> np.ndarray:
        """NaN for a variable that is constant."""
        ss = self.scaled_products.diagonal()
        return np.clip(self.scaled_products / np.sqrt(np.outer(ss, ss)), -1, 1)

    @property
    def p_values(self) -> np.ndarray:
        """Two-tailed, against no correlation. Only the part below the diagonal is filled."""
        below = np.tri(len(self.unit), k=-1, dtype=bool)
        p = np.full(below.shape, np.nan)
        p[below] = correlation_two_tailed(self.correlation[below], self.observations)
        return p


def associate(variables: np.ndarray) -> Association:
    """`variables` has a row for each variable."""
    moments = moments_of_rows(variables)
    deviations = moments.scaled_deviations.reshape(variables.shape)
    return Association(variables.shape[1], deviations @ deviations.T, moments.unit)
