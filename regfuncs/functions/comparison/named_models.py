"""Models side by side, on the same rows and the same response: by BIC, and by the partial F test."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ...cells.ranges import Range
from ...design.design import Design
from ...errors import RegfuncsError, counted, quote
from ...models.linear import Model
from ...output.tables import PValue, Table
from ...stats.linear.fit import bic, fit_data
from ...stats.linear.nested import is_nested, partial_f
from ...stats.selection.subsets import posterior
from ..arguments import cell_range
from ..catalogue import COMPARISON, worksheet_function
from ..options import FitOptions

Responses = Annotated[
    Range,
    cell_range(
        "Input Y range", "The values to explain, or a range of model texts with one model in each cell."
    ),
]
FirstModel = Annotated[
    Range,
    cell_range(
        "First model's X", "The first model's predictors; with model texts, the table with its labels."
    ),
]
OtherModel = Annotated[Range | None, cell_range("Another model's X", "Another model's predictors.")]

# Kass and Raftery's (1995) words for a difference in BIC of up to each size.
EVIDENCE = {2: "Weak against", 6: "Positive against", 10: "Strong against", np.inf: "Very strong against"}
EXACT_FITS_NOTE = "Exact fits are all given the same SSE, that of rounding, so among them the smallest wins."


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
    options: FitOptions,
) -> Table:
    """Compares models by BIC, with the probability that each is the best of them and the evidence against it.

    BIC is N ln(SSE / N) + p ln N, with p counting the intercept; lower is better. A lone model is compared with
    the intercept alone. For more than six models, give a range of model texts and the table.
    """
    models = read_models(y, [x1, x2, x3, x4, x5, x6], options)
    return bic_comparison(models)


def bic_comparison(models: Sequence[Model]) -> Table:
    fits = [model.fit for model in models]
    norms, ranks = np.array([fit.residual_norm for fit in fits]), np.array([fit.rank for fit in fits])
    notes = comparison_notes(models)
    if (exact := np.array([fit.is_exact for fit in fits])).any():
        norms[exact] = max(fit.rounding_norm for fit in fits if fit.is_exact)
        notes.append(EXACT_FITS_NOTE)
    n = fits[0].observations
    totals, dfs = np.array([(fit.total_norm, fit.df_total) for fit in fits]).T
    labels = [model.design.spec.label for model in models]
    return bic_table(labels, ranks, norms, totals, dfs, n, posterior(bic(norms, n, ranks))).add_notes(notes)


def bic_table(
    labels: Sequence[str],
    parameters: np.ndarray,
    residual_norms: np.ndarray,
    total_norm: np.ndarray | float,
    df_total: np.ndarray | int,
    observations: int,
    probabilities: np.ndarray,
) -> Table:
    unexplained = np.minimum(residual_norms / total_norm, 1) ** 2
    unexplained[observations - parameters == df_total] = 1  # No predictors.
    bics = bic(residual_norms, observations, parameters)
    deltas = bics - bics.min()
    columns: dict[str, np.ndarray | Sequence[str]] = {
        "Model": labels,
        "Parameters": parameters,
        "SSE": residual_norms**2,
        "R Square": 1 - unexplained,
        "Adjusted R Square": 1 - unexplained * df_total / (observations - parameters),
        "BIC": bics,
        "Delta BIC": deltas,
        "Probability": probabilities,
        "Evidence": [_evidence(delta) for delta in deltas.tolist()],
    }
    marks: dict[int, type] = {list(columns).index("Probability"): PValue}
    return Table("BIC").add_columns(list(columns), list(columns.values()), marks=marks)


def _evidence(delta: float) -> str:
    return "Best" if delta < 1e-9 else next(words for size, words in EVIDENCE.items() if delta <= size)


@worksheet_function("REGFTEST", category=COMPARISON)
def partial_f_test(y: Responses, x1: FirstModel, x2: OtherModel = None, *, options: FitOptions) -> Table:
    """The partial F test: do the extra terms of the larger of two nested models explain more than chance?

    The models may come in either order, and the smaller is listed first. A lone model is tested against the
    intercept alone.
    """
    models = read_models(y, [x1, x2], options)
    if len(models) != 2:
        raise RegfuncsError(f"The F test takes two models, not {len(models):,}. For more, use BICCOMPARE.")
    reduced, full = sorted(models, key=lambda model: model.fit.rank)
    if not is_nested(reduced.fit, full.fit):
        raise RegfuncsError(
            "The models are not nested: neither holds all the predictors of the other. Compare them with "
            "BICCOMPARE or CVCOMPARE."
        )
    if reduced.fit.rank == full.fit.rank:
        raise RegfuncsError("The two models are the same, so there is nothing to test. Add a term to one.")
    exact = ["The larger model fits exactly, so the test means nothing."] * full.fit.is_exact
    return Table("F test").add(f_test_rows(reduced, full)).add_notes([*comparison_notes(models), *exact])


def f_test_rows(reduced: Model, full: Model) -> list[Sequence[Any]]:
    test = partial_f(reduced.fit, full.fit)
    header = ["Model", "Parameters", "Residual df", "SSE", "R Square", "df", "Extra SS", "F", "P-value"]
    first, second = (
        [
            model.design.spec.label,
            model.fit.rank,
            model.fit.df_residual,
            model.fit.ss_residual,
            model.fit.r_squared,
        ]
        for model in (reduced, full)
    )
    return [header, first, [*second, test.df, test.extra_ss, test.f_statistic, PValue(test.p_value)]]


def read_models(y: Range, xs: Sequence[Range | None], options: FitOptions) -> list[Model]:
    return comparable_models(options.designs({"y": y} | {f"x{i}": x for i, x in enumerate(xs, 1)}))


def comparable_models(designs: Sequence[Design]) -> list[Model]:
    """At least two fitted models, each with residuals to compare."""
    if len(designs) == 1:
        designs = [designs[0], designs[0].with_terms([])]
    models = [Model(design, fit_data(design.data)) for design in designs]
    for model in models:
        if not model.fit.df_residual:
            raise RegfuncsError(
                f"{quote(model.design.spec.label)} has as many parameters as the {counted(model.fit.rank, 'row')}, "
                "so it would fit any data exactly. Use more rows or fewer predictors.",
                "#NUM!",
            )
        require_variation(model)
    return models


def require_variation(model: Model) -> None:
    if model.fit.total_norm <= model.fit.rounding_norm:
        name = quote(model.design.response)
        raise RegfuncsError(f"{name} is the same in every row, so no model can explain it. Check y.", "#NUM!")


def comparison_notes(models: Sequence[Model]) -> list[str]:
    notes = [note for model in models for note in model.design.notes]
    if models[0].design.rows_left_out:
        notes.append(f"Every model is fitted to the same {counted(models[0].fit.observations, 'row')}.")
    notes += [f"In {quote(m.design.spec.label)}: {note}" for m in models for note in m.collinearity_notes]
    if len({model.fit.data.intercept for model in models}) > 1:
        notes.append(
            "Without an intercept R Square is measured about zero, so it cannot be compared with the others."
        )
    return notes
