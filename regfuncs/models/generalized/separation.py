"""The refusal for a model with an infinite coefficient, which names the predictors that are its cause."""

from collections.abc import Sequence

import numpy as np

from ...cells.names import listed
from ...design.design import Design
from ...design.encoding import level_numbers
from ...errors import RegfuncsError, counted, quote
from ...stats.glm.families import Poisson, Response
from ...stats.glm.fit import fit_likelihood
from ...stats.glm.newton import SeparationError

MOST_REFITS = 60


def separation_refusal(design: Design, response: Response, rows: np.ndarray) -> RegfuncsError:
    """`rows` are those that the whole model predicts with certainty."""
    name, is_count = quote(design.response, 24), isinstance(response, Poisson)
    if not response.y.any() or (response.y == response.most).all():
        what = "all of the trials" if response.y.any() else "0"
        return RegfuncsError(f"{name} is {what} in every row used, so there is nothing to explain.", "#NUM!")
    places, rows = _culprits(design, response, rows)
    terms = [design.coding.terms[place] for place in places]
    kind = "Separation" if is_count else "Complete separation" if rows.all() else "Quasi-complete separation"
    factor, *more = (factor for term in terms for factor in term.factors)
    if factor.levels and not more:
        numbers = level_numbers(factor.variable, factor.levels, design.rows)
        level = numbers[rows].min()
        y, labels = response.y[numbers == level], design.outcome and design.outcome.labels
        value = quote(labels[int(y[0])], 16) if labels else "all of the trials" if y[0] else "0"
        cure = "Merge that category with another, or leave its rows out."
        cause = (
            f"{name} is always {value} where {quote(factor.variable.name, 24)} is "
            f"{quote(factor.levels[level], 24)} ({counted(len(y), 'row')})"
        )
        if rows.all():
            cure = "The other categories decide it too, so leave that predictor out."
    else:
        several = len(terms) > 1
        who = listed([term.name[:24] for term in terms], 3)
        what = f"that {name} is 0" if is_count else name
        where = "every row" if rows.all() else counted(int(rows.sum()), "row")
        cause = f"{who} {'together predict' if several else 'predicts'} {what} perfectly in {where}"
        cure = f"Leave {'one' if several else 'it'} out, or add rows."
    return RegfuncsError(f"{kind}: {cause}, so there is no finite estimate. {cure}", "#NUM!")


def _culprits(design: Design, response: Response, rows: np.ndarray) -> tuple[list[int], np.ndarray]:
    """Terms that separate the data and are all needed to, and the rows that they decide."""

    def separated(places: Sequence[int]) -> np.ndarray | None:
        try:
            fit_likelihood(design.submodel(places).data, response)
        except SeparationError as error:
            return error.rows
        except RegfuncsError:  # Not shown to be separated.
            pass
        return None

    kept = list(range(len(design.coding.terms)))
    for place in kept[:MOST_REFITS]:
        if (found := separated([place])) is not None:
            return [place], found
    for place in kept[::-1][:MOST_REFITS]:
        if (found := separated(fewer := [other for other in kept if other != place])) is not None:
            kept, rows = fewer, found
    return kept, rows
