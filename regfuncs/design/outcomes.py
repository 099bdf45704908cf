"""The response of a logistic or Poisson model: which outcome counts as 1, and the base of each count."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..cells.categories import find_level
from ..cells.columns import Column, Frame
from ..cells.names import listed, name_key
from ..errors import RegfuncsError, quote
from .rows import Rows
from .terms import Variable

LOGISTIC, POISSON = "logistic", "poisson"
_ABSENCE = re.compile(
    r"(?:no|non|without)\b.*|.*(?:\bnot|\bnever|n['’]t)\b.*|n|none|nein|nee|nej|nei|nie|não|false|absent|-"
    r"|neg(?:ative)?|controls?|normal|healthy|stayed|retained|(?:re)?paid|fail(?:ed|ure)?"
)


class Family(NamedTuple):
    """As the user asked for it."""

    name: str
    event: str | None = None


@dataclass(frozen=True)
class Outcome:
    """Arrays cover the rows used. `values` is 0 or 1, a share of trials, or a count."""

    family: str
    values: np.ndarray
    labels: tuple[str, str] | None = None  # What counts as 0 and as 1, where each row is one or the other.
    exposure: np.ndarray | None = None  # Or trials.
    exposure_label: str = ""
    repeats: np.ndarray | None = None  # How many cases each row stands for.


def read_outcome(
    family: Family, response: Variable, rows: Rows, weights: Column | None, exposure: Column | None
) -> Outcome:
    name, column = quote(response.name), rows.variables[response].column
    if response.steps:
        raise RegfuncsError(
            f"A {family.name} model has its own logarithm, so use the column itself for {name}."
        )
    values = rows.take(column.values)
    sizes, repeats = (rows.take(one.values) if one else None for one in (exposure, weights))
    label = exposure.name if exposure else ""

    def require(valid: np.ndarray, found: np.ndarray, what: str, cure: str) -> None:
        if not valid.all():
            row = int(valid.argmin())
            raise RegfuncsError(f"{what} is {found[row]:.15g} in row {rows.number(row):,}. {cure}", "#NUM!")

    if repeats is not None:
        cure = f"In a {family.name} model a weight is the number of cases in a row, so use whole numbers."
        require(repeats % 1 == 0, repeats, "The weight", cure)
    if family.name == LOGISTIC and sizes is None:
        if repeats is None or column.levels or family.event or not (values % 1).any():
            values, labels = _two_outcomes(name, column, values, family.event)
            return Outcome(LOGISTIC, values, labels, repeats=repeats)
        cure = (
            "A share must be from 0 to 1, and times its weight a whole number. Or give counts, with exposure."
        )
        is_share = (
            (values >= 0) & (values <= 1) & (np.abs((values * repeats + 0.5) % 1 - 0.5) < 1e-6 * repeats)
        )
        require(is_share, values, name, cure)
        return Outcome(LOGISTIC, values, exposure=repeats, exposure_label=weights.name if weights else "")

    if column.levels:
        cure = (
            'For two outcomes, add "family=logistic"'
            if sizes is None
            else "For two outcomes, remove exposure"
        )
        raise RegfuncsError(f"{name} holds words such as {quote(column.levels[0])}, not counts. {cure}.")
    if family.event:
        raise RegfuncsError(
            f"event chooses one of two outcomes, but {name} is taken as counts. Remove event."
        )
    cure = "Counts must be whole numbers, and not negative. For a rate or share, give the count and its exposure."
    require((values >= 0) & (values == np.rint(values)), values, name, cure)
    if family.name == LOGISTIC and sizes is not None:
        require(
            sizes % 1 == 0, sizes, "exposure", "In a logistic model it counts trials, so use whole numbers."
        )
        require(
            values <= sizes, values, name, "That is more than its trials. Give all the trials as exposure."
        )
        values = values / sizes
    return Outcome(family.name, values, None, sizes, label, repeats)


def _two_outcomes(
    name: str, column: Column, values: np.ndarray, event: str | None
) -> tuple[np.ndarray, tuple[str, str]]:
    codes = sorted({values.min(), values.max()})
    has_more = bool(((values != codes[0]) & (values != codes[-1])).any())
    texts = [_text(column, code) for code in (np.unique(values)[:4] if has_more else codes)]
    if has_more:
        cure = (
            "Merge them into two, or leave rows out."
            if column.levels
            else 'For successes out of trials, add "exposure=Trials" or the like; for counts, use the poisson family.'
        )
        raise RegfuncsError(f"{name} has more than two values, such as {listed(texts[:3], 3)}. {cure}")
    if len(codes) == 1:
        raise RegfuncsError(
            f"{name} is {quote(texts[0])} in every row used, so there is nothing to explain. Include both outcomes.",
            "#NUM!",
        )
    if event is not None:
        place = find_level(texts, event)
        if place is None and not column.levels and codes == [0, 1]:
            place = {"0": 0, "false": 0, "1": 1, "true": 1}.get(event.casefold())
        if place is None:
            raise RegfuncsError(
                f"event is {quote(event)}, but {name} holds {listed(texts)}. Use one.", "#NAME?"
            )
    elif column.levels:
        # As in R the later word counts as 1, but not if it says that nothing happened.
        keys = list(map(name_key, texts))
        denies = [bool(_ABSENCE.fullmatch(keys[k])) or _negates(keys[k], keys[1 - k]) for k in (0, 1)]
        place = max((0, 1), key=lambda k: (not denies[k], k if column.is_ordered else keys[k]))
    elif codes == [0, 1]:
        place = 1
    else:
        raise RegfuncsError(
            f'{name} holds {texts[0]} and {texts[1]}, not 0 and 1. To say which counts as 1, add "event={texts[1]}" '
            f'or add "event={texts[0]}".'
        )
    return (values == codes[place]).astype(float), (texts[1 - place], texts[place])


def _negates(word: str, other: str) -> bool:
    return word in (f"un{other}", f"non{other}", f"in{other}", f"dis{other}")


def _text(column: Column, code: float) -> str:
    return column.levels[int(code)] if column.levels else f"{code:.15g}"


def new_exposure(outcome: Outcome, frame: Frame, used: np.ndarray) -> tuple[np.ndarray | None, str]:
    """That of new rows, if they have it under the fitted rows' label, and a note."""
    label, keys = outcome.exposure_label, list(map(name_key, frame.names("")))
    if not (label and name_key(label) in keys):
        cure = f" For counts, give new_x a column labelled {quote(label)}." * bool(label)
        return None, f"The predictions are rates, for an exposure of 1.{cure}"
    column = frame.columns[keys.index(name_key(label))]
    column.check(used)
    if column.levels or not (column.values[used] >= 0).all():
        raise RegfuncsError(f"In new_x, {quote(label)} must be a number in every row, and not negative.")
    return column.values[used], f"The predictions are counts, for each row's {quote(label)}."
