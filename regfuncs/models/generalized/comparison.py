"""Logistic or Poisson models side by side. Where counts are overdispersed, no verdict takes them at face value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ... import limits
from ...design.design import Design
from ...errors import RegfuncsError, counted, quote
from ...stats.glm.splits import cross_validate
from ...stats.linear.hypotheses import WaldTest
from ...stats.linear.nested import is_nested
from ...stats.selection.subsets import posterior
from ..checks import LEVEL
from ..comparing.comparison import NOT_NESTED, THE_SAME, Ranking, at_least_two, comparison_notes, rank_by_bic
from ..comparing.validation import SplitScores, training_rows_for
from .model import GeneralizedModel

WORK_OF_A_FIT = 20  # As a multiple of one of least squares.


class RatioTest(NamedTuple):
    reduced: GeneralizedModel
    full: GeneralizedModel
    test: WaldTest

    @property
    def verdict(self) -> str:
        if np.isnan(self.test.p_value):
            return "The test is undefined with this data."
        is_better = self.test.p_value < LEVEL
        return (
            f"{self.full.test_name}: the larger model {'fits' if is_better else 'does not fit'} significantly better, "
            f"at the {LEVEL:.0%} level."
        )


def generalized_models(designs: Sequence[Design]) -> list[GeneralizedModel]:
    """At least two, of one response."""
    if others := [design for design in designs if design.spec.response != designs[0].spec.response]:
        names = f"{quote(designs[0].response)} and {quote(others[0].response)}"
        raise RegfuncsError(f"The models have different responses, {names}. Use the same one in all.")
    return list(map(GeneralizedModel, at_least_two(designs)))


def ratio_test(models: Sequence[GeneralizedModel]) -> RatioTest:
    """Of two models, in either order."""
    if len(models) != 2:
        raise RegfuncsError(f"The test takes two models, not {len(models):,}. For more, use BICCOMPARE.")
    reduced, full = sorted(models, key=lambda model: model.parameters)
    if test := full.test_against(reduced):
        return RatioTest(reduced, full, test)
    raise RegfuncsError(THE_SAME if is_nested(reduced.fit, full.fit) else NOT_NESTED)


def rank_generalized(models: Sequence[GeneralizedModel]) -> Ranking:
    """With overdispersion, by the quasi-likelihood BIC, in which all the models share one dispersion."""
    ranking = rank_by_bic(models)
    notes = [*models[0].response_notes, *ranking.notes]
    scaled = [model for model in models if model.dispersion >= 0]
    best = min(scaled, key=lambda model: model.dispersion, default=None)
    if not (best and best.is_overdispersed):
        return ranking._replace(notes=notes)
    bic = ranking.bic + np.array([model.deviance for model in models]) * (1 / best.dispersion - 1)
    notes.append(
        f"Even in the closest model, the counts vary {best.dispersion:,.2f} times as much as it assumes. So each "
        "log-likelihood is divided by that (QBIC), and BIC is not the one that LOGITSTATS shows."
    )
    return ranking._replace(bic=bic, probabilities=posterior(bic), notes=notes)


class SkillValidation(SplitScores):
    """Random splits, scored by skill: for two outcomes, Brier's."""

    def __init__(
        self, models: Sequence[GeneralizedModel], splits: int, train_share: float, seed: int
    ) -> None:
        self.models, self.labels = models, [model.design.label for model in models]
        rows, fits = models[0].repeated_rows, [model.fit for model in models]
        limits.require_within(rows, limits.GENERATED_CELLS, "cases to split", "Use BICCOMPARE.")
        training = training_rows_for(models, splits, train_share, WORK_OF_A_FIT, rows)
        super().__init__(*cross_validate(fits, training, splits, seed, models[0].outcome.repeats))

    @property
    def notes(self) -> list[str]:
        notes = [
            "Skill is the share of the squared error of the rows held out that a model removes: 1 is perfect, and "
            "below 0 is worse than their mean.",
            *self.models[0].response_notes,
            *comparison_notes(self.models),
        ]
        if self.models[0].is_logistic and self.models[0].outcome.exposure is not None:
            notes.append("A split takes or leaves all the trials of a row together.")
        if incomplete := int(self._lost.any(axis=1).sum()):
            notes.append(
                f"In {counted(incomplete, 'split')} the rows fitted were separated, or left a coefficient "
                "undetermined. Such a split still counts."
            )
        return notes + self._unscored_notes
