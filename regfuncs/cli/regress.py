"""What `regress` shows. The rows of residuals and the charts are for the report, unless they are asked for."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..cells.names import distinct_names
from ..functions.regression.coefficients import beta_rows
from ..functions.regression.report import OUTPUTS, Findings
from ..functions.regression.statistics import look_up
from ..functions.regression.terms import needs_term_tests
from ..models.terms.term_tests import term_tests
from ..output.tables import Table
from ..output.words.prose import equation, results_paragraph

COMMAND = "regress"
WITHOUT_A_REPORT = dict.fromkeys(OUTPUTS, False)
_SUMMARY = ("observations", "r_squared", "adjusted_r_squared", "standard_error", "df_regression")


def shown_tables(tables: Sequence[Table], arguments: Mapping[str, Any], as_json: bool) -> list[Table]:
    """On a terminal, the table of coefficients keeps only what the summary above it lacks."""
    first, *others = tables
    findings: Findings = first.result
    if others and others[0].name == "Coefficients" and not as_json:
        others[0] = Table("Betas and VIFs").add(beta_rows(findings.model))
    return [first if any(map(arguments.get, OUTPUTS)) else findings.summary, *others]


@np.errstate(all="ignore")
def figures(findings: Findings) -> dict[str, Any]:
    """The main results by name, for JSON."""
    model, confidence, summary = findings
    lower, upper = model.limits(confidence)
    robust_f, robust_p = model.overall_test if model.is_robust else (np.nan, np.nan)
    of_model = {key: look_up(model, key) for key in _SUMMARY} | {
        "df_residual": model.df_residual,
        "f_statistic": model.anova.f_statistic,
        "significance_f": model.anova.p_value,
        "robust_f_statistic": robust_f,
        "robust_significance_f": robust_p,
        "clusters": model.clusters or np.nan,
        "df_tests": model.df_tests,
        "aic": model.aic,
        "bic": model.bic,
    }
    by_term = {
        "coefficients": model.coef,
        "standard_errors": np.where(model.dropped, 0, model.stderr),
        "t_statistics": model.t_values,
        "p_values": model.p_values,
        "lower": np.where(model.dropped, 0, lower),
        "upper": np.where(model.dropped, 0, upper),
    }
    terms = distinct_names(model.design.names)
    result: dict[str, Any] = {key: _number(value) for key, value in of_model.items()}
    result |= {key: dict(zip(terms, map(_number, values), strict=True)) for key, values in by_term.items()}
    if needs_term_tests(model):
        found = term_tests(model, 2)
        result["terms"] = {
            name: {key: _number(getattr(test, key)) for key in ("df", "f_statistic", "p_value")}
            for name, test in zip(distinct_names(found.names), found.tests, strict=True)
        }
    if summary.sidebar:
        result |= {"equation": equation(model), "results": results_paragraph(model, confidence)}
    return result


def _number(value: float) -> float | None:
    return value if np.isfinite(value) else None
