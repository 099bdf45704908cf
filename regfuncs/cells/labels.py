"""Whether the first row holds labels or data."""

import math
import re
from collections.abc import Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import RegfuncsError, quote
from .contents import SLIP, Kind, kind_of, sort_cells
from .names import name_key
from .packing import NUMBER_TYPES
from .text import CURRENCY, Conventions, DateReadings, readings
from .values import Rows, as_number, spelled

SAMPLE_ROWS = 200
_YEARS = range(1900, 2101)
DAYS = range(29221, 54790)  # The serials of 1980 to 2049. A formula receives dates as plain numbers.


class Verdict(NamedTuple):
    labelled: bool
    doubt: str = ""  # Why a first row of figures may be labels after all.


class _Top(NamedTuple):
    """The first cell of a column of numbers."""

    range_name: str
    cell: Any
    below: Sequence[Any]

    @property
    def numbers(self) -> np.ndarray:
        numbers = sort_cells(self.below, Conventions()).numbers
        return numbers[np.isfinite(numbers)]


def is_word(cell: Any) -> bool:
    """Whether a cell is text that is neither a number, a date nor a missing marker."""
    kind = isinstance(cell, str) and _kind(cell)
    is_unit = kind is Kind.MARKER and re.search(f"[%#°]|{CURRENCY}", cell)
    return bool(is_unit) or kind in (Kind.WORD, Kind.BAND, Kind.QUANTITY, Kind.ERROR)


def is_slip(text: str) -> bool:
    """Whether a word is more likely a mistyped number, as `12O0` is."""
    return not text[0].isalpha() and bool(SLIP.fullmatch(name_key(text)))


@lru_cache(maxsize=4096)
def _kind(text: str) -> Kind:
    key = name_key(text)
    return kind_of(key, readings(key))


def decide_labels(tables: Mapping[str, Rows], option: str = "Set labels to TRUE or FALSE") -> Verdict:
    """Judge the first row of all the `tables` together, by what stands over their numeric columns.

    `option` tells the user how to settle it.
    """
    first = [cell for rows in tables.values() for row in rows[:1] for cell in row]
    if all(type(cell) is float for cell in first) and not any(
        _all_in(first, span) for span in (_YEARS, DAYS)
    ):
        return Verdict(False)
    under = [{type(cell) for row in rows[1:4] for cell in row} for rows in tables.values()]
    if {float} in under and all(isinstance(cell, str) and _kind(cell) is Kind.WORD for cell in first):
        return Verdict(True)
    columns = [
        _Top(name, top, below)
        for name, rows in tables.items()
        for top, *below in zip(*rows[: SAMPLE_ROWS + 1], strict=True)
    ]
    if tops := [top for top in columns if _is_numeric(top.below)]:
        return _vote(tops, option)
    headings = [top for top in columns if spelled(top.cell)]
    return Verdict(bool(headings) and all(map(_heads_words, headings)))


def _vote(tops: Sequence[_Top], option: str) -> Verdict:
    dates = [top for top in tops if _is_date_over_others(top)]
    words = [top for top in tops if is_word(top.cell)]
    # Excel's tables turn a header such as 2019 into text, which sets it apart from the numbers below.
    numbers = [
        top for top in tops if _is_number(top.cell) and not _is_text_over_numbers(top) and top not in dates
    ]
    if words and numbers:
        word, number = words[0], numbers[0]
        first_place = "" if word.range_name == number.range_name else f" in {word.range_name}"
        raise RegfuncsError(
            f"The first row has the text {quote(word.cell, 24)}{first_place} but the number "
            f"{spelled(number.cell)[:24]} in {number.range_name}, so it could be labels or data. {option}."
        )
    if words and (all(is_slip(top.cell) for top in words) or (len(words) == 1 and _is_flagged(words[0]))):
        raise RegfuncsError(
            f"{quote(words[0].cell)} at the top of {words[0].range_name} could be a label or a mistyped number. "
            f"{option}."
        )
    is_text = all(_is_text_over_numbers(top) and _is_number(top.cell) for top in tops)
    are_years = _are_years_over_others(tops)
    if words or len(dates) == len(tops) or (are_years and is_text):
        return Verdict(True)
    if are_years or (len(tops) > 1 and (is_text or all(map(_is_serial_over_others, tops)))):
        first = spelled(tops[0].cell)[:24]
        return Verdict(
            False, f"The first row ({first}…) is unlike the rest, so it could be labels or data. {option}."
        )
    return Verdict(False)


