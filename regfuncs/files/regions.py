"""A table that was found on a sheet becomes a frame."""

from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import numpy as np

from ..cells.columns import Column, Frame
from ..cells.labels import SAMPLE_ROWS, decide_labels
from ..cells.parsing import assemble, read_columns
from ..cells.text import Conventions
from ..cells.values import Rows, spelled
from ..errors import RegfuncsError
from .addresses import address, column_letters
from .find_table import Region, holds_numbers, is_units_row
from .long_text import Lines
from .sheets import Sheet


def read_region(
    sheet: Sheet, region: Region, conventions: Conventions, labels: bool | None, *, named: bool, exact: bool
) -> Frame:
    """Read a region, which is `exact` if the user gave it.

    `named` says that the user has called a column by a cell of the first row, which is then the header.
    """
    top, columns = int(region.rows[0]), region.columns
    header = header_cells(sheet, region)
    if labels is None:
        labels = named or _has_labels([header, *_cells(sheet, region.rows[1 : SAMPLE_ROWS + 1], columns)])
    notes = [] if exact else _check_lines(sheet, region)
    rows = region.rows[int(labels) :]
    if labels and is_units_row(sheet, region):
        notes.append(f"Row {rows[0] + 1} was left out as a second row of the header.")
        rows = rows[1:]
    if len(columns) == 1 and len(rows):  # In a lone column an empty row is a missing value.
        rows = np.arange(rows[0], rows[-1] + 1)
    letters = [column_letters(j) for j in columns]
    if labels:
        names = [spelled(cell) or f"Column {letter}" for cell, letter in zip(header, letters, strict=True)]
    else:
        names = letters
        notes.append(f"There is no header row, so the columns are called {letters[0]} to {letters[-1]}.")

    def place(i: int, j: int) -> str:
        return f"cell {address(rows[i], columns[j])}"

    if isinstance(sheet.rows, Lines) and len(rows):
        numbers = np.empty((len(rows), len(columns)), order="F")
        frame = assemble(numbers, sheet.rows.surveys(rows, columns, conventions), names, place, conventions)
    else:
        frame = read_columns(_cells(sheet, rows, columns), names, place, conventions)
    frame = replace(frame, labelled=True, first_row=top + 1 + labels, row_numbers=rows + 1)
    if labels and not exact and any(map(spelled, header)):
        strays = [j for j, cell in enumerate(header) if not spelled(cell) and _is_stray(frame.columns[j], j)]
        if strays:
            frame = frame.select(j for j in range(len(columns)) if j not in strays)
            shown = ", ".join(letters[j] for j in strays[:10])
            notes.append(f"Left out, as row numbers or stray cells with no header: column {shown}.")
    if frame.height and not exact:
        notes += _doubts(sheet, region, rows[frame.height - 1])
    return replace(frame, notes=(*notes, *frame.notes))


def header_cells(sheet: Sheet, region: Region) -> list[Any]:
    cells = sheet.rows[region.rows[0]]
    cells = ["", *cells] if _has_row_names(sheet, region) else cells
    return [cells[j] for j in region.columns]


def _has_row_names(sheet: Sheet, region: Region) -> bool:
    """Whether the header is one field short, as R writes it over a first column of row names."""
    if sheet.lengths is None or region.columns[0] != 0 or len(region.rows) < 3:
        return False
    top, rows = region.rows[0], region.rows[1:]
    width = sheet.lengths[top] + 1
    if not (len(region.columns) == width > 2 and (sheet.lengths[rows] == width).all()):
        return False
    names = [sheet.rows[i][0] for i in rows[:SAMPLE_ROWS]]
    if len(set(names)) < len(names):
        return False
    # Where decimal commas have split the values, a first column of numbers is data like the rest.
    has_points = any("." in cell for i in rows[:SAMPLE_ROWS] for cell in sheet.rows[i])
    return not names[0][-1:].isdigit() or (names[0] == "1" and (has_points or sheet.delimiter != ","))


def _cells(sheet: Sheet, rows: np.ndarray, columns: list[int]) -> list[Sequence[Any]]:
    picked = list(map(sheet.rows.__getitem__, rows.tolist()))
    if len(columns) == sheet.filled.shape[1]:
        return picked
    return list(zip(*(map(itemgetter(j), picked) for j in columns), strict=True))


def _has_labels(rows: Rows) -> bool:
    verdict = decide_labels({"the file": rows}, "Give --labels or --no-labels")
    return verdict.labelled or bool(verdict.doubt)  # In a file, a row that stands apart is a header.


def _check_lines(sheet: Sheet, region: Region) -> list[str]:
    """Refuse a line of a text file whose cells may have slipped into the wrong columns."""
    if sheet.lengths is None:
        return []
    top, rows, end = region.rows[0], region.rows[1:], region.columns[-1] + 1
    lengths = sheet.lengths[rows]
    expected = sheet.lengths[top] + _has_row_names(sheet, region)
    long = lengths > expected
    if long.any():
        # Cells beyond an empty column are unrelated to the table.
        long &= sheet.filled[rows, min(expected, end)]
    short = lengths < min(end, expected)
    if len(wrong := np.flatnonzero(long | (short & (sheet.delimiter == " ")))):
        raise RegfuncsError(
            f"Row {rows[wrong[0]] + 1} of the file has {lengths[wrong[0]]} cells but row {top + 1} has "
            f"{expected}. Put quotes around any value that holds {sheet.delimiter!r}, or give --range."
        )
    if short.any():
        return [f"Row {rows[short.argmax()] + 1} of the file is short, so its last cells count as blank."]
    return []


def _doubts(sheet: Sheet, region: Region, last_row: int) -> list[str]:
    """Notes on where the table was taken to end, if numbers stand apart below it."""
    rows, end = region.rows, region.rows[-1] + 1
    below = end + np.flatnonzero(sheet.filled[end:, region.columns].any(axis=1))
    if holds_numbers(sheet, below, region.columns):
        return [
            f"The table was taken to be {region.address}, without the numbers below. --range picks another."
        ]
    apart = rows[2:][np.diff(rows[1:]) > 1]
    if len(apart) == 1 and last_row - 3 < apart[0] <= last_row:
        return [f"Row {apart[0] + 1} follows an empty row, and was read as data. --range can leave it out."]
    return []


def _is_stray(column: Column, position: int) -> bool:
    """Whether a column with no header is mostly empty, or is a row index as pandas and R write it."""
    values = column.values
    if position == 0 and column.levels and not np.isnan(values[0]):
        return False  # Names of rows, or of groups of rows.
    if 2 * np.isnan(values).sum() > len(values) and not column.faults:
        return True
    counts_up = len(values) > 1 and (values % 1 == 0).all() and (np.diff(values) > 0).all()
    return bool(position == 0 and column.levels is None and counts_up and values[0] < 1900)
