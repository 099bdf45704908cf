"""Results in words: a fitted equation, a paragraph in APA style (7th edition), and the favourite by BIC."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..errors import counted, quote
from ..models.comparison import Ranking
from ..models.linear import LinearModel
from .tables import percent

MOST_EQUATION_TERMS = 30
MOST_DESCRIBED = 6  # The figures of any more predictors are left to the table.
MOST_NAMED = 10


def equation(model: LinearModel) -> str:
    digits = _equation_digits(model)
    kept = np.flatnonzero(~model.dropped).tolist()
    names, coef = model.design.names, model.coef
    terms = " ".join(
        f"{'−' if coef[j] < 0 else '+'} {_significant(abs(coef[j]), digits)}"
        + ("" if j < model.has_intercept else f" × {names[j]}")
        for j in kept[:MOST_EQUATION_TERMS]
    )
    if len(kept) > MOST_EQUATION_TERMS:
        terms += f" + … ({counted(len(kept) - MOST_EQUATION_TERMS, 'more term')} in the table)"
    terms = "−" + terms[2:] if terms.startswith("−") else terms[2:]
    return f"Predicted {model.design.response} = {terms or 0}"


def _equation_digits(model: LinearModel) -> int:
    """Enough for the printed equation to reproduce the fit. Terms that cancel, as in a polynomial, need many."""
    coef, largest = np.abs(model.coef), np.maximum(model.x.max(axis=0), -model.x.min(axis=0))
    reach = coef[: model.has_intercept].sum() + coef[model.has_intercept :] @ largest
    noise = max(np.abs(model.residuals).mean(), 1e-3 * np.ptp(model.y))
    return int(np.clip(math.ceil(math.log10(reach / noise)) + 3, 4, 15)) if reach and noise else 15


def _significant(value: float, digits: int) -> str:
    if 1 <= value < 1e15:
        digits = max(digits, len(str(int(value))))
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return f"{value:.{digits}g}".upper()


def results_paragraph(model: LinearModel, confidence: float) -> str:
    """Significance is judged at the level that matches the confidence limits."""
    response = model.design.response
    slopes = [j for j in range(model.has_intercept, len(model.coef)) if not model.dropped[j]]
    if not slopes:
        return f"The model of {response} has no predictors that vary, so there is nothing to test."
    sentences = [_method(model, slopes), *_omissions(model)]
    if not model.df_residual:
        sentences.append(
            "There are as many coefficients as observations, so the fit is perfect by necessity and cannot be tested."
        )
    elif not model.anova.y_varies:
        sentences.append(f"{response} is the same in every observation, so there is no variance to explain.")
    elif model.is_exact:
        sentences.append("The fit is exact (R² = 1), so there is no error variance on which to base a test.")
    else:
        sentences += [_overall(model, 1 - confidence), *_predictors(model, slopes, confidence)]
    return " ".join(sentences)


def _method(model: LinearModel, slopes: Sequence[int]) -> str:
    design, kept = model.design, ~model.dropped[model.has_intercept :]
    terms = [term.name for term in design.coding.terms if kept[list(term.columns)].any()]
    kind = f"{'weighted ' * (model.weights is not None)}{'simple' if len(slopes) == 1 else 'multiple'}"
    predictors = _and(terms) if len(terms) <= MOST_NAMED else f"{len(terms):,} variables"
    sentence = (
        f"{kind.capitalize()} linear regression{'' if model.has_intercept else ' without an intercept'} was used "
        f"to test whether {predictors} predicted {design.response} (N = {model.observations:,})"
    )
    if model.lags is not None:
        return f"{sentence}, with Newey-West standard errors ({counted(model.lags, 'lag')})."
    if model.is_robust:
        return f"{sentence}, with heteroscedasticity-consistent ({model.error_kind}) standard errors."
    return f"{sentence}."


def _omissions(model: LinearModel) -> list[str]:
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
        subject = "category was" if len(baselines) == 1 else "categories were"
        sentences.append(f"The reference {subject} {pairs}.")
    return sentences


def _overall(model: LinearModel, alpha: float) -> str:
    anova, test = model.anova, model.overall_test
    share = f"{anova.r_squared:.1%}"
    share = {"100.0%": "more than 99.9%", "0.0%": "less than 0.1%"}.get(share, share)
    # Without an intercept, sums of squares are taken about zero, and R² is no share of the variance.
    whole, kind = ("the variance", "") if model.has_intercept else ("the variation about zero", "uncentred ")
    explained = (
        f"The model explained {share} of {whole}, {kind}R² {_proportion(anova.r_squared)}, "
        f"adjusted R² {_proportion(anova.adjusted_r_squared)}"
    )
    if math.isnan(test.p_value):
        return f"{explained}; its overall test is undefined with these standard errors."
    verdict = "and was" if test.p_value < alpha else "but was not"
    return (
        f"{explained}, {verdict} statistically significant at the {f'{alpha:.10g}'.removeprefix('0')} level, "
        f"{'robust ' * model.is_robust}F({anova.df_regression}, {model.df_tests}) = "
        f"{_statistic(test.statistic)}, {_p_value(test.p_value, alpha)}."
    )


def _predictors(model: LinearModel, slopes: Sequence[int], confidence: float) -> list[str]:
    p_values, names = model.p_values, model.design.names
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


def _figures(model: LinearModel, j: int, confidence: float) -> str:
    lower, upper = model.limits(confidence)
    beta = f"β = {_statistic(model.standardized_coef[j])}, " if model.has_intercept else ""
    return (
        f"b = {_estimate(model.coef[j])}, SE = {_estimate(model.stderr[j])}, "
        f"{percent(confidence)} CI [{_estimate(lower[j])}, {_estimate(upper[j])}], {beta}"
        f"t({model.df_tests}) = {_statistic(model.t_values[j])}, {_p_value(model.p_values[j], 1 - confidence)}"
    )


def favourite(ranking: Ranking) -> str:
    best = ranking.probabilities.argmax()
    chance = ranking.probabilities[best]
    shown = "over 99.9%" if chance > 0.999 else f"{chance:.1%}"
    return f"BIC favours {quote(ranking.labels[best], 120)}, with a probability of {shown}."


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
