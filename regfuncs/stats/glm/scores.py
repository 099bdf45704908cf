"""How well fitted values tell outcomes apart, and how well they agree with them."""

from functools import cached_property

import numpy as np

from .families import Response

CALIBRATION_GROUPS = 10


class Ranked:
    """Rows pooled by their linear predictor, highest first. Values that differ by rounding are tied."""

    def __init__(self, response: Response, eta: np.ndarray) -> None:
        order = np.argsort(-eta)
        eta, ordered = eta[order], response.take(order)
        starts = np.flatnonzero(-np.diff(eta, prepend=np.inf) > 1e-11 * np.maximum(np.abs(eta), 1))
        self.eta, self.means = eta[starts], response.mean(eta[starts])
        self.sizes = np.add.reduceat(ordered.sized(np.ones(len(eta))), starts)
        self.events = np.rint(np.add.reduceat(ordered.sized(ordered.y), starts))
        self.others = self.sizes - self.events

    @cached_property
    def roc(self) -> tuple[np.ndarray, np.ndarray]:
        """The false and the true positive rate, as the cut-off falls."""
        false, true = (np.append(0, counts.cumsum()) / counts.sum() for counts in (self.others, self.events))
        return false, true

    @property
    def auc(self) -> float:
        false, true = self.roc
        return float(np.diff(false) @ (true[1:] + true[:-1]) / 2)

    @property
    def classification(self) -> np.ndarray:
        """Actual 0 and 1 down, predicted 0 and 1 across. A probability of at least 0.5 predicts 1."""
        high = self.eta > -1e-11
        return np.array([[counts[~high].sum(), counts[high].sum()] for counts in (self.others, self.events)])

    def calibration(self) -> tuple[np.ndarray, np.ndarray]:
        """The fitted and the observed mean in groups of about equal size, lowest first."""
        middles = (self.sizes.cumsum() - self.sizes / 2) / self.sizes.sum()
        starts = np.unique((middles * CALIBRATION_GROUPS).astype(int), return_index=True)[1]
        sizes, fitted, observed = (
            np.add.reduceat(part, starts)[::-1] for part in (self.sizes, self.sizes * self.means, self.events)
        )
        return fitted / sizes, observed / sizes
