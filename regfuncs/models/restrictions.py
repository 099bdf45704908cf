"""Wald tests of restrictions on a model's coefficients, one by one and together, with the errors in use."""

from dataclasses import dataclass

import numpy as np

from ..cells.names import listed
from ..design.text.restrictions import read_restrictions
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair
from ..stats.linear.hypotheses import WaldTest
from .model import Model


@dataclass(frozen=True)
class RestrictionTests:
    texts: list[str]
    estimates: np.ndarray  # Each left side less its right.
    stderr: np.ndarray
    tests: list[WaldTest]
    joint: WaldTest
    redundant: list[str]  # Those that follow from the others, and so add nothing to the joint test.


def restriction_tests(model: Model, hypothesis: str) -> RestrictionTests:
    texts, rows, targets, is_new = read_restrictions(hypothesis, model.design)
    values, stderr = model.estimate(rows)
    for i in np.flatnonzero(np.isnan(values)):
        raise RegfuncsError(
            f"{quote(texts[i])} cannot be tested: it depends on {listed(model.dropped_names, 2)}, dropped as "
            "collinear, which the data cannot tell from other columns. Remove such columns from the model.",
            "#NUM!",
        )

    def wald(chosen: np.ndarray | list[int]) -> WaldTest:
        return model.wald(Pair(rows.high[chosen], rows.low[chosen]), targets=targets[chosen])

    tests = [wald([i]) for i in range(len(texts))]
    redundant = [texts[i] for i in np.flatnonzero(~is_new)]
    return RestrictionTests(texts, values - targets, stderr, tests, wald(is_new), redundant)
