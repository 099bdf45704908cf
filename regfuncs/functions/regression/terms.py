"""The analysis of variance of a regression: a test of each whole term."""

import math
from typing import Annotated, Any

from ...cells.values import NA
from ...errors import counted
from ...models.generalized.model import AnyModel, GeneralizedModel
from ...models.terms.term_tests import term_tests
from ...output.tables import PValue, Table
from ...stats.linear.hypotheses import WaldTest
from ..arguments import one_of
from ..catalogue import REGRESSION, Tool, worksheet_function
from ..options import FamilyErrorOptions, Predictors, Response

HEADER = ("Term", "df", "SS", "MS", "F", "P-value", "Partial Eta Squared")

SumsOfSquares = Annotated[
    int,
    "Type",
    "1 tests each term after those before it; 2 after all but its interactions; 3 after all. 2 if omitted.",
    one_of(
        {"Type 1": 1, "Type 2": 2, "Type 3": 3},
        {f"{prefix}{'I' * number}": number for prefix in ("", "Type ") for number in (1, 2, 3)},
    ),
]


@worksheet_function("REGANOVA", category=REGRESSION, tools=[Tool("Test a Regression's Terms", "terms")])
def term_anova(y: Response, x: Predictors, type: SumsOfSquares = 2, *, options: FamilyErrorOptions) -> Table:
    """An F test of each whole term, such as a set of categories or an interaction, and of lack of fit where rows
    repeat.

    No test depends on which category is the baseline, and groups may differ in size. With robust errors the tests
    are Wald's. With `family` they are otherwise by likelihood ratio.
    """
    model = options.any_model(y, x)
    return term_table(model, type)


def needs_term_tests(model: AnyModel) -> bool:
    """Whether some coefficient's own test would mislead."""
    return any(len(term.columns) > 1 or len(term.factors) > 1 for term in model.design.coding.terms)


def term_table(model: AnyModel, kind: int = 2) -> Table:
    if isinstance(model, GeneralizedModel):
        return _deviance_table(model, kind)
    found, anova = term_tests(model, kind), model.anova
    rows = [
        [name, *_figures(test), test.extra_ss / (test.extra_ss + anova.ss_residual) if test.df else NA]
        for name, test in zip(found.names, found.tests, strict=True)
    ]
    rows.append(["Residual", anova.df_residual, anova.ss_residual, anova.ms_residual])
    notes = [*model.notes, *found.notes]
    if model.is_robust:
        notes.append("The terms' F and P-value are Wald tests with those errors; all else is classical.")
        if model.clusters and any(test.df and math.isnan(test.f_statistic) for test in found.tests):
            notes.append(
                f"Clustered errors cannot test a term that rests on single clusters, or more than {model.df_tests:,} "
                "df at once, counting the terms that it is tested without."
            )
        if alone := int((model.influence.leverage == 1).sum()):
            notes.append(
                f"The model cannot help fitting {counted(alone, 'row')} exactly, so there is no robust test of "
                "what rests on such a row. Use classical errors, or merge small categories."
            )
    if lack := model.lack_of_fit:
        rows.append(["Lack of Fit", *_figures(lack.test)])
        rows.append(["Pure Error", lack.df_pure, lack.ss_pure, lack.ss_pure / lack.df_pure])
        notes.append(
            "Pure Error is the part of Residual among rows with the same predictors. A small P-value for Lack of "
            "Fit says that the model misses a pattern, such as a curve or an interaction."
        )
    return Table("Terms").add([HEADER, *rows]).add_notes(notes)


def _deviance_table(model: GeneralizedModel, kind: int) -> Table:
    found = term_tests(model, kind)
    rows: list[list[Any]] = [
        ["Term", "df", "Deviance", model.test_statistic(model.overall_test)[0], "P-value"]
    ]
    for name, test in zip(found.names, found.tests, strict=True):
        figures = [
            None if model.is_robust else test.extra_ss,
            model.test_statistic(test)[1],
            PValue(test.p_value),
        ]
        rows.append([name, test.df, *(figures if test.df else [0.0, NA, NA])])
    rows.append(["Residual", model.df_residual, model.residual_deviance])
    return Table("Terms").add(rows).add_notes([f"{model.test_name}s.", *model.notes, *found.notes])


def _figures(test: WaldTest) -> list[Any]:
    if not test.df:
        return [0, 0.0, NA, NA, NA]
    return [test.df, test.extra_ss, test.extra_ss / test.df, test.f_statistic, PValue(test.p_value)]
