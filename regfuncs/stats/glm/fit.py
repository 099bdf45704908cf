"""A fit of greatest likelihood, held as the weighted least-squares problem that it solves.

Covariances, robust errors, contrasts and leverages are then those of least squares, with the same 13 digits.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..linear.fit import Fit
from ..solver.data import Data
from . import large
from .families import Response
from .newton import maximize, weights_and_scores


class WorkingFit(Fit):
    """Its weighted residuals are Pearson's. `sigma` is 1, as the family says, until an owner widens it."""

    is_exact = False  # The errors do not come from the residuals, so they stand even if those are 0.

    def __init__(
        self, data: Data, response: Response, eta: np.ndarray, coef: np.ndarray | None = None
    ) -> None:
        weights, working = np.empty((2, data.rows))
        for start in range(0, data.rows, 2**14):  # Short arrays stay in the processor's cache.
            span = slice(start, start + 2**14)
            weights[span], scores = weights_and_scores(response.take(span), eta[span])
            working[span] = eta[span] + scores / weights[span]
        super().__init__(replace(data, y=working, weights=weights), coef)
        self.response, self.eta, self.sigma = response, eta, np.float64(1)

    @cached_property
    def deviance(self) -> float:
        return float(self.response.deviances(self.eta).sum())

    @cached_property
    def null_deviance(self) -> float:
        eta = self.response.null_eta if self.data.intercept else 0.0
        return float(self.response.deviances(np.full(self.observations, eta)).sum())

    def deviance_without(self, directions: np.ndarray) -> float:
        """That of the best fit with no part along these orthonormal columns, which are given in the basis."""
        if not directions.size:
            return self.deviance
        rest = np.linalg.qr(directions, "complete")[0][:, directions.shape[1] :]
        smaller = Data(self.response.y, self.in_basis(self.data) @ rest, intercept=False)
        return float(self.response.deviances(maximize(smaller, self.response)).sum())


def fit_likelihood(data: Data, response: Response) -> WorkingFit:
    data = replace(data, weights=None)
    with np.errstate(all="ignore"):
        if (coef := large.approach(data, response)) is not None:
            fit = WorkingFit(data, response, large.linear_predictor(data.x, coef), coef)
            # Solving it was one more step of Newton's method, which must have found nothing left to correct.
            step = np.linalg.norm(fit.coordinates[:, :-1] @ (fit.coef - coef) / fit.coordinates[0, 0])
            if step <= 2 * large.TOLERANCE and not fit.dropped.any():
                return fit
        return WorkingFit(data, response, maximize(data, response))
