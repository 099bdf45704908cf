"""A logistic or Poisson model in words. A ratio of odds is never worded as one of probabilities."""

import math
from collections.abc import Sequence
from functools import partial
from typing import cast

import numpy as np

from ...errors import counted
from ...models.generalized.margins import Margin
from ...models.generalized.model import GeneralizedModel
from ...models.terms.associations import Association, associations
from ...models.terms.hierarchy import with_implied_parts
from ...stats.linear.hypotheses import WaldTest
from ..tables import percent
from .findings import finding_of, verdicts
from .meaning import meaning, usual_rise
from .prose import MOST_DESCRIBED, omissions, subject_of
from .wording import and_list, capitalized, estimate, p_value, proportion, share, statistic


def findings(model: GeneralizedModel, confidence: float, margins: Sequence[Margin]) -> list[str]:
    """A few sentences for a reader who knows no statistics, the most important first."""
    if not model.fit.df_regression:
        return [
            f"The model of {model.design.response} has no predictors that vary.",
            "Add one to look for a link.",
        ]
    if model.is_logistic:
        closeness = (
            f"Of two cases in this data, one with {_outcome(model)} and one without, the model gives the first the "
            f"higher probability {share(model.ranked.auc)} of the time (guessing would give 50%)"
        )
    else:
        explained = share(model.explained_deviance / model.null_deviance if model.null_deviance else 0)
        closeness = f"The model accounts for {explained} of the variation (deviance) in the counts"
    finding = partial(_finding, model, margins)
    return verdicts(model, associations(with_implied_parts(model)), 1 - confidence, finding, closeness)


def _outcome(model: GeneralizedModel) -> str:
    return model.subject if model.outcome.labels else "the outcome"


def results_paragraph(model: GeneralizedModel, confidence: float, margins: Sequence[Margin]) -> str:
    """In APA style. Significance is judged at the level that matches the confidence limits."""
    if not model.fit.df_regression:
        return (
            f"The model of {model.design.response} has no predictors that vary, so there is nothing to test."
        )
    alpha, found = 1 - confidence, associations(with_implied_parts(model))
    terms = and_list([term.name for term in model.design.coding.terms if term.columns])
    size = f"N = {model.cases:,}" + f" in {counted(model.observations, 'row')}" * (
        model.cases != model.observations
    )
    base = f" per 1 of {model.outcome.exposure_label or 'the exposure'}" * (model.measure == "rate")
    sentences = [
        f"A {'logistic' if model.is_logistic else 'Poisson'} regression modelled the {model.measure} of "
        f"{model.subject}{base} from {terms} ({size}).",
        *omissions(model),
        *model.dispersion_notes,
        *model.error_notes,
        _overall(model, alpha),
    ]
    tested = [one for one in found if not math.isnan(one.test.p_value)]
    significant = [one for one in tested if one.test.p_value < alpha]
    described = sorted(significant, key=lambda one: (-len(one.sources), one.test.p_value))
    if described and described[0].is_adjusted:
        sentences.append("Each figure holds the other predictors constant.")
    for one in described[:MOST_DESCRIBED]:
        overall = "Taken overall, " * bool(one.containing)
        subject = capitalized(subject_of(one)) if one.sources[1:] and not overall else subject_of(one)
        sentences.append(f"{overall}{subject} was significant, {_figures(one, confidence)}.")
        if not one.containing:
            sentences.append(_finding(model, margins, one, alpha))
    if rest := described[MOST_DESCRIBED:]:
        sentences.append(f"Also significant: {and_list(list(map(subject_of, rest)))}.")
    if others := [one for one in tested if one not in significant]:
        shown = [f"{subject_of(one)} ({p_value(one.test.p_value, alpha)})" for one in others]
        sentences.append(f"There was no significant link with {and_list(shown, 'or')}.")
    if untested := [subject_of(one) for one in found if one not in tested]:
        sentences.append(f"With this data there was no test of {and_list(untested, 'or')}.")
    return " ".join(sentences)


def _overall(model: GeneralizedModel, alpha: float) -> str:
    test, fit = model.overall_test, f"McFadden's pseudo R² {proportion(model.mcfadden)}"
    fit += f", AUC {proportion(model.ranked.auc)}" if model.is_logistic else ""
    if math.isnan(test.p_value):
        return f"The model's overall test is undefined with these standard errors; {fit}."
    return (
        f"The model was {'' if test.p_value < alpha else 'not '}statistically significant at the "
        f"{f'{alpha:.10g}'.removeprefix('0')} level, {_test(model, test, alpha)}, {fit}."
    )


def _test(model: GeneralizedModel, test: WaldTest, alpha: float) -> str:
    kind = "Wald " if model.is_robust else "" if model.is_widened else "likelihood-ratio "
    if math.isinf(model.df_tests):
        return (
            f"{kind}χ²({test.df}) = {statistic(test.f_statistic * test.df)}, {p_value(test.p_value, alpha)}"
        )
    return f"{kind}F({test.df}, {model.df_tests}) = {statistic(test.f_statistic)}, {p_value(test.p_value, alpha)}"


def _ratio(logarithm: float) -> str:
    """Near 1, with two digits of its distance from 1, which 1.00 would hide."""
    if not 1e-13 < abs(logarithm) < 0.02:
        return estimate(np.exp(logarithm))
    return f"{math.exp(logarithm):.{1 - math.floor(math.log10(abs(logarithm)))}f}"


def _figures(association: Association, confidence: float) -> str:
    model = cast(GeneralizedModel, association.model)  # It may have parts that were only implied.
    if (j := association.coefficient) is None:
        return _test(model, association.test, 1 - confidence)
    ratio, lower, upper = (_ratio(values[j]) for values in (model.coef, *model.limits(confidence)))
    test = "z" if math.isinf(model.df_tests) else f"t({model.df_tests})"
    name = f"ratio of {model.ratio_name.lower()}s" if association.is_interaction else model.ratio_name.lower()
    which = f" for {model.design.names[j]}" if association.sources[0].levels else ""
    return (
        f"b = {estimate(model.coef[j])}, SE = {estimate(model.stderr[j])}, {test} = {statistic(model.t_values[j])}, "
        f"{p_value(model.p_values[j], 1 - confidence)}, {name}{which} = {ratio}, {percent(confidence)} CI "
        f"[{lower}, {upper}]"
    )


def _finding(
    model: GeneralizedModel, margins: Sequence[Margin], association: Association, alpha: float
) -> str:
    """With the same change as one of probability, where there is just one. A slope serves only for a short step."""
    said, source = finding_of(association, alpha), association.sources[0]
    own = [margin for margin in margins if margin.predictor == source.name]
    if not model.is_logistic or association.coefficient is None or association.sources[1:] or len(own) != 1:
        return said
    points, rise = 100 * own[0].value, usual_rise(association, source)
    if not meaning(association, alpha) or not (source.levels or (rise and source.variable.is_linear)):
        return said
    if source.levels:  # The sentence goes from the lower category to the higher.
        points = abs(points)
    elif rise and own[0].is_slope:
        points *= rise[1]
    if not abs(points) < (10 if own[0].is_slope else 100):
        return said
    shown = f"{abs(points):.1f}" if abs(points) >= 1 else estimate(abs(points))
    return (
        f"{said[:-1]}; on average, the probability is {'about ' * own[0].is_slope}{shown} percentage points "
        f"{'higher' if points > 0 else 'lower'}."
    )
