"""A regression in words: its equation, and a results paragraph in APA style (7th edition)."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ...errors import counted
from ...models.linear import Model
from ...output.tables import percent
from ...stats.linear.inference import NEWEY_WEST

MOST_EQUATION_TERMS = 30
MOST_DESCRIBED = 6  # The figures of any more predictors are left to the table.
MOST_NAMED = 10


def equation(model: Model) -> str:
    fit, digits = model.fit, _equation_digits(model)
    kept = np.flatnonzero(~fit.dropped).tolist()
    names, coef = model.design.names, fit.coef
    terms = " ".join(
        f"{'−' if coef[j] < 0 else '+'} {_significant(abs(coef[j]), digits)}"
        + ("" if j < fit.data.intercept else f" × {names[j]}")
        for j in kept[:MOST_EQUATION_TERMS]
    )
    if len(kept) > MOST_EQUATION_TERMS:
        terms += f" + … ({counted(len(kept) - MOST_EQUATION_TERMS, 'more term')} in the table)"
    terms = "−" + terms[2:] if terms.startswith("−") else terms[2:]
    return f"Predicted {model.design.response} = {terms or 0}"


def _equation_digits(model: Model) -> int:
    """Enough for the printed equation to reproduce the fit. Terms that cancel, as in a polynomial, need many."""
    fit = model.fit
    x, coef = fit.data.x, np.abs(fit.coef)
    reach = coef[: fit.data.intercept].sum() + coef[fit.data.predictors] @ np.maximum(
        x.max(axis=0), -x.min(axis=0)
    )
    noise = max(np.abs(fit.residuals).mean(), 1e-3 * np.ptp(fit.data.y))
    return int(np.clip(math.ceil(math.log10(reach / noise)) + 3, 4, 15)) if reach and noise else 15


def _significant(value: float, digits: int) -> str:
    if 1 <= value < 1e15:
        return np.format_float_positional(
            value, max(digits, len(str(int(value)))), fractional=False, trim="-"
        )
    return f"{value:.{digits}g}".upper()


def results_paragraph(model: Model, confidence: float) -> str:
    """Significance is judged at the level that matches the confidence limits."""
    fit, response = model.fit, model.design.response
    slopes = [j for j in range(fit.data.intercept, fit.data.parameters) if not fit.dropped[j]]
    if not slopes:
        return f"The model of {response} has no predictors that vary, so there is nothing to test."
    sentences = [_method(model, slopes), *_omissions(model)]
    if not fit.df_residual:
        sentences.append(
            "There are as many coefficients as observations, so the fit is perfect by necessity and cannot be tested."
        )
    elif not fit.total_norm:
        sentences.append(f"{response} is the same in every observation, so there is no variance to explain.")
    elif fit.is_exact:
        sentences.append("The fit is exact (R² = 1), so there is no error variance on which to base a test.")
    else:
        sentences += [_overall(model, 1 - confidence), *_predictors(model, slopes, confidence)]
    return " ".join(sentences)


def _method(model: Model, slopes: Sequence[int]) -> str:
    fit, design = model.fit, model.design
    kept = set(slopes)
    terms = [
        term.name for term in design.coding.terms if any(j + fit.data.intercept in kept for j in term.columns)
    ]
    kind = f"{'weighted ' * (fit.data.weights is not None)}{'simple' if len(slopes) == 1 else 'multiple'}"
    predictors = _and(terms) if len(terms) <= MOST_NAMED else f"{len(terms):,} variables"
    sentence = (
        f"{kind.capitalize()} linear regression{'' if fit.data.intercept else ' without an intercept'} was used "
        f"to test whether {predictors} predicted {design.response} (N = {fit.observations:,})"
    )
    error_type = model.error_type
    if error_type.kind == NEWEY_WEST:
        return f"{sentence}, with Newey-West standard errors ({counted(error_type.lags_for(fit.observations), 'lag')})."
    if model.inference.is_robust:
        return f"{sentence}, with heteroscedasticity-consistent ({error_type.kind}) standard errors."
    return f"{sentence}."


def _omissions(model: Model) -> list[str]:
    sentences = []
    if count := model.design.rows_left_out:
        sentences.append(f"The analysis left out {counted(count, 'further row')}.")
    if dropped := model.dropped_names:
        sentences.append(f"{_and(dropped)} {'was' if len(dropped) == 1 else 'were'} dropped as collinear.")
    baselines = {
        factor.variable.name: factor.levels[0]
        for term in model.design.coding.terms
        for factor in term.factors
        if factor.levels and factor.has_baseline and term.columns
    }
    if baselines:
        pairs = _and([f"{level} for {name}" for name, level in baselines.items()])
        sentences.append(
            f"The reference {'category was' if len(baselines) == 1 else 'categories were'} {pairs}."
        )
    return sentences


def _overall(model: Model, alpha: float) -> str:
    fit, inference = model.fit, model.inference
    share = f"{fit.r_squared:.1%}"
    share = {"100.0%": "more than 99.9%", "0.0%": "less than 0.1%"}.get(share, share)
    # Without an intercept, sums of squares are taken about zero, and R² is no share of the variance.
    whole, kind = ("the variance", "") if fit.data.intercept else ("the variation about zero", "uncentred ")
    explained = (
        f"The model explained {share} of {whole}, {kind}R² {_proportion(fit.r_squared)}, "
        f"adjusted R² {_proportion(fit.adjusted_r_squared)}"
    )
    if math.isnan(inference.f_p_value):
        return f"{explained}; its overall test is undefined with these standard errors."
    verdict = "and was" if inference.f_p_value < alpha else "but was not"
    return (
        f"{explained}, {verdict} statistically significant at the {f'{alpha:.10g}'.removeprefix('0')} level, "
        f"{'robust ' * inference.is_robust}F({fit.df_regression}, {fit.df_residual}) = "
        f"{_statistic(inference.f_statistic)}, {_p_value(inference.f_p_value, alpha)}."
    )


def _predictors(model: Model, slopes: Sequence[int], confidence: float) -> list[str]:
    p_values, names = model.inference.p_values, model.design.names
    tested = [j for j in slopes if not math.isnan(p_values[j])]
    significant = sorted((j for j in tested if p_values[j] < 1 - confidence), key=p_values.__getitem__)
    held = "With the other predictors held constant, " if len(slopes) > 1 else ""
    if len(tested) <= MOST_DESCRIBED:
        return [
            f"{held if j == tested[0] else ''}{names[j]} was {'' if j in significant else 'not '}a significant "
            f"predictor, {_figures(model, j, confidence)}."
            for j in tested
        ]
    verb = "were" if len(significant) > 1 else "was"
    count = f"{held}{len(significant) or 'none'} of the {len(tested):,} {verb} significant"
    if len(significant) > MOST_DESCRIBED:
        return [f"{count}: {_and([names[j] for j in significant])}."]
    listing = "; ".join(f"{names[j]}, {_figures(model, j, confidence)}" for j in significant)
    return [f"{count}: {listing}." if listing else f"{count}."]


def _figures(model: Model, j: int, confidence: float) -> str:
    fit, inference = model.fit, model.inference
    lower, upper = inference.limits(confidence)
    beta = f"β = {_statistic(fit.standardized_coef[j])}, " if fit.data.intercept else ""
    return (
        f"b = {_estimate(fit.coef[j])}, SE = {_estimate(inference.stderr[j])}, "
        f"{percent(confidence)} CI [{_estimate(lower[j])}, {_estimate(upper[j])}], {beta}"
        f"t({fit.df_residual}) = {_statistic(inference.t_values[j])}, {_p_value(inference.p_values[j], 1 - confidence)}"
    )


def _and(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} others"]
    return " and ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])}, and {names[-1]}"


def _statistic(value: float) -> str:
    return f"{value:z,.2f}".replace("-", "−") if abs(value) < 1e9 else _estimate(value)


def _estimate(value: float) -> str:
    """Two decimals, or as many more as show two digits."""
    size = abs(value)
    if size and not 1e-4 <= size < 1e9:
        return f"{'−' if value < 0 else ''}{size:.2E}"
    places = max(2, 1 - math.floor(math.log10(size or 1)))
    return f"{'−' if value < 0 else ''}{size:,.{places}f}"


def _proportion(value: float) -> str:
    """APA drops the leading zero of a number that cannot pass 1."""
    shown = f"{value:z.2f}"
    return "> .99" if shown == "1.00" else "= " + re.sub(r"\b0\.", ".", shown).replace("-", "−")


def _p_value(p: float, alpha: float) -> str:
    """Three decimals, or more where rounding would carry it across the significance level."""
    if p < 0.001 <= alpha:
        return "p < .001"
    if p < alpha < 0.001:
        return f"p < {f'{alpha:.12f}'.strip('0')}"
    places = next(
        (n for n in range(3, 12) if (round(p, n) < round(alpha, 12)) == (p < alpha) and round(p, n)), 12
    )
    return "p > .999" if p > 0.999 else f"p = {f'{p:.{places}f}'.removeprefix('0')}"
