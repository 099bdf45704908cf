"""Counts of values in bins that include their upper edge, as in Excel."""

import math
from fractions import Fraction

import numpy as np


def even_edges(values: np.ndarray) -> np.ndarray:
    """The ToolPak's automatic bins: floor(sqrt(n)) equal steps from the minimum, the last left open."""
    steps = math.isqrt(len(values))
    # In decimal, as the user typed them, so that 0.3 is not counted above an edge of 0.29999999999999993.
    low, high = Fraction(str(values.min())), Fraction(str(values.max()))
    width = (high - low) / steps
    return np.unique([float(low + i * width) for i in range(steps)])


def frequencies(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """A count for each of the ascending `edges`, then the count above the last."""
    at_or_below = np.searchsorted(np.sort(values), edges, side="right")
    return np.diff(at_or_below, prepend=0, append=len(values))
