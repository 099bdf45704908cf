"""A model's assumptions, each with its test and a verdict."""

from typing import Any

from ...cells.values import NA
from ...models.checks import run_checks
from ...models.linear import LinearModel
from ...output.tables import PValue, Table
from ..catalogue import REGRESSION, worksheet_function
from ..options import FitOptions, Predictors, Response

VERDICTS = {True: "OK", False: "Warning", None: "Not tested"}


@worksheet_function("REGCHECK", category=REGRESSION)
def check_assumptions(y: Response, x: Predictors, options: FitOptions) -> Table:
    """Tests of independence, normality, constant variance, linearity, outliers and collinearity, each with a
    plain verdict.

    Verdicts are at the 5% level, and start with OK, Warning or Not tested. With few rows a test can miss a real
    fault, and with very many it can flag one too small to matter.
    """
    model = options.model(y, x)
    return check_table(model).add_notes(model.notes)


def check_table(model: LinearModel) -> Table:
    rows: list[list[Any]] = [["Assumption", "Test", "Statistic", "P-value", "Verdict"]]
    for names, (passed, finding, statistic, p_value) in run_checks(model).items():
        p_cell = NA if passed is None else None if p_value is None else PValue(p_value)
        verdict = f"{VERDICTS[passed]}: {finding}."
        rows.append([*names, NA if statistic is None else statistic, p_cell, verdict])
    return Table("Checks").add(rows)
