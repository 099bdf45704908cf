"""What a regression found, in a few sentences for a reader who knows no statistics."""

from collections.abc import Callable, Sequence

from ...design.terms import term_name
from ...models.checks import LEVEL, lack_of_fit, needs_intercept
from ...models.generalized.model import AnyModel
from ...models.linear import LinearModel
from ...models.terms.associations import Association, associations
from ...models.terms.hierarchy import with_implied_parts
from .meaning import meaning, outcome
from .wording import LONE_ROW, and_list, capitalized, estimate, share

MOST_FINDINGS = 3


def findings(model: LinearModel, confidence: float) -> list[str]:
    """Two to five sentences, the most important first."""
    alpha, found = 1 - confidence, associations(with_implied_parts(model))
    if reasons := _why_nothing_is_found(model, found):
        return reasons
    if needs_intercept(model):
        return [
            f"The fit is forced through zero, and the data rejects that: it does not put {model.design.response} "
            "at 0 where the predictors are 0.",
            "The equation's slopes may be far out, even in their direction. Add an intercept, and run it again.",
        ]
    return verdicts(model, found, alpha, finding_of, _closeness(model))


def verdicts(
    model: AnyModel,
    found: Sequence[Association],
    alpha: float,
    finding: Callable[[Association, float], str],
    closeness: str,
) -> list[str]:
    """`finding` words one clear link, and `closeness` is a clause on how well the model fits."""
    response = outcome(found[0])
    tested = [one for one in found if one.test.p_value >= 0]
    clear = [one for one in tested if one.test.p_value < alpha]
    # Where an interaction is clear, its parts have no one story.
    told = [one for one in tested if not set(one.containing) & set(clear)]
    leading = sorted(
        (one for one in told if one in clear), key=lambda one: (one.test.p_value, -one.test.f_statistic)
    )
    unclear = [one for one in told if one not in clear]
    alone = len(found) == 1 or (len(tested) == 1 and not tested[0].is_adjusted)

    if model.has_intercept and not alone and model.overall_test.p_value >= alpha:
        sentences = [
            f"Taken together, the predictors show no clear link with {response}: it could be chance."
        ]
        if leading:
            sentences.append(
                f"It may be worth looking further at {_names(leading)}, but among several predictors one can "
                "stand out by chance."
            )
        return [*sentences, f"{closeness}."]

    sentences = [finding(one, alpha) for one in leading[:MOST_FINDINGS]]
    if rest := leading[MOST_FINDINGS:]:
        sentences[-1] = f"{response} is also linked with {_names([leading[MOST_FINDINGS - 1], *rest])}."
    if not leading and model.has_intercept and model.overall_test.p_value < alpha:
        sentences.append(
            f"Together the predictors are linked with {response}, but the data cannot say which matter."
        )
    elif lone := [one for one in unclear if not one.is_interaction]:
        given = "" if alone else ", once the rest is allowed for"
        sentences.append(
            f"The data shows no clear link between {response} and {_names(lone, 'or')}{given}; that does not "
            "prove that there is none."
        )
    elif unclear:
        first, *others = (source.name for source in unclear[0].sources)
        sentences.append(
            f"There is no clear sign that the link between {response} and {first} depends on "
            f"{' together with '.join(others)}."
        )
    caveats = _caveats(model, found)
    if not sentences and not caveats:
        sentences.append(f"The links between {response} and the predictors cannot be tested with this data.")
    caution = "; a link does not show that one thing causes another" * bool(leading)
    return [*sentences[: MOST_FINDINGS + (not caveats)], *caveats[:1], f"{closeness}{caution}."]


def _caveats(model: AnyModel, found: Sequence[Association]) -> list[str]:
    """What a reader would wrongly conclude from the other sentences, the worst first."""
    caveats, response = [], outcome(found[0])
    if products := [one for one in found if one.missing_parts]:
        parts = and_list([term_name(part) for part in products[0].missing_parts], "or")
        caveats.append(
            f"The model has no term for {parts} alone, so it cannot show whether one predictor's link depends on "
            f"another. To test that, write * in place of the colon in {products[0].terms[0].name}."
        )
    if untested := [one for one in found if one.test.df and not one.test.p_value >= 0]:
        caveats.append(
            f"The link between {response} and {_names(untested, 'or')} cannot be tested with these standard "
            f"errors{f': {LONE_ROW}' * (any(model.understated) and not model.clusters)}."
        )
    if (
        isinstance(model, LinearModel)
        and len(found) == 1
        and (test := lack_of_fit(model))
        and test.p_value < LEVEL
    ):
        caveats.append(
            f"The {'line' if found[0].coefficient is not None else 'curve'} lacks fit: {response} follows a pattern in "
            f"{_names(found)} that the equation misses."
        )
    return caveats


def _why_nothing_is_found(model: LinearModel, found: Sequence[Association]) -> list[str]:
    response = model.design.response
    if not found or model.dropped[model.has_intercept :].all():
        return [f"The model of {response} has no predictors that vary.", "Add one to look for a link."]
    if not model.df_residual:
        return [
            "There are too few rows to learn anything: a model of this size would fit any values perfectly.",
            "Add rows or remove predictors.",
        ]
    if not model.anova.y_varies:
        return [
            f"{response} is the same in every row, so there is nothing to explain.",
            "Check the column chosen.",
        ]
    if model.is_exact:
        return [
            f"The equation gives {response} exactly, in every row.",
            "Measurements seldom do that, so check whether one column was calculated from the others.",
        ]
    return []


def finding_of(association: Association, alpha: float) -> str:
    (first, *others), response = [source.name for source in association.sources], outcome(association)
    said = meaning(association, alpha)
    if association.missing_parts:
        return f"{response} is linked with {_name(association)}."
    if others and said:
        return f"{first} and {others[0]} have to be read together: {said}."
    if others:
        return f"The link between {response} and {first} depends on {and_list(others)}."
    return f"{capitalized(said)}." if said else f"{response} is linked with {first}."


def _names(found: Sequence[Association], word: str = "and") -> str:
    return and_list(list(map(_name, found)), word)


def _name(association: Association) -> str:
    if association.missing_parts:
        return f"the term {association.terms[0].name}"
    names = " with ".join(source.name for source in association.sources)
    return f"the combination of {names}" if association.is_interaction else names


def _closeness(model: LinearModel) -> str:
    response, anova = model.design.response, model.anova
    if model.has_intercept:
        return f"The model accounts for {share(anova.r_squared)} of the variation in {response}"
    forced = " is forced through zero, and" * (model.intercept_test is not None)
    return f"The model{forced} misses {response} by {estimate(abs(model.residuals).mean())} on average"
