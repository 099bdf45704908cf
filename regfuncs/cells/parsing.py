"""What the cells of a table mean: numbers, categories, gaps or faults."""

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeAlias

import numpy as np

from ..errors import quote, quote_call
from .categories import coded, with_cases_merged
from .columns import Column, Faults, Frame
from .contents import Contents, Kind, kind_of, sort_cells
from .missing import MissingCodes, may_hold_codes, suspected_codes
from .names import distinct_names, name_key, tidy
from .packing import split_numbers
from .text import ANY, Conventions, DateReadings, presumed, readings, settle
from .values import UNSAVED, CellError, Rows, spelled

# Says where the cell at (row, column) of the data is, as the user knows it: "row 5, column 2 of x".
Place: TypeAlias = Callable[[int, int], str]

_TWENTY_YEARS = 7305


def range_place(name: str, first_row: int, by_rows: bool = False) -> Place:
    if by_rows:
        return lambda i, j: f"row {j + 1}, column {first_row + i} of {name}"
    return lambda i, j: f"row {first_row + i}, column {j + 1} of {name}"


def read_columns(rows: Rows, header: Sequence[Any], place: Place, conventions: Conventions) -> Frame:
    """Read rows of data under a `header` of cells, which are None for no label."""
    numbers, others = split_numbers(rows, len(header))
    contents = {j: sort_cells([row[j] for row in rows], conventions) for j in others}
    return assemble(numbers, contents, header, place, conventions)


def assemble(
    numbers: np.ndarray,
    contents: Mapping[int, Contents],
    header: Sequence[Any],
    place: Place,
    conventions: Conventions,
    categorical: Collection[int] = (),
) -> Frame:
    """A frame of the columns of `numbers`, into which those that have `contents` are first written."""
    given = [spelled(cell) for cell in header]
    names = distinct_names(given)
    renamed = [(old, new) for old, new in zip(given, names, strict=True) if old != new]
    notes = [
        f"Two columns are labelled {quote(a)}, so the later is called {quote(b)}." for a, b in renamed[:3]
    ]
    numeric = {j: found for j, found in contents.items() if j not in categorical and not found.holds_words()}
    table = {one for found in numeric.values() for one in found.evidence}
    columns = list(map(Column, names, numbers.T))
    for j, found in contents.items():
        column = Column(names[j], numbers[:, j], cells=found.cells)
        column = (
            _numbers(column, found, table, conventions)
            if j in numeric
            else _words(column, found, conventions)
        )
        columns[j] = _with_faults(column, j, place, conventions)
        if j not in numeric:
            columns[j] = with_cases_merged(columns[j])
            numbers[:, j] = np.nan
    markers = frozenset(
        key for found in numeric.values() if found.has_numbers for key in found.keys_of(Kind.MARKER)
    )
    matrix = numbers if len(numeric) == len(contents) else None
    frame = Frame(
        _with_codes_settled(columns, numbers, place, conventions.missing),
        False,
        tuple(notes),
        1,
        matrix,
        markers=markers,
    )
    return without_markers(frame, markers, conventions.missing)


def without_markers(frame: Frame, markers: frozenset[str], missing: MissingCodes) -> Frame:
    """`NA` among words is a gap where the table's numbers use it so. Otherwise it may be North America."""
    if not markers or missing.no_others:
        return frame
    columns = list(frame.columns)
    for j, column in enumerate(columns):
        if found := [k for k, level in enumerate(column.levels or ()) if name_key(level) in markers]:
            marker = quote((column.levels or ())[found[0]])
            note = (
                f'{marker} was read as missing among words, as among numbers. To keep it, add "missing=none".'
            )
            gaps = np.flatnonzero(np.isin(column.values, found))
            columns[j] = replace(column.cut(frame.height, gaps), notes=(*column.notes, note))
    return replace(frame, columns=tuple(columns))


def _numbers(column: Column, found: Contents, table: set[str], conventions: Conventions) -> Column:
    """Fill in the column's values, with infinity for a cell that cannot be read."""
    chosen = settle([conventions.given, found.evidence, table])
    notes = []
    if not chosen & {".", ","} and presumed(found.readings, found.numbers, conventions):
        chosen.add(".")
        if any("," in key and "," in options for key, options in found.readings.items()):
            notes.append(f"Commas in {quote(column.name)} were read as thousands. {conventions.cures['.']}")

    def value(key: str) -> float:
        if found.kinds[key] in (Kind.GAP, Kind.MARKER):
            return math.nan
        return next((number for one, number in found.readings[key].items() if one in chosen), math.inf)

    def rows_of(keys: Collection[str]) -> np.ndarray:
        return found.text_rows[np.array([key in keys for key in found.keys], bool)[found.text_codes]]

    values = column.values
    values[:] = found.filled_with(list(map(value, found.keys)))
    if logical := found.keys_of(Kind.LOGICAL):
        others = values[np.isfinite(values) & ~np.isin(values, conventions.missing.numbers)]
        if ((others != 0) & (others != 1)).any():  # As AVERAGE does, so that IF needs no third argument.
            values[rows_of(logical)] = np.nan
            notes.append("TRUE and FALSE among other numbers were skipped.")
    dates = {key for key, options in found.readings.items() if options and type(options) is DateReadings}
    is_dated = any(isinstance(cell, date) for cell in found.cells[:20])
    if dates:
        is_dated = _mark_odd_dates(values, rows_of(dates)) or is_dated
    return replace(column, notes=tuple(notes), is_dated=is_dated)


