"""The cells of a column, sorted by kind."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from .dates import serial, serials
from .grids import NUMBER_TYPES
from .names import name_key, tidy
from .text import MISSING_MARKERS, NEAR_NUMBER, Conventions, Readings, evidence, readings
from .values import NA, CellError

ERROR_TEXT = re.compile(r"#(?:div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|#+)|err:5\d\d")
_BAND = re.compile(r"\d+ ?(?:\+|or more|(?:-|–|to) ?\d+)")
_SEASON = re.compile(r"\d\d(\d\d)-(\d\d)")
_PLAIN_TEXT = re.compile(r"[0-9.eE+\- ]*")
_THREE_DECIMALS = re.compile(r" *[+-]?(?:\d+|[1-9]\d{0,2}\.\d{3})? *")
_MOST_CODES = 12


def spelled(cell: Any) -> str:
    """A cell as a label or category."""
    if isinstance(cell, str):
        return tidy(cell)
    if isinstance(cell, bool | np.bool_):
        return str(cell).upper()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell + 0.0:.15g}"
    return "" if cell is None else str(cell).removesuffix(" 00:00:00")


def as_number(cell: Any) -> float | None:
    """The value of a cell that is not text: NaN if it is missing, None if it is no finite number."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return math.nan
    if isinstance(cell, CellError):
        return math.nan if cell == NA else None
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return float(serials(np.asarray(cell)))
    if isinstance(cell, date | time | timedelta):
        return serial(cell)
    try:
        number = float(cell) if isinstance(cell, Real | Decimal | np.bool_) else math.inf
    except (OverflowError, ValueError):
        return None
    return None if math.isinf(number) else number


@dataclass
class Survey:
    """A column's cells, sorted by kind. Each distinct text is looked at once."""

    cells: Sequence[Any]
    numbers: np.ndarray  # NaN where the cell is anything but a number.
    evidence: set[str] = field(default_factory=set)
    broken: list[int] = field(default_factory=list)  # Rows of errors and of things that are not cells.
    texts: Sequence[str] = ()
    text_rows: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))
    text_codes: np.ndarray = field(default_factory=lambda: np.empty(0, np.intp))  # Positions in `texts`.
    keys: Sequence[str] = ()
    readings: Mapping[str, Readings] = field(default_factory=dict)

    def filled_with(self, text_values: Sequence[float]) -> np.ndarray:
        """The numbers, with a value for each of `texts`, and infinity where a cell is broken."""
        values = self.numbers.copy()
        values[self.text_rows] = np.array(text_values)[self.text_codes]
        values[self.broken] = np.inf
        return values

    def holds_words(self) -> bool:
        """Whether this is a column of categories, rather than of numbers with some stray text."""
        words = [k for k, key in enumerate(self.keys) if not self.readings[key] and not _is_void(key)]
        if not words:
            return _are_seasons(self.keys)
        numeric = [k for k, key in enumerate(self.keys) if self.readings[key]]
        counts = np.bincount(self.text_codes)
        numbers = self.numbers[~np.isnan(self.numbers)]
        values = {*numbers.tolist(), *(min(self.readings[self.keys[k]].values()) for k in numeric)}
        number_count, word_count = len(numbers) + counts[numeric].sum(), counts[words].sum()
        are_codes = len(values) <= min(_MOST_CODES, number_count / 2) and all(
            value % 1 == 0 for value in values
        )
        slips = sum(counts[k] for k in words if NEAR_NUMBER.fullmatch(self.keys[k])) if values else 0
        if word_count - slips > number_count:
            return are_codes or len(values) <= len(words) or _are_seasons(self.keys)
        bands = all(_BAND.fullmatch(self.keys[k]) and counts[k] > 1 for k in words)
        return (are_codes and bands) or _are_seasons(self.keys)


def survey(cells: Sequence[Any], conventions: Conventions, *, as_text: bool = False) -> Survey:
    """Sort a column's cells. Text that is all plain numbers is converted at once, unless `as_text`."""
    types = set(map(type, cells))
    if types == {str}:
        if not as_text and (plain := _plain_text(cells, conventions)):
            return plain
        result = Survey(cells, np.full(len(cells), np.nan), text_rows=np.arange(len(cells)))
        texts = cells
    elif types <= NUMBER_TYPES - {int} | {type(None)}:
        numbers = np.array(cells, float)
        infinite = np.isinf(numbers)
        return Survey(cells, np.where(infinite, np.nan, numbers), broken=np.flatnonzero(infinite).tolist())
    else:
        values = [
            cell if type(cell) is float else math.nan if isinstance(cell, str) else as_number(cell)
            for cell in cells
        ]
        result = Survey(cells, np.array(values, float))
        gaps = np.flatnonzero(~np.isfinite(result.numbers)).tolist()
        result.broken = [i for i in gaps if (value := values[i]) is None or math.isinf(value)]
        result.numbers[result.broken] = np.nan
        rows = [i for i in gaps if isinstance(cells[i], str)]
        result.text_rows, texts = np.array(rows, np.intp), [cells[i] for i in rows]
    positions = {text: k for k, text in enumerate(dict.fromkeys(texts))}
    result.texts = list(positions)
    result.text_codes = np.fromiter(map(positions.__getitem__, texts), np.intp, len(texts))
    result.keys = list(map(name_key, positions))
    result.readings = {key: readings(key) for key in result.keys}
    result.evidence = evidence(result.readings, result.numbers, conventions)
    return result


def _plain_text(cells: Sequence[str], conventions: Conventions) -> Survey | None:
    """Text such as `-1.5e3`, if its points can only be decimal points."""
    joined = "".join(cells)
    if "," in conventions.given or not _PLAIN_TEXT.fullmatch(joined):
        return None
    has_point = "." in joined
    if has_point and all(map(_THREE_DECIMALS.fullmatch, cells)):
        return None
    try:
        numbers = np.fromiter(map(float, [cell or "nan" for cell in cells]), float, len(cells))
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else Survey(cells, numbers, {"."} if has_point else set())


def is_gap(key: str) -> bool:
    return key in ("", "#n/a")


def _is_void(key: str) -> bool:
    """Whether a text says nothing of its column's kind."""
    return is_gap(key) or key in MISSING_MARKERS or bool(ERROR_TEXT.fullmatch(key))


def _are_seasons(keys: Sequence[str]) -> bool:
    """Whether `2010-11` and `2011-12` are pairs of years, not months."""
    matches = (_SEASON.fullmatch(key) for key in keys if not _is_void(key))
    return len(keys) > 1 and {match and (int(match[2]) - int(match[1])) % 100 for match in matches} == {1}
