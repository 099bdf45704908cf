"""Models side by side, as a journal prints them."""

from functools import partial
from typing import Annotated, Any

import numpy as np

from ...cells.grids import Range
from ...cells.values import NA
from ...design.side_by_side import plan_columns
from ...models.comparing.model_table import ModelColumn, ModelTable, fit_columns
from ...models.generalized.model import GeneralizedModel
from ...models.linear import LinearModel
from ...output.journal import STARS_NOTE, Figure, Journal, estimate_figures, stars
from ...output.tables import PValue, Table
from ..arguments import BY_NAME
from ..catalogue import COMPARISON, Tool, worksheet_function
from ..options import FamilyErrorOptions, Predictors

NAME = "Model table"

Responses = Annotated[
    Range,
    "Input Y range",
    'A range of model texts, one to a cell; one or more columns to explain; or text such as "A, B ~ Market".',
]
By = Annotated[
    str | None, "Group column (by)", "The label of a column of groups, to fit a model to each.", BY_NAME
]


@worksheet_function("REGTABLE", category=COMPARISON, tools=[Tool("Table of Models", "table")])
def table_of_models(y: Responses, x: Predictors, *, options: FamilyErrorOptions, by: By = None) -> Table:
    """Models side by side: several model texts, several responses, or one model for each group.

    Each coefficient has its standard error below it. A model that holds all of the one to its left gets the change
    in R Square, with its F test. Models of one response share their rows; different responses keep their own.
    """
    planned, notes = plan_columns(options.source({"y": y, "x": x}), by)
    return model_table(ModelTable(fit_columns(planned, options.fit_any), notes))


def model_table(result: ModelTable) -> Table:
    header: list[Any] = ["Term", *(column.label for column in result.columns)]
    blank: list[Any] = [""] * len(result.columns)
    rows = {term: ([term, *blank], ["", *blank]) for term in result.terms}
    for j, column in enumerate(result.columns, 1):
        if model := column.model:
            figures = list(zip(model.coef.tolist(), model.stderr.tolist(), strict=True))
            for term, place in column.places.items():
                rows[term][0][j], rows[term][1][j] = (NA, "") if model.dropped[place] else figures[place]
    body = [row for pair in rows.values() for row in pair]
    by_column = list(map(_statistics, result.columns))
    shown = list(_FIGURES)
    if result.fitted[0][1].design.outcome:
        shown = [name for name in _OF_LIKELIHOOD if any(name in own for own in by_column)]
    statistics = {name: [own.get(name) for own in by_column] for name in shown}
    table = Table(NAME, result=result).add(
        [header, *body, *([name, *row] for name, row in statistics.items())]
    )
    table.journal = partial(_journal, result, table)
    return table.add_notes([*result.refusals, "Standard errors are below the coefficients.", *result.notes])


# Each statistic, with the decimal places that a journal gives it.
_FIGURES = {
    "Observations": 0,
    "R Square": 3,
    "Adjusted R Square": 3,
    "BIC": 1,
    "R Square Change": 3,
    "F Change": 2,
    "df Change": 0,
    "P-value of Change": 3,
    "Residual df": 0,
    "F": 2,
    "Significance F": 3,
}
_OF_LIKELIHOOD = {
    "Observations": 0,
    "McFadden Pseudo R²": 3,
    "AUC": 3,
    "Dispersion": 2,
    "Log-likelihood": 1,
    "BIC": 1,
    "Chi-Square Change": 2,
    "F Change": 2,
    "df Change": 0,
    "P-value of Change": 3,
    "Residual df": 0,
    "Chi-Square": 2,
    "F": 2,
    "P-value": 3,
}
_TESTS = {
    "F Change": "P-value of Change",
    "Chi-Square Change": "P-value of Change",
    "F": "Significance F",
    "Chi-Square": "P-value",
}


def _statistics(column: ModelColumn) -> dict[str, Any]:
    model = column.model
    if not model:
        return {"Observations": column.design.data.rows if column.design else NA, "R Square": NA}
    found: dict[str, Any] = {"Observations": model.observations, "Residual df": model.df_residual}
    found |= {"BIC": model.bic, "R Square Change": column.r_squared_change}
    if test := column.change:
        found |= {
            "F Change": test.f_statistic,
            "df Change": test.df,
            "P-value of Change": PValue(test.p_value),
        }
    if isinstance(model, LinearModel):
        found |= {"R Square": model.anova.r_squared, "Adjusted R Square": model.anova.adjusted_r_squared}
        if model.anova.df_regression and not model.is_exact:
            f_statistic, p_value = model.overall_test
            found |= {"F": f_statistic, "Significance F": PValue(p_value)}
    elif isinstance(model, GeneralizedModel):
        found |= {"McFadden Pseudo R²": model.mcfadden, "Log-likelihood": model.log_likelihood}
        found |= {"AUC": model.ranked.auc} if model.is_logistic else {}
        found |= {"Dispersion": model.dispersion} if model.dispersion >= 0 else {}
        if test:
            name, value = model.test_statistic(test)
            del found["F Change"]
            found[f"{name} Change"] = value
        if (overall := model.overall_test).df:
            found |= dict([model.test_statistic(overall), ("P-value", PValue(overall.p_value))])
    return found


@np.errstate(all="ignore")
def _journal(result: ModelTable, table: Table) -> Journal:
    header, *cells = table.blocks[0].rows
    count = 2 * len(result.terms)
    rows: list[list[Any]] = [list(row) for row in cells[:count]]
    p_values = [column.p_values for column in result.columns]
    for term, coef, stderr in zip(result.terms, rows[::2], rows[1::2], strict=True):
        shown = [j for j, cell in enumerate(coef) if type(cell) is float]
        tested = [(coef[j], stderr[j], p_values[j - 1][term]) for j in shown]
        for j, pair in zip(shown, estimate_figures(tested), strict=True):
            coef[j], stderr[j] = pair
    statistics = {str(name): row for name, *row in cells[count:]}
    for name, row in statistics.items():
        if any(cell != "" for cell in row):
            tests = (
                statistics.get(_TESTS[name], statistics.get("P-value", row))
                if name in _TESTS
                else [None] * len(row)
            )
            rows.append([name, *map(partial(_figure, name), row, tests)])
    notes = " ".join(["Note. Standard errors are in parentheses.", *result.notes])
    return Journal(header, rows[:count], rows[count:], [*result.refusals, notes, STARS_NOTE])


def _figure(name: str, cell: Any, p_value: Any) -> Any:
    if type(cell) not in (float, int):
        return cell
    return Figure(cell, (_FIGURES | _OF_LIKELIHOOD)[name], stars(p_value), is_p_value=name in _TESTS.values())
