"""Named, typed columns: what cells, files and pandas objects all become."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..errors import RegfuncsError
from .values import spelled


class Faults(NamedTuple):
    """Cells that cannot be read. They are refused only if their column and row are used."""

    rows: np.ndarray
    explain: Callable[[int], str]

    @classmethod
    def saying(cls, rows: np.ndarray, sentence: str) -> "Faults":
        return cls(rows, lambda row: sentence)


@dataclass(frozen=True, slots=True)
class Column:
    """Numbers, or categories held as positions in `levels`. NaN marks a missing or unreadable cell."""

    name: str  # Empty where the column has no label.
    values: np.ndarray
    levels: tuple[str, ...] | None = None  # In order of first appearance, unless `is_ordered`.
    faults: tuple[Faults, ...] = ()
    notes: tuple[str, ...] = ()  # What the reader decided, for the user to see if the column is used.
    cells: Sequence[Any] = ()  # As they were given, unless all were numbers.
    is_dated: bool = False
    is_ordered: bool = False

    def check(self, used: np.ndarray | None = None) -> None:
        """Refuse the first faulty cell, among the rows of the mask `used` if one is given."""
        for rows, explain in self.faults:
            if len(rows := rows if used is None else rows[used[rows]]):
                raise RegfuncsError(explain(int(rows[0])))

    @property
    def filled(self) -> np.ndarray:
        """Which rows hold something, readable or not."""
        filled = ~np.isnan(self.values)
        for faults in self.faults:
            filled[faults.rows] = True
        return filled

    @property
    def is_identifier(self) -> bool:
        """Whether this is a column of words that all differ."""
        return self.levels is not None and 1 < len(self.levels) == np.count_nonzero(~np.isnan(self.values))

    def text(self, row: int) -> str:
        """A row's category or number as a name. Empty for a gap."""
        value = self.values.item(row)
        return self.levels[int(value)] if self.levels and not math.isnan(value) else spelled(value)

    def cut(self, height: int, gaps: Sequence[int] | np.ndarray = ()) -> "Column":
        """The first rows, padded if there are too few, with the rows `gaps` missing."""
        values, levels = self.values[:height], self.levels
        if len(gaps) or height > len(values):
            values = np.append(values, np.full(height - len(values), np.nan))
            values[[row for row in gaps if row < height]] = np.nan
        if levels is not None:
            values, filled = values.copy(), ~np.isnan(values)
            kept, values[filled] = np.unique(values[filled], return_inverse=True)
            levels = tuple(levels[int(code)] for code in kept)
        faults = (Faults(np.setdiff1d(rows[rows < height], gaps), explain) for rows, explain in self.faults)
        return replace(self, values=values, levels=levels, faults=tuple(f for f in faults if len(f.rows)))


@dataclass(frozen=True)
class Frame:
    """Columns of one length, without their labels or trailing blank rows."""

    columns: tuple[Column, ...]
    labelled: bool = False
    notes: tuple[str, ...] = ()  # What the reader decided, for the user to see.
    first_row: int = 1  # The number by which the user knows the first row of data, in the range or file.
    # Where every column is numeric and a view of one rows x columns array: that array, to save a copy.
    matrix: np.ndarray | None = None
    by_rows: bool = False  # Whether the user's range has these columns as its rows.
    totals_checked: bool = False  # Whether totals were already looked for, across a whole file.
    row_numbers: np.ndarray | None = None  # Of each row in a file, whose empty rows are skipped.
    sheet_rows: Sequence[int] = ()  # Of each row, where a range's place is known. Columns, if `by_rows`.
    complete: bool = False  # Whether it is known to have no gaps, which saves looking for them.
    markers: frozenset[str] = frozenset()  # The texts, such as "na", that mark gaps among its numbers.

    @property
    def height(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def filled(self) -> np.ndarray:
        """Which rows hold something in any column."""
        return np.logical_or.reduce([column.filled for column in self.columns])

    @property
    def lines(self) -> tuple[str, str]:
        """How the user's variables and observations lie: "column" and "row", or the reverse."""
        return ("row", "column") if self.by_rows else ("column", "row")

    def names(self, default: str) -> list[str]:
        """The labels, with `default.format(position)` for a column that has none."""
        return [column.name or default.format(j) for j, column in enumerate(self.columns, 1)]

    def row_number(self, row: int) -> int:
        """The number by which the user knows a row of data."""
        return self.first_row + row if self.row_numbers is None else int(self.row_numbers[row])

    def select(self, indices: Iterable[int]) -> "Frame":
        """The columns at these positions, in this order."""
        return replace(self, columns=tuple(self.columns[j] for j in indices), matrix=None)

    def head(self, height: int) -> "Frame":
        if height == self.height:
            return self
        columns = tuple(column.cut(height) for column in self.columns)
        matrix = None if self.matrix is None or height > self.height else self.matrix[:height]
        return replace(self, columns=columns, matrix=matrix)


def side_by_side(frames: Sequence[Frame]) -> Frame:
    """One frame with the columns and notes of all, and the first one's row numbers."""
    if len(frames) == 1:
        return frames[0]
    height = max(frame.height for frame in frames)
    return replace(
        frames[0],
        columns=tuple(column for frame in frames for column in frame.head(height).columns),
        notes=tuple(note for frame in frames for note in frame.notes),
        matrix=None,
        complete=all(frame.complete for frame in frames),
    )
