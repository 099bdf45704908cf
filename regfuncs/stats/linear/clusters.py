"""Rows in clusters, within which errors may be related in any way (Liang and Zeger 1986)."""

import math

import numpy as np

from .fit import Fit


class Clusters:
    """`codes` numbers each row's cluster from 0, with none skipped."""

    def __init__(self, ids: np.ndarray) -> None:
        offsets = ids - ids.min()
        if offsets.max() < 8 * len(ids) and (ids == np.rint(ids)).all():  # Counting is quicker than sorting.
            places = offsets.astype(np.intp)
            self.codes = (np.cumsum(np.bincount(places) > 0) - 1)[places]
        else:
            self.codes = np.unique(ids, return_inverse=True)[1]
        self.count = int(self.codes.max()) + 1

    def scores(self, fit: Fit) -> np.ndarray:
        """Each cluster's sum of scores in the fit's basis, in units of sigma, with the small-sample factor."""
        residuals, sums = fit.weighted_residuals / fit.sigma, np.empty((fit.rank, self.count))
        for total, column in zip(sums, fit.orthonormal.T, strict=True):
            total[:] = np.bincount(self.codes, column * residuals)
        factor = self.count / (self.count - 1) * (fit.observations - 1) / fit.df_residual
        return sums.T * math.sqrt(factor)

    def lone_directions(self, fit: Fit) -> np.ndarray:
        """Orthonormal rows, in the fit's basis, that span the parts of the model that lie within one cluster.

        A cluster's own dummy is one. The fit leaves no residual along it, so the scores miss its noise.
        """
        rows, ends = np.argsort(self.codes), np.cumsum(np.append(0, np.bincount(self.codes)))
        found = [np.empty((0, fit.rank))]
        for cluster in np.flatnonzero(np.bincount(self.codes, fit.leverage) > 1 - 1e-9):
            own = fit.orthonormal[rows[ends[cluster] : ends[cluster + 1]]]
            _, lengths, axes = np.linalg.svd(own, full_matrices=False)
            found.append(axes[lengths > 1 - 1e-9])
        return np.vstack(found)
