"""What the cells of a column mean: numbers, words, gaps or faults."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..errors import RegfuncsError, quote
from .columns import Column, Faults, Frame
from .grids import Rows, split_numbers
from .names import distinct_names, name_key, tidy
from .survey import ERROR_TEXT, Survey, is_gap, spelled, survey
from .text import ANY, MISSING_MARKERS, Conventions, DateReadings, chosen_reading, readings, settle
from .values import CellError

# Says where the cell at (row, column) of the data is, as the user knows it: "row 5, column 2 of x".
Place: TypeAlias = Callable[[int, int], str]

UNSAVED = CellError("a formula with no saved value")

_TWENTY_YEARS = 7305


def range_place(name: str, first_row: int, by_rows: bool = False) -> Place:
    if by_rows:
        return lambda i, j: f"row {j + 1}, column {first_row + i} of {name}"
    return lambda i, j: f"row {first_row + i}, column {j + 1} of {name}"


def read_columns(
    rows: Rows,
    header: Sequence[Any],
    place: Place,
    conventions: Conventions = Conventions(),  # noqa: B008 (it is frozen)
    words: Mapping[int, bool] | None = None,
) -> Frame:
    """Read rows of data under a `header` of cells, which are None for no label.

    `words` says for some positions whether the column holds words; the others are judged by their cells.
    """
    words = words or {}
    numbers, others = split_numbers(rows, len(header))
    others.update(j for j in words if words[j])
    surveys = {j: survey([row[j] for row in rows], conventions, as_text=words.get(j, False)) for j in others}
    return assemble(numbers, surveys, header, place, conventions, words)


def assemble(
    numbers: np.ndarray,
    surveys: Mapping[int, Survey],
    header: Sequence[Any],
    place: Place,
    conventions: Conventions,
    words: Mapping[int, bool],
) -> Frame:
    """A frame of the columns of `numbers`, into which the surveyed columns are first written."""
    given = [spelled(cell) for cell in header]
    names = distinct_names(given)
    notes = [
        f"Two columns are labelled {quote(old)}, so the later is called {quote(new)}."
        for old, new in zip(given, names, strict=True)
        if old != new
    ][:3]
    if not surveys:
        return Frame(tuple(map(Column, names, numbers.T)), notes=tuple(notes), matrix=numbers)
    kinds = {j: words[j] if j in words else found.holds_words() for j, found in surveys.items()}
    table = {one for j, found in surveys.items() if not kinds[j] for one in found.evidence}
    columns = []
    for j, name in enumerate(names):
        levels = faults = None
        if found := surveys.get(j):
            if kinds[j]:
                numbers[:, j], levels, bad = _as_words(found)
            else:
                chosen = settle(found.evidence, table, conventions)
                numbers[:, j], bad = _as_numbers(found, chosen, conventions)
                if conventions.comma_groups and not chosen & {".", ","} and _has_commas(found):
                    notes.append(f"Commas in {quote(name)} were read as thousands. {conventions.cures['.']}")
            if len(bad):
                faults = _faults(bad, [found.cells[i] for i in bad.tolist()], j, name, place, conventions)
        columns.append(Column(name, numbers[:, j], levels, faults))
    return Frame(tuple(columns), notes=tuple(notes), matrix=None if any(kinds.values()) else numbers)


def _as_numbers(found: Survey, chosen: set[str], conventions: Conventions) -> tuple[np.ndarray, np.ndarray]:
    def value(key: str) -> float:
        if is_gap(key) or key in MISSING_MARKERS:
            return math.nan
        number = chosen_reading(key, found.readings[key], chosen, conventions)
        return math.inf if number is None else number

    values = found.filled_with(list(map(value, found.keys)))
    dated = np.array(
        [type(found.readings[key]) is DateReadings and bool(found.readings[key]) for key in found.keys], bool
    )
    if dated.any():
        _mark_odd_dates(values, found.text_rows[dated[found.text_codes]])
    return _split_faults(values)


def _mark_odd_dates(values: np.ndarray, date_rows: np.ndarray) -> None:
    """Among ordinary numbers, `1.2.33` is a slip and not a day in 1933."""
    others = np.delete(values, date_rows)
    others = others[np.isfinite(others)]
    if len(others) >= len(date_rows):
        dates = values[date_rows]
        distance = np.maximum(others.min() - dates, dates - others.max())
        values[date_rows[distance > np.where(dates > 366, _TWENTY_YEARS, 1)]] = np.inf


def _split_faults(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values with NaN in place of infinity, which marks a fault, and the rows of those."""
    rows = np.flatnonzero(np.isinf(values))
    values[rows] = np.nan
    return values, rows


def _has_commas(found: Survey) -> bool:
    return any("," in key and "," in options for key, options in found.readings.items())


def _as_words(found: Survey) -> tuple[np.ndarray, tuple[str, ...], np.ndarray]:
    number_rows = np.flatnonzero(~np.isnan(found.numbers)).tolist()
    if number_rows:  # Numbers among words are words too.
        cells = list(found.cells)
        for i in number_rows:
            cells[i] = spelled(cells[i])
        return _as_words(survey(cells, Conventions(), as_text=True))
    positions: dict[str, int] = {}
    levels: list[str] = []
    codes: list[float] = []
    for text, key in zip(found.texts, found.keys, strict=True):
        if is_gap(key) or ERROR_TEXT.fullmatch(key):
            codes.append(math.nan if is_gap(key) else math.inf)
            continue
        if key not in positions:
            positions[key] = len(levels)
            levels.append(tidy(text))
        codes.append(positions[key])
    values, bad = _split_faults(found.filled_with(codes))
    return values, tuple(levels), bad


def _faults(
    rows: np.ndarray, cells: Sequence[Any], j: int, name: str, place: Place, conventions: Conventions
) -> Faults:
    def explain(row: int) -> RegfuncsError:
        where = place(row, j) + (f" ({quote(name, 30)})" if name else "")
        return RegfuncsError(_complaint(cells[int(np.searchsorted(rows, row))], where, conventions))

    return Faults(rows, explain, cells)


def _complaint(cell: Any, where: str, conventions: Conventions) -> str:
    if cell is UNSAVED:
        return f"There is {cell} in {where}. Open the file in Excel and save it again."
    key = name_key(cell) if isinstance(cell, str) else ""
    if isinstance(cell, CellError) or ERROR_TEXT.fullmatch(key):
        return f"There is the error {tidy(str(cell))[:20]} in {where}. Correct or clear that cell."
    found = readings(key)
    shown = f"{quote('a huge number' if isinstance(cell, int) else cell, 30)} in {where}"
    if len(found) == 2 and "." in found:
        return f"{shown} could be {found['.']:.15g} or {found[',']:.15g}. {conventions.cures['.']}"
    if len(found) == 2:
        return f"{shown} could have the day or the month first. {conventions.cures['dmy']}"
    if found and type(found) is not DateReadings and all(map(math.isfinite, found.values())):
        return f"{shown} is not written the way the rest of its column is read. Retype it to match."
    if type(found) is DateReadings and found and ANY not in found:
        return f"{shown} has its day and month the other way from the rest. Retype it to match."
    return f"{shown} is not a number. Correct or clear that cell."
