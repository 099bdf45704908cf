"""Models compared by how well they predict rows that they were not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ... import limits
from ...cells.values import NA
from ...errors import RegfuncsError, counted
from ...models.linear import Model
from ...output.tables import Percent, Table
from ...stats.linear.influence import press_norm
from ...stats.selection.cross_validation import Validation, cross_validate
from ..arguments import Seed, flag, number, whole_number
from ..catalogue import COMPARISON, worksheet_function
from ..options import FitOptions
from .named_models import FirstModel, OtherModel, Responses, comparison_notes, read_models

PERCENTILES = {"5th Percentile": 5, "Median": 50, "95th Percentile": 95}

Splits = Annotated[
    int, whole_number("Random splits", "How many random splits. 1,000 if omitted.", most=limits.SPLITS)
]
TrainShare = Annotated[
    float,
    number(
        "Share to fit on",
        "The share of the rows to fit on. 0.5 if omitted.",
        must="between 0 and 1",
        test=lambda v: 0 < v < 1,
    ),
]
Detail = Annotated[bool, flag("Every split", "TRUE lists each split's R Square in place of the summary.")]


@worksheet_function("CVCOMPARE", category=COMPARISON)
def compare_by_validation(
    y: Responses,
    x1: FirstModel,
    x2: OtherModel = None,
    x3: OtherModel = None,
    x4: OtherModel = None,
    x5: OtherModel = None,
    x6: OtherModel = None,
    splits: Splits = 1000,
    train_share: TrainShare = 0.5,
    seed: Seed = 1,
    detail: Detail = False,
    *,
    options: FitOptions,
) -> Table:
    """Cross-validation: fits each model on a random part of the rows and scores its R Square on the rest, many
    times over.

    All models get the same splits, and the same seed always gives the same ones. R Square is about the mean of the
    rows held out, so it is negative where a model predicts worse than that mean. PRESS is the sum of squared errors
    when each row is predicted from all the others; lower is better. A lone model is compared with the intercept.
    """
    models = read_models(y, [x1, x2, x3, x4, x5, x6], options)
    result = validate(models, splits, train_share, seed)
    return result.detail_table() if detail else result.table()


@dataclass(frozen=True)
class ValidatedModels:
    models: Sequence[Model]
    validation: Validation

    def table(self) -> Table:
        header = ["Model", "Mean R Square", "Standard Deviation", *PERCENTILES, "Share of Wins", "PRESS"]
        rows: list[list[Any]] = [[*header, "Predicted R Square", "Incomplete Splits"]]
        wins, lost = self.validation.win_shares, self.validation.lost_a_column.sum(axis=0)
        notes = self.notes
        for j, (model, scores) in enumerate(zip(self.models, self.validation.scores.T, strict=True)):
            press = press_norm(model.fit)
            if np.isnan(press):
                notes.append(
                    "PRESS is undefined where a single row decides a coefficient, as a category's only row does."
                )
            spread = scores.std(ddof=1) if len(scores) > 1 else NA
            summary = [
                scores.mean(),
                spread,
                *np.percentile(scores, list(PERCENTILES.values())),
                Percent(wins[j]),
            ]
            rows.append(
                [
                    model.design.spec.label,
                    *summary,
                    press**2,
                    1 - (press / model.fit.total_norm) ** 2,
                    lost[j],
                ]
            )
        return Table("Cross-validation").add(rows).add_notes(notes)

    def detail_table(self) -> Table:
        scores = self.validation.r_squared
        header = ["Split", *(model.design.spec.label for model in self.models)]
        columns = [np.arange(1, len(scores) + 1), *scores.T]
        return Table("Splits").add_columns(header, columns, missing=NA).add_notes(self.notes)

    @property
    def notes(self) -> list[str]:
        notes = comparison_notes(self.models)
        if incomplete := int(self.validation.lost_a_column.any(axis=1).sum()):
            notes.append(
                f"In {counted(incomplete, 'split')} the rows fitted missed a rare category or otherwise left a "
                "coefficient undetermined. It was taken as 0, and the split still counts."
            )
        if unscored := len(self.validation.r_squared) - len(self.validation.scores):
            notes.append(
                f"{counted(unscored, 'split')} had one value of y in all the rows held out, and no score."
            )
        return notes


def validate(models: Sequence[Model], splits: int, train_share: float, seed: int) -> ValidatedModels:
    fits = [model.fit for model in models]
    rows, most = fits[0].observations, max(fit.rank for fit in fits)
    training_rows = int(rows * train_share + 0.5)
    if training_rows <= most or rows - training_rows < 2:
        raise RegfuncsError(
            f"A split of {counted(rows, 'row')} fits {training_rows:,} and scores {rows - training_rows:,}, but it "
            f"needs {most + 1:,} to fit and 2 to score. Change train_share, add rows or use fewer predictors.",
            "#NUM!",
        )
    affordable = limits.SPLIT_WORK // sum(rows * (fit.rank + 20) ** 2 for fit in fits)
    limits.require_within(splits, max(affordable, 1), "splits of data this large", "Ask for fewer splits.")
    result = ValidatedModels(models, cross_validate(fits, training_rows, splits, seed))
    if not len(result.validation.scores):
        raise RegfuncsError(
            "y has one value in the rows held out of every split. Use a smaller train_share.", "#NUM!"
        )
    return result