def _mark_odd_dates(values: np.ndarray, date_rows: np.ndarray) -> bool:
    """Among ordinary numbers, `1.2.33` is a slip and not a day in 1933. Returns whether most values are days."""
    others, dates = np.delete(values, date_rows), values[date_rows]
    others = others[np.isfinite(others)]
    if len(others) < len(date_rows):
        return bool((dates > 366).all())
    distance = np.maximum(others.min() - dates, dates - others.max())
    values[date_rows[distance > np.where(dates > 366, _TWENTY_YEARS, 1)]] = np.inf
    return False


def _words(column: Column, found: Contents, conventions: Conventions) -> Column:
    """The column as categories, with infinity for an error. Numbers among words are words too."""
    void = {Kind.GAP: math.nan, Kind.ERROR: math.inf}
    codes = found.filled_with([void.get(found.kinds[key], k) for k, key in enumerate(found.keys)])
    texts = list(map(tidy, found.texts))
    for i in np.flatnonzero(np.isfinite(found.numbers)).tolist():
        codes[i] = math.nan if found.numbers[i] in conventions.missing.numbers else len(texts)
        texts.append(spelled(found.cells[i]))
    errors = np.isinf(codes)
    column = coded(column, texts, np.where(errors, np.nan, codes))
    column.values[errors] = np.inf
    return column


def _with_faults(column: Column, j: int, place: Place, conventions: Conventions) -> Column:
    rows = np.flatnonzero(np.isinf(column.values))
    if not len(rows):
        return column
    column.values[rows] = np.nan

    def explain(row: int) -> str:
        return _complaint(column.cells[row], _where(column, place(row, j)), column, conventions)

    return replace(column, faults=(Faults(rows, explain),))


def _with_codes_settled(
    columns: list[Column], numbers: np.ndarray, place: Place, missing: MissingCodes
) -> tuple[Column, ...]:
    """Codes that the user named become gaps, and any others that look like codes become faults."""
    if missing.numbers:
        numbers[np.isin(numbers, missing.numbers)] = np.nan
    for j in () if missing.no_others else may_hold_codes(numbers):
        if codes := suspected_codes(columns[j].values):
            rows = np.flatnonzero(np.isin(columns[j].values, codes))
            named = [*map(spelled, missing.numbers), *sorted(missing.keys)]
            sentence = (
                f"{spelled(columns[j].values.item(rows[0]))} in {_where(columns[j], place(rows[0], j))} looks like "
                f'a code for missing values. If it is, add "missing={", ".join([*named, *map(spelled, codes)])}". '
                f'If it is real, add "missing={", ".join([*named, "none"])}".'
            )
            faults = Faults.saying(rows, sentence)
            columns[j] = replace(columns[j], faults=(*columns[j].faults, faults))
    return tuple(columns)


def _where(column: Column, place: str) -> str:
    return f"{place} ({quote(column.name, 30)})" if column.name else place


def _complaint(cell: Any, where: str, column: Column, conventions: Conventions) -> str:
    if cell is UNSAVED:
        return f"There is {cell} in {where}. Open the file in Excel and save it again."
    key = name_key(cell) if isinstance(cell, str) else ""
    found = readings(key)
    kind = kind_of(key, found)
    if isinstance(cell, CellError) or kind is Kind.ERROR:
        return f"There is the error {tidy(str(cell))[:20]} in {where}. Correct or clear that cell."
    shown = f"{quote('a huge number' if isinstance(cell, int) else cell, 30)} in {where}"
    if len(found) == 2 and "." in found:
        return f"{shown} could be {found['.']:.15g} or {found[',']:.15g}. {conventions.cures['.']}"
    if len(found) == 2:
        return f"{shown} could have the day or the month first. {conventions.cures['dmy']}"
    if found and type(found) is not DateReadings and all(map(math.isfinite, found.values())):
        return f"{shown} is not written the way the rest of its column is read. Retype it to match."
    if type(found) is DateReadings and found and ANY not in found:
        return f"{shown} has its day and month the other way from the rest. Retype it to match."
    cure = (
        f", or for categories write {quote_call('C', column.name, 30)} in model text" if column.name else ""
    )
    if kind is Kind.QUANTITY and re.search(r"\d\D+$", key):
        return f"{shown} is a number with a unit or a flag. Enter plain numbers{cure}."
    if np.isnan(column.values).all():
        return f"{shown} is not a number. Enter plain numbers{cure}."
    return f"{shown} is not a number. Correct or clear that cell."
