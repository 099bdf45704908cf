"""Ranks and percent ranks, as RANK.EQ and PERCENTRANK.INC give them."""

import numpy as np


class Ranking:
    """From the largest value down. Equal values share a rank and keep their order.

    NaN is left out, but keeps its position.
    """

    def __init__(self, values: np.ndarray) -> None:
        n = np.count_nonzero(~np.isnan(values))
        self.position = np.argsort(-values, kind="stable")[:n]
        self.value = values[self.position]
        negated = -self.value
        self.rank = np.searchsorted(negated, negated, side="left") + 1
        below = n - np.searchsorted(negated, negated, side="right")
        # PERCENTRANK cuts its result to three decimals, and gives a lone value 100%.
        self.percent = 1000 * below // (n - 1) / 1000 if n > 1 else np.ones(n)
