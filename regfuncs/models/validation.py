"""Models compared by how well they predict rows that they were not fitted to."""

from collections.abc import Sequence

import numpy as np

from .. import limits
from ..errors import RegfuncsError, counted
from ..stats.selection.cross_validation import cross_validate
from .comparison import comparison_notes
from .linear import LinearModel


class CrossValidation:
    """`r_squared` has a row to each split, and is NaN where y is the same in all the rows held out.

    `scores` leaves those splits out. It and the other figures have an entry for each model.
    """

    def __init__(self, models: Sequence[LinearModel], splits: int, train_share: float, seed: int) -> None:
        training_rows = _training_rows(models, splits, train_share)
        self.models, self.labels = models, [model.design.label for model in models]
        self.r_squared, self._lost = cross_validate([m.fit for m in models], training_rows, splits, seed)
        self.scores = self.r_squared[~np.isnan(self.r_squared).any(axis=1)].T
        if not self.scores.size:
            raise RegfuncsError(
                "y has one value in the rows held out of every split. Use a smaller train_share.", "#NUM!"
            )
        self.means = [scores.mean() for scores in self.scores]
        self.deviations = [scores.std(ddof=1) if len(scores) > 1 else None for scores in self.scores]
        self.incomplete_splits = self._lost.sum(axis=0)

    def percentiles(self, percents: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.percentile(self.scores, percents, axis=1).T

    @property
    def win_shares(self) -> np.ndarray:
        """Models that tie on a split share it."""
        best = self.scores.T.max(axis=1, keepdims=True)
        wins = best - 1e-12 * np.maximum(np.abs(best), 1) <= self.scores.T
        return (wins / wins.sum(axis=1, keepdims=True)).mean(axis=0)

    @property
    def notes(self) -> list[str]:
        notes = comparison_notes(self.models)
        if incomplete := int(self._lost.any(axis=1).sum()):
            notes.append(
                f"In {counted(incomplete, 'split')} the rows fitted missed a rare category or otherwise left a "
                "coefficient undetermined. It was taken as 0, and the split still counts."
            )
        if unscored := len(self.r_squared) - len(self.scores[0]):
            notes.append(
                f"{counted(unscored, 'split')} had one value of y in all the rows held out, and no score."
            )
        return notes


def _training_rows(models: Sequence[LinearModel], splits: int, train_share: float) -> int:
    rows, most = models[0].observations, max(model.parameters for model in models)
    training_rows = int(rows * train_share + 0.5)
    if training_rows <= most or rows - training_rows < 2:
        raise RegfuncsError(
            f"A split of {counted(rows, 'row')} fits {training_rows:,} and scores {rows - training_rows:,}, but it "
            f"needs {most + 1:,} to fit and 2 to score. Change train_share, add rows or use fewer predictors.",
            "#NUM!",
        )
    affordable = limits.SPLIT_WORK // sum(rows * (model.parameters + 20) ** 2 for model in models)
    limits.require_within(splits, max(affordable, 1), "splits of data this large", "Ask for fewer splits.")
    return training_rows
