"""What a regression found, in a few sentences for a reader who knows no statistics."""

from collections.abc import Sequence

from ..models.associations import Association, associations
from ..models.linear import LinearModel
from .meaning import meaning, outcome
from .wording import and_list, capitalized, estimate, share

MOST_FINDINGS = 3


def findings(model: LinearModel, confidence: float) -> list[str]:
    """Two to five sentences, the most important first."""
    alpha, found = 1 - confidence, associations(model)
    if reasons := _why_nothing_is_found(model, found):
        return reasons
    response = outcome(found[0])
    tested = [one for one in found if one.test.p_value >= 0]
    clear = [one for one in tested if one.test.p_value < alpha]
    # Where an interaction is clear, its parts have no one story.
    told = [one for one in tested if not set(one.containing) & set(clear)]
    leading = sorted(
        (one for one in told if one in clear), key=lambda one: (one.test.p_value, -one.test.f_statistic)
    )
    unclear = [one for one in told if one not in clear]
    alone = len(found) == 1

    if model.has_intercept and not alone and model.overall_test.p_value >= alpha:
        sentences = [
            f"Taken together, the predictors show no clear link with {response}: it could be chance."
        ]
        if leading:
            sentences.append(
                f"It may be worth looking further at {_names(leading)}, but among several predictors one can "
                "stand out by chance."
            )
        return [*sentences, _closeness(model)]

    sentences = [_finding(one, alpha) for one in leading[:MOST_FINDINGS]]
    if rest := leading[MOST_FINDINGS:]:
        sentences[-1] = f"{response} is also linked with {_names([leading[MOST_FINDINGS - 1], *rest])}."
    if not leading and model.has_intercept and model.overall_test.p_value < alpha:
        sentences.append(
            f"Together the predictors are linked with {response}, but the data cannot say which matter."
        )
    elif lone := [one for one in unclear if not one.sources[1:]]:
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
    elif not leading:
        sentences.append(f"The links between {response} and the predictors cannot be tested with this data.")
    return [
        *sentences,
        _closeness(model, "; a link does not show that one thing causes another" * bool(leading)),
    ]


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


def _finding(association: Association, alpha: float) -> str:
    (first, *others), response = [source.name for source in association.sources], outcome(association)
    said = meaning(association, alpha)
    if others and said:
        return f"{first} and {others[0]} have to be read together: {said}."
    if others:
        return f"The link between {response} and {first} depends on {and_list(others)}."
    return f"{capitalized(said)}." if said else f"{response} is linked with {first}."


def _names(found: Sequence[Association], word: str = "and") -> str:
    names = [[source.name for source in one.sources] for one in found]
    return and_list([f"the combination of {' with '.join(n)}" if n[1:] else n[0] for n in names], word)


def _closeness(model: LinearModel, caution: str = "") -> str:
    response, anova = model.design.response, model.anova
    if model.has_intercept:
        return f"The model accounts for {share(anova.r_squared)} of the variation in {response}{caution}."
    return f"The model misses {response} by {estimate(abs(model.residuals).mean())} on average{caution}."
