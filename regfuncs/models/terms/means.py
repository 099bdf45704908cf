"""A model's estimated mean on a reference grid, for fitted curves and interaction plots."""

from typing import NamedTuple

import numpy as np

from ...design.grid import Points, ReferenceGrid
from ..model import Model


class Means(NamedTuple):
    """All but `stderr` are on the scale of the response. NaN at a point that the data cannot estimate."""

    value: np.ndarray
    stderr: np.ndarray
    lower: np.ndarray
    upper: np.ndarray


def estimated_means(model: Model, at: Points, confidence: float) -> Means:
    """At each point, with the other numbers at their means and the other categories averaged equally."""
    value, stderr = model.estimate(ReferenceGrid(model.design).rows(at))
    lower, upper = map(model.mean_of, model.limits_about(value, stderr, confidence))
    return Means(model.mean_of(value), stderr, lower, upper)
