"""The ToolPak's SUMMARY OUTPUT."""

from typing import Any

from ...cells.values import NA
from ...design.design import INTERCEPT
from ...models.generalized.model import AnyModel, GeneralizedModel
from ...models.linear import LinearModel
from ...output.tables import PValue, Table, percent
from ..catalogue import REGRESSION, worksheet_function
from ..generalized.summary import generalized_summary
from ..options import FamilyLimitOptions, Predictors, Response
from .coefficients import coefficient_rows
from .statistics import look_up

STATISTICS = ("Multiple R", "R Square", "Adjusted R Square", "Standard Error", "Observations")


@worksheet_function("REGSTATS", category=REGRESSION)
def regression_summary(y: Response, x: Predictors, options: FamilyLimitOptions) -> Table:
    """The Analysis ToolPak's regression summary, live: fit statistics, ANOVA and coefficients.

    Every figure is in the cell where the ToolPak puts it. AIC, BIC and the number of rows left out stand beside
    the fit statistics, and any notes below the coefficients. With `family`, it is LOGITSTATS.
    """
    model = options.any_model(y, x)
    return noted_summary(model, options.confidence)


def noted_summary(model: AnyModel, confidence: float) -> Table:
    if isinstance(model, GeneralizedModel):
        return generalized_summary(model, confidence)
    return summary_table(model, confidence).add_notes(model.coefficient_notes)


def summary_table(model: LinearModel, confidence: float) -> Table:
    """The summary, down to its last coefficient and without notes."""
    anova, table = model.anova, Table("Regression")
    table.add_text("SUMMARY OUTPUT", "title", row=0)
    statistics = {name: look_up(model, name) for name in STATISTICS}
    table.add([["Regression Statistics", None], *statistics.items()], row=2)
    extras = {"AIC": model.aic, "BIC": model.bic, "Rows left out": model.design.rows_left_out}
    if model.is_robust:
        extras |= {"Robust F": model.overall_test.statistic, "Robust p": PValue(model.overall_test.p_value)}
    table.add([["More Statistics", None], *extras.items()], row=2, column=3)
    table.add_text("ANOVA", "heading", row=9)
    test = [anova.f_statistic, PValue(anova.p_value)]
    sources: list[list[Any]] = [
        [None, "df", "SS", "MS", "F", "Significance F"],
        ["Regression", anova.df_regression, anova.ss_regression, anova.ms_regression, *test],
        ["Residual", anova.df_residual, anova.ss_residual, anova.ms_residual],
        ["Total", anova.df_total, anova.ss_total],
    ]
    table.add(sources, row=10)
    header, *rows = coefficient_rows(model, ("95%", 0.95), (percent(confidence, ".0"), confidence))
    no_intercept = [] if model.has_intercept else [[INTERCEPT, 0.0, *[NA] * 7]]
    return table.add([[None, *header[1:]], *no_intercept, *rows], row=15)
