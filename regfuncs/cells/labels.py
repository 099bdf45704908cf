"""Whether the first row holds labels or data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np

from ..errors import RegfuncsError, quote
from .grids import NUMBER_TYPES, Rows
from .names import name_key
from .survey import as_number, spelled, survey
from .text import MISSING_MARKERS, NEAR_NUMBER, Conventions, DateReadings, readings

SAMPLE_ROWS = 200
_YEARS = range(1900, 2101)
_DAYS = range(29221, 54790)  # The serials of 1980 to 2049. A formula receives dates as plain numbers.


@dataclass(frozen=True)
class Verdict:
    labelled: bool
    notes: tuple[str, ...] = ()


def is_word(cell: Any) -> bool:
    """Whether a cell is text that is neither a number, a date nor a missing marker."""
    return isinstance(cell, str) and _is_word(cell)


@lru_cache(maxsize=4096)
def _is_word(text: str) -> bool:
    key = name_key(text)
    return key not in ("", "#n/a") and key not in MISSING_MARKERS and not readings(key)


def decide_labels(tables: Mapping[str, Rows], option: str = "Set labels to TRUE or FALSE") -> Verdict:
    """Judge the first row of all the `tables` together, by what stands over their numeric columns.

    `option` tells the user how to settle it.
    """
    tops = [cell for rows in tables.values() for row in rows[:1] for cell in row]
    if all(type(cell) is float for cell in tops) and not any(_all_in(tops, span) for span in (_YEARS, _DAYS)):
        return Verdict(False)
    under = [{type(cell) for row in rows[1:4] for cell in row} for rows in tables.values()]
    if {float} in under and all(is_word(top) and not is_slip(top) for top in tops):
        return Verdict(True)
    return _vote(tables, option)


def _vote(tables: Mapping[str, Rows], option: str) -> Verdict:
    over_numbers: list[tuple[str, Any, Sequence[Any]]] = []
    over_words: list[tuple[Any, Sequence[Any]]] = []
    for name, rows in tables.items():
        for top, *below in zip(*rows[: SAMPLE_ROWS + 1], strict=True):
            if _is_numeric(below):
                over_numbers.append((name, top, below))
            elif spelled(top):
                over_words.append((top, below))
    if not over_numbers:
        return Verdict(bool(over_words) and all(_heads_words(*column) for column in over_words))
    dates = [(name, top) for name, top, below in over_numbers if _is_date_over_others(top, below)]
    words = [(name, top) for name, top, _ in over_numbers if is_word(top)]
    # Excel's tables turn a header such as 2019 into text, which sets it apart from the numbers below.
    numbers = [
        (name, top)
        for name, top, below in over_numbers
        if _is_number(top) and not _is_text_over_numbers(top, below) and (name, top) not in dates
    ]
    if words and numbers:
        (word_range, word), (number_range, number) = words[0], numbers[0]
        first_place = "" if word_range == number_range else f" in {word_range}"
        raise RegfuncsError(
            f"The first row has the text {quote(word, 24)}{first_place} but the number "
            f"{spelled(number)[:24]} in {number_range}, so it could be labels or data. {option}."
        )
    if words and all(is_slip(top) for _, top in words):
        name, top = words[0]
        raise RegfuncsError(
            f"{quote(top)} at the top of {name} could be a label or a mistyped number. {option}."
        )
    if words or len(dates) == len(over_numbers):
        return Verdict(True)
    return _judge_figures([(top, below) for _, top, below in over_numbers], option)


def _judge_figures(columns: Sequence[tuple[Any, Sequence[Any]]], option: str) -> Verdict:
    """A first row of figures is data, with a note where it stands apart from the rows below."""
    is_text = all(_is_text_over_numbers(top, below) and _is_number(top) for top, below in columns)
    if all(_is_year_over_others(*column) for column in columns):
        if is_text:
            return Verdict(True)
        doubt = "looks like years"
    elif len(columns) > 1 and all(_is_serial_over_others(*column) for column in columns):
        doubt = "looks like dates"
    elif len(columns) > 1 and is_text:
        doubt = "it alone is text"
    else:
        return Verdict(False)
    first = spelled(columns[0][0])[:24]
    return Verdict(False, (f"The first row ({first}…) was read as data, but {doubt}. {option}.",))


def _all_in(numbers: Sequence[float], span: range) -> bool:
    return all(span.start <= number < span.stop and number % 1 == 0 for number in numbers)


def is_slip(text: str) -> bool:
    """Whether a word is more likely a mistyped number, as `12O0` is."""
    return not text[0].isalpha() and bool(NEAR_NUMBER.fullmatch(name_key(text)))


def _is_numeric(cells: Sequence[Any]) -> bool:
    if cells and NUMBER_TYPES.issuperset(map(type, cells)):
        return True
    found = survey(cells, Conventions())
    has_numbers = any(found.readings.values()) or not np.isnan(found.numbers).all()
    return has_numbers and not found.holds_words()


def _is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(readings(name_key(cell)))
    number = as_number(cell)
    return number is not None and not math.isnan(number)


def _heads_words(top: Any, below: Sequence[Any]) -> bool:
    """Whether `top` is a word that does not come again, over nothing or over words that do."""
    keys = [key for cell in below if (key := name_key(spelled(cell)))]
    return is_word(top) and name_key(top) not in keys and (not keys or len(set(keys)) < len(keys))


def _is_year_over_others(top: Any, below: Sequence[Any]) -> bool:
    year = spelled(top)
    if not (len(year) == 4 and year.isdecimal() and int(year) in _YEARS):
        return False
    numbers = survey(below, Conventions()).numbers
    return not (abs(numbers - int(year)) < 200).any()


def _is_serial_over_others(top: Any, below: Sequence[Any]) -> bool:
    if type(top) not in NUMBER_TYPES or not _all_in([top], _DAYS):
        return False
    return not (survey(below, Conventions()).numbers > top / 10).any()


def _is_date_over_others(top: Any, below: Sequence[Any]) -> bool:
    """Months head the columns of many tables. Over dates, or over their serials, a date is data."""
    if not _is_date(top) or any(map(_is_date, below)):
        return False
    numbers = survey(below, Conventions()).numbers
    numbers = numbers[~np.isnan(numbers)]
    return not (len(numbers) and _DAYS.start <= numbers.min() and numbers.max() < _DAYS.stop)


def _is_date(cell: Any) -> bool:
    if isinstance(cell, str):
        found = readings(name_key(cell))
        return type(found) is DateReadings and max(found.values(), default=0) > 366  # Not a mere time.
    return isinstance(cell, date)


def _is_text_over_numbers(top: Any, below: Sequence[Any]) -> bool:
    return isinstance(top, str) and str not in map(type, below)
