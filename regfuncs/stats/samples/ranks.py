"""Ranks and percent ranks, as RANK.EQ and PERCENTRANK.INC give them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Ranking:
    """From the largest value down. Equal values share a rank and keep their order."""

    position: np.ndarray
    value: np.ndarray
    rank: np.ndarray
    percent: np.ndarray


def rank(values: np.ndarray) -> Ranking:
    """NaN is left out, but keeps its position."""
    n = np.count_nonzero(~np.isnan(values))
    position = np.argsort(-values, kind="stable")[:n]
    negated = -values[position]
    above = np.searchsorted(negated, negated, side="left")
    below = n - np.searchsorted(negated, negated, side="right")
    # PERCENTRANK cuts its result to three decimals, and gives a lone value 100%.
    percent = 1000 * below // (n - 1) / 1000 if n > 1 else np.ones(n)
    return Ranking(position, -negated, above + 1, percent)