def _all_in(numbers: Sequence[float], span: range) -> bool:
    return all(span.start <= number < span.stop and number % 1 == 0 for number in numbers)


def _is_numeric(cells: Sequence[Any]) -> bool:
    if cells and NUMBER_TYPES.issuperset(map(type, cells)):
        return True
    contents = sort_cells(cells, Conventions())
    return contents.has_numbers and not contents.holds_words()


def _is_number(cell: Any) -> bool:
    """FALSE is none, as IF(condition, range) puts it in the place of a label too."""
    if isinstance(cell, str):
        return _kind(cell) in (Kind.NUMBER, Kind.CODE)
    return cell is not False and math.isfinite(as_number(cell))


def _is_flagged(top: _Top) -> bool:
    """Whether it is like `125 b` over numbers of that size."""
    figure, numbers = re.match(r"\d+", top.cell), top.numbers
    if not (figure and len(numbers) and _kind(top.cell) is Kind.QUANTITY):
        return False
    return bool(numbers.min() / 2 <= float(figure[0]) <= 2 * numbers.max())


def _heads_words(top: _Top) -> bool:
    """Whether it is a word that does not come again, over nothing, over words that do, or over 05 and 5 kg."""
    keys = [key for cell in top.below if (key := name_key(spelled(cell)))]
    if not is_word(top.cell) or name_key(top.cell) in keys:
        return False
    are_figures = _kind(top.cell) is Kind.WORD and all(
        _kind(key) in (Kind.CODE, Kind.NUMBER, Kind.QUANTITY) for key in keys
    )
    return not keys or len(set(keys)) < len(keys) or are_figures


def _are_years_over_others(tops: Sequence[_Top]) -> bool:
    """Whether the row is a run of years over numbers that are none, or has years far from all below them."""
    years = [
        int(text) for top in tops if re.fullmatch(r"\d{4}", text := spelled(top.cell)) and int(text) in _YEARS
    ]
    if len(years) < len(tops) or any((abs(top.numbers - years[0]) < 200).any() for top in tops):
        return False
    is_run = 1 < len(set(years)) == len(years) and np.abs(np.diff(years)).max() <= 10
    is_far = all((top.numbers < 100).all() or (top.numbers > 40_000).all() for top in tops)
    return bool(is_run or is_far or all(map(_is_text_over_numbers, tops)))


def _is_serial_over_others(top: _Top) -> bool:
    return (
        type(top.cell) in NUMBER_TYPES
        and _all_in([top.cell], DAYS)
        and not (top.numbers > top.cell / 10).any()
    )


def _is_date_over_others(top: _Top) -> bool:
    """Months head the columns of many tables. Over dates, or over their serials, a date is data."""
    if not _is_date(top.cell) or any(map(_is_date, top.below)):
        return False
    numbers = top.numbers
    return not (len(numbers) and DAYS.start <= numbers.min() and numbers.max() < DAYS.stop)


def _is_date(cell: Any) -> bool:
    if isinstance(cell, str):
        found = readings(name_key(cell))
        return type(found) is DateReadings and max(found.values(), default=0) > 366  # Not a mere time.
    return isinstance(cell, date)


def _is_text_over_numbers(top: _Top) -> bool:
    return isinstance(top.cell, str) and str not in map(type, top.below)
