"""Whether the usual limits of a parameter hold, judged by its profile as in Bates and Watts (1988, chapter 6)."""

import numpy as np

from .derivatives import linear_arguments
from .problem import Problem
from .search import descend

# The share of the critical t below which a limit is much too near. Ordinary skew, as of a Hill slope, stays above it.
WEAK = 0.5


def understated(problem: Problem, theta: np.ndarray, moves: np.ndarray, critical: float) -> list[int]:
    """The parameters that still fit well at one of their limits, once the others are fitted again.

    Row j of `moves` takes parameter j to its upper limit, and the others to where a linear model would put them.
    """
    count, least = len(theta), problem.sum_of_squares(theta)
    expected = critical**2 * least / (len(problem.y) - count)
    found = []
    for j, move in enumerate(moves):
        ends = theta + np.outer([1, -1], move)
        if (np.abs((problem.sum_of_squares(ends) - least) / expected - 1) < 0.5).all():
            continue  # The linear model holds that far.
        starts = np.vstack([ends, np.where(np.arange(count) == j, ends, theta)])
        linear = linear_arguments(problem.function, count, [k for k in range(count) if k != j])
        if descend(problem, starts, linear, 12, held=[j])[1].min() - least < WEAK**2 * expected:
            found.append(j)
    return found
