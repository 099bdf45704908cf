"""The ToolPak's SUMMARY OUTPUT."""

from typing import Any

from ...cells.values import NA
from ...design.design import INTERCEPT
from ...models.linear import Model
from ...output.tables import PValue, Table, percent
from ..catalogue import REGRESSION, worksheet_function
from ..options import LimitOptions, Predictors, Response

COEFFICIENT_ROW = 15  # Of the header, counted from 0.
EXTRAS_COLUMN = 3


@worksheet_function("REGSTATS", category=REGRESSION)
def regression_summary(y: Response, x: Predictors, options: LimitOptions) -> Table:
    """The Analysis ToolPak's regression summary, live: fit statistics, ANOVA and coefficients.

    Every figure is in the cell where the ToolPak puts it. AIC, BIC and the number of rows left out stand beside
    the fit statistics, and any notes below the coefficients.
    """
    model = options.model(y, x)
    return summary_table(model, options.confidence).add_notes(model.coefficient_notes)


def summary_table(model: Model, confidence: float) -> Table:
    """The summary, down to its last coefficient and without notes."""
    fit, table = model.fit, Table("Regression")
    table.add_text("SUMMARY OUTPUT", "title", row=0)
    statistics: list[list[Any]] = [
        ["Regression Statistics", None],
        ["Multiple R", fit.r_squared**0.5],
        ["R Square", fit.r_squared],
        ["Adjusted R Square", fit.adjusted_r_squared],
        ["Standard Error", fit.sigma],
        ["Observations", fit.observations],
    ]
    table.add(statistics, row=2)
    extras: list[list[Any]] = [
        ["More Statistics", None],
        ["AIC", fit.aic],
        ["BIC", fit.bic],
        ["Rows left out", model.design.rows_left_out],
    ]
    if model.inference.is_robust:
        extras += [["Robust F", model.inference.f_statistic], ["Robust p", PValue(model.inference.f_p_value)]]
    table.add(extras, row=2, column=EXTRAS_COLUMN)
    table.add_text("ANOVA", "heading", row=9)
    mean_square = fit.ss_regression / fit.df_regression
    anova: list[list[Any]] = [
        [None, "df", "SS", "MS", "F", "Significance F"],
        [
            "Regression",
            fit.df_regression,
            fit.ss_regression,
            mean_square,
            fit.f_statistic,
            PValue(fit.f_p_value),
        ],
        ["Residual", fit.df_residual, fit.ss_residual, fit.ss_residual / fit.df_residual],
        ["Total", fit.df_total, fit.ss_total],
    ]
    table.add(anova, row=10)
    level = percent(confidence, ".0")
    header = [None, *COEFFICIENT_HEADER, "Lower 95%", "Upper 95%", f"Lower {level}", f"Upper {level}"]
    no_intercept = [] if fit.data.intercept else [[INTERCEPT, 0.0, *[NA] * 7]]
    return table.add([header, *no_intercept, *coefficient_rows(model, 0.95, confidence)], row=COEFFICIENT_ROW)


COEFFICIENT_HEADER = ("Coefficients", "Standard Error", "t Stat", "P-value")


def coefficient_rows(model: Model, *confidences: float) -> list[list[Any]]:
    """Name, estimate, standard error, t, p, and limits at each level. A dropped column has no t or p."""
    inference = model.inference
    by_level = {level: [limit.tolist() for limit in inference.limits(level)] for level in set(confidences)}
    limits = [limit for level in confidences for limit in by_level[level]]
    columns = [model.fit.coef.tolist(), inference.stderr.tolist(), inference.t_values.tolist()]
    rows = zip(model.design.names, *columns, map(PValue, inference.p_values.tolist()), *limits, strict=True)
    return [
        [row[0], 0.0, 0.0, NA, NA, *[0.0] * len(limits)] if dropped else list(row)
        for row, dropped in zip(rows, model.fit.dropped, strict=True)
    ]
