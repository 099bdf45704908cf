"""Whether the log odds or log rate follows a straight line in each number, by Rao's score test of its square."""

import numpy as np

from ...stats.distributions import t_two_tailed
from ...stats.linear.clusters import Clusters
from ..checks import LEVEL
from ..terms.associations import associations
from .model import GeneralizedModel


def curved_predictors(model: GeneralizedModel) -> list[str]:
    """Those that enter as one column, and bend by more than chance, with Bonferroni's correction."""
    fit, p_values = model.fit, {}
    for one in associations(model):
        if (j := one.coefficient) is None or one.sources[1:] or one.sources[0].levels or model.dropped[j]:
            continue
        x = model.x[:, j - model.has_intercept]
        square = np.square((x - x.mean()) / np.ptp(x)) * fit.root_weights
        new = square - fit.orthonormal @ (square @ fit.orthonormal)
        if not np.linalg.norm(new) > 1e-8 * np.linalg.norm(square):  # It has only two values.
            continue
        scores, spread = new * fit.weighted_residuals, np.linalg.norm(new) * fit.sigma
        if model.is_robust:
            if clusters := model.design.cluster:
                scores = np.bincount(Clusters(model.design.rows.take(clusters.values)).codes, scores)
            repeats = 1 if clusters or model.outcome.repeats is None else model.outcome.repeats
            spread = np.linalg.norm(scores / np.sqrt(repeats))
        p_values[one.terms[0].name] = t_two_tailed(scores.sum() / spread, model.df_tests)
    return [name for name, p_value in p_values.items() if p_value * len(p_values) < LEVEL]
