"""The expected output of one regression, and Excel's two ways of laying it out."""

from collections.abc import Sequence
from dataclasses import dataclass

from regfuncs.cells.values import NA

from .data import Rows

FIT_LABELS = ("Multiple R", "R Square", "Adjusted R Square", "Standard Error", "Observations")
TERM_LABELS = ("Coefficients", "Standard Error", "t Stat", "P-value", "Lower 95%", "Upper 95%")


@dataclass(frozen=True)
class Figures:
    origin: str
    fit: Sequence[float]
    anova: Rows  # Regression, residual and total: df, SS, MS, F and its p-value.
    terms: Rows  # The intercept first.
    by_row: Rows = ()  # Predicted, residual, standard residual; then percentile and sorted y.
    forecasts: Sequence[float] = ()

    def toolpak_layout(self, predictors: Sequence[str]) -> Rows:
        sources = ("Regression", "Residual", "Total")
        return [
            ["SUMMARY OUTPUT"],
            [],
            ["Regression Statistics"],
            *zip(FIT_LABELS, self.fit, strict=True),
            [],
            ["ANOVA"],
            [None, "df", "SS", "MS", "F", "Significance F"],
            *([name, *row] for name, row in zip(sources, self.anova, strict=True)),
            [],
            [None, *TERM_LABELS],
            *([name, *row] for name, row in zip(["Intercept", *predictors], self.terms, strict=True)),
        ]

    def linest_layout(self) -> Rows:
        regression, residual, _ = self.anova
        padding = [NA] * (len(self.terms) - 2)
        return [
            [term[0] for term in reversed(self.terms)],
            [term[1] for term in reversed(self.terms)],
            [self.fit[1], self.fit[3], *padding],
            [regression[3], residual[0], *padding],
            [regression[1], residual[1], *padding],
        ]
