"""A test of a hypothesis about the coefficients."""

import math
from typing import Annotated, Any

from ...cells.objects import as_range
from ...cells.values import spelled
from ...errors import counted, quote
from ...models.model import Model
from ...models.restrictions import RestrictionTests, restriction_tests
from ...output.tables import PValue, Table, percent
from ...output.words.wording import estimate, p_value
from ...stats.linear.hypotheses import WaldTest
from ..arguments import read_by, single_cell
from ..catalogue import REGRESSION, Tool, worksheet_function
from ..options import FamilyLimitOptions, Predictors, Response

HEADER = ("Hypothesis", "Estimate", "Standard Error", "F", "df", "Denominator df", "P-value")


def _read_hypothesis(value: Any, name: str) -> str | None:
    rows = as_range(value, name).arranged(name, by_rows=True).rows
    cells = (single_cell([cell], name) for row in rows for cell in row)
    return (
        "; ".join(cell if isinstance(cell, str) else spelled(cell) for cell in cells if cell is not None)
        or None
    )


Hypothesis = Annotated[
    str,
    "Hypothesis",
    'Equations in the names of coefficients, such as "Value = Capital" or "a = 0; b = 2*c".',
    read_by(_read_hypothesis),
]


@worksheet_function("REGTEST", category=REGRESSION, tools=[Tool("Test a Hypothesis on Coefficients", "test")])
def hypothesis_test(y: Response, x: Predictors, hypothesis: Hypothesis, options: FamilyLimitOptions) -> Table:
    """Tests whether coefficients are equal, or obey other linear restrictions, each alone and all together.

    Name coefficients as REGCOEF does, and part restrictions with semicolons or put them in a range of cells.
    Each estimate is the left side minus the right. The tests are Wald's, with the errors in use. A sentence
    below gives the verdict, at the level that matches `confidence`.
    """
    return restriction_table(options.any_model(y, x), hypothesis, options.confidence)


def restriction_table(model: Model, hypothesis: str, confidence: float) -> Table:
    found = restriction_tests(model, hypothesis)
    is_chi_square = math.isinf(model.df_tests)
    header = ["Chi-Square" if is_chi_square and name == "Denominator df" else name for name in HEADER]

    def figures(test: WaldTest) -> list[Any]:
        further = test.f_statistic * test.df if is_chi_square else model.df_tests
        return [test.f_statistic, test.df, further, PValue(test.p_value)]

    alone = zip(found.texts, found.estimates, found.stderr, found.tests, strict=True)
    rows = [[*first, *figures(test)] for *first, test in alone]
    if rows[1:]:
        rows.append(["All together (joint test)", None, None, *figures(found.joint)])
    notes = [_verdict(model, found, confidence), _estimates(model, found, confidence)]
    if model.design.outcome:
        divided = " F is Wald's Chi-Square divided by its df." * is_chi_square
        notes.append(f"Coefficients are changes in the {model.linear_name}.{divided}")
    notes += [
        f"{quote(text)} follows from what comes before it, so it adds no df." for text in found.redundant
    ]
    return (
        Table("Hypothesis", result=found).add([header, *rows]).add_notes([*notes, *model.coefficient_notes])
    )


def _verdict(model: Model, found: RestrictionTests, confidence: float) -> str:
    alpha, test, is_joint = 1 - confidence, found.joint, len(found.texts) > 1
    subject = "these restrictions, taken together" if is_joint else quote(found.texts[0], 60)
    if math.isnan(test.p_value):
        cause = "the rows that it rests on are fitted exactly, so no residuals show its error."
        if model.design.cluster and test.df > model.df_tests > 0:
            cause = f"these clusters allow at most {counted(int(model.df_tests), 'restriction')}. Test fewer."
        elif model.design.cluster and model.df_residual:
            cause = "clustered errors cannot judge what rests on one cluster, or an exact fit."
        return f"There is no test of {subject}: {cause}"
    level = f"at the {percent(alpha)} level ({p_value(test.p_value, alpha)})"
    if test.p_value < alpha:
        meaning = "at least one of them is false" if is_joint else "the two sides differ"
        return f"The data rejects {subject}{',' * is_joint} {level}: there is evidence that {meaning}."
    return (
        f"The data does not reject {subject}{',' * is_joint} {level}: the {'gaps' if is_joint else 'gap'} could be "
        "chance. That does not prove the hypothesis true."
    )


def _estimates(model: Model, found: RestrictionTests, confidence: float) -> str:
    if found.texts[1:] or math.isnan(found.joint.p_value):
        return "Each estimate is the left side minus the right."
    (lower,), (upper,) = model.limits_about(found.estimates, found.stderr, confidence)
    return (
        f"The estimate is the left side minus the right. Its {percent(confidence)} confidence limits are "
        f"{estimate(lower)} and {estimate(upper)}."
    )
