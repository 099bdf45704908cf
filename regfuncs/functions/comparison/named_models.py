"""Models side by side, on the same rows: by BIC, and by the partial F test."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ...cells.grids import Range
from ...design.design import Design
from ...models.comparing.comparison import (
    NestedTest,
    Ranking,
    comparable_models,
    comparison_notes,
    nested_test,
    rank_by_bic,
)
from ...models.generalized.comparison import RatioTest, generalized_models, rank_generalized, ratio_test
from ...models.linear import LinearModel
from ...output.tables import PValue, Table
from ..catalogue import COMPARISON, worksheet_function
from ..options import LINEAR, FamilyOptions, FitOptions

Responses = Annotated[
    Range, "Input Y range", "The values to explain, or a range of model texts with one model in each cell."
]
FirstModel = Annotated[
    Range, "First model's X", "The first model's predictors; with model texts, the table with its labels."
]
OtherModel = Annotated[Range | None, "Another model's X", "Another model's predictors."]

# Kass and Raftery's (1995) words for a difference in BIC of up to each size.
EVIDENCE = {2: "Weak against", 6: "Positive against", 10: "Strong against", np.inf: "Very strong against"}


@worksheet_function("BICCOMPARE", category=COMPARISON)
def compare_by_bic(
    y: Responses,
    x1: FirstModel,
    x2: OtherModel = None,
    x3: OtherModel = None,
    x4: OtherModel = None,
    x5: OtherModel = None,
    x6: OtherModel = None,
    *,
    options: FamilyOptions,
) -> Table:
    """Compares models by BIC, with the probability that each is the best of them and the evidence against it.

    BIC is N ln(SSE / N) + p ln N, with p counting the intercept; lower is better. A lone model is compared with
    the intercept alone. For more than six models, give a range of model texts and the table. Their responses may
    be transforms of one column, such as y and log(y): each BIC is then put on the scale of y.
    """
    xs = [x1, x2, x3, x4, x5, x6]
    if options.family != LINEAR:
        return bic_table(rank_generalized(generalized_models(read_designs(y, xs, options))))
    return bic_table(rank_by_bic(read_models(y, xs, options)))


def bic_table(ranking: Ranking, name: str = "BIC") -> Table:
    columns: dict[str, Any] = {"Model": ranking.labels, "Parameters": ranking.parameters}
    if squares := ranking.squares:
        columns["SSE"] = squares.ss_residual
        columns["R Square"] = squares.r_squared
        columns["Adjusted R Square"] = squares.adjusted_r_squared
    columns |= {"BIC": ranking.bic, "Delta BIC": ranking.delta_bic, "Probability": ranking.probabilities}
    columns["Evidence"] = [_evidence(delta) for delta in ranking.delta_bic.tolist()]
    marks: dict[int, type] = {list(columns).index("Probability"): PValue}
    table = Table(name).add_columns(list(columns), list(columns.values()), marks=marks)
    return table.add_notes(ranking.notes)


def _evidence(delta: float) -> str:
    return "Best" if delta < 1e-9 else next(words for size, words in EVIDENCE.items() if delta <= size)


@worksheet_function("REGFTEST", category=COMPARISON)
def partial_f_test(y: Responses, x1: FirstModel, x2: OtherModel = None, *, options: FamilyOptions) -> Table:
    """The partial F test: do the extra terms of the larger of two nested models explain more than chance?

    The models may come in either order, and the smaller is listed first. A lone model is tested against the
    intercept alone. A sentence below gives the verdict. "y ~ x" against "y ~ C(x)" tests a line for lack of fit.
    With `family`, the test is by likelihood ratio.
    """
    if options.family != LINEAR:
        return ratio_test_table(ratio_test(generalized_models(read_designs(y, [x1, x2], options))))
    models = read_models(y, [x1, x2], options)
    nested = nested_test(models)
    return Table("F test").add(f_test_rows(nested)).add_notes([nested.verdict, *comparison_notes(models)])


def f_test_rows(nested: NestedTest) -> list[Sequence[Any]]:
    reduced, full, test = nested
    header = ["Model", "Parameters", "Residual df", "SSE", "R Square", "df", "Extra SS", "F", "P-value"]
    first, second = (
        [m.design.label, m.parameters, m.df_residual, m.anova.ss_residual, m.anova.r_squared]
        for m in (reduced, full)
    )
    return [header, first, [*second, test.df, test.extra_ss, test.f_statistic, PValue(test.p_value)]]


def ratio_test_table(nested: RatioTest) -> Table:
    reduced, full, test = nested
    name, statistic = full.test_statistic(test)
    header = ["Model", "Parameters", "Residual df", "Deviance", "McFadden Pseudo R²", "df", "Extra Deviance"]
    first, second = (
        [m.design.label, m.parameters, m.df_residual, m.residual_deviance, m.mcfadden]
        for m in (reduced, full)
    )
    rows: list[Sequence[Any]] = [
        [*header, name, "P-value"],
        first,
        [*second, test.df, test.extra_ss, statistic, PValue(test.p_value)],
    ]
    notes = [nested.verdict, *full.response_notes, *full.dispersion_notes, *comparison_notes([reduced, full])]
    return Table("Nested test").add(rows).add_notes(notes)


def read_designs(y: Range, xs: Sequence[Range | None], options: FitOptions) -> list[Design]:
    return options.designs({"y": y} | {f"x{i}": x for i, x in enumerate(xs, 1)})


def read_models(y: Range, xs: Sequence[Range | None], options: FitOptions) -> list[LinearModel]:
    return comparable_models(read_designs(y, xs, options))
