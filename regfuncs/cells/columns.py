"""Named columns: what cells, files and pandas objects all become."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import RegfuncsError
from .values import Cell, Grid


@dataclass(frozen=True)
class Faults:
    """Cells that cannot be read. They are refused only if their column and row are used."""

    rows: np.ndarray
    explain: Callable[[int], RegfuncsError]
    cells: Sequence[Any] = ()  # What each of `rows` holds.

    def cell(self, row: int) -> Any:
        """What a row holds if it is faulty, or else None."""
        k = int(np.searchsorted(self.rows, row))
        return self.cells[k] if k < len(self.cells) and self.rows[k] == row else None


@dataclass(frozen=True, slots=True)
class Column:
    """Numbers, or words held as positions in `levels`. NaN marks a missing or faulty cell."""

    name: str  # Empty where the column has no label.
    values: np.ndarray
    levels: tuple[str, ...] | None = None  # In order of first appearance, as first spelled.
    faults: Faults | None = None

    def check(self, used: np.ndarray | None = None) -> None:
        """Refuse the first faulty cell, among the rows of the mask `used` if one is given."""
        if self.faults is not None:
            rows = self.faults.rows if used is None else self.faults.rows[used[self.faults.rows]]
            if len(rows):
                raise self.faults.explain(int(rows[0]))

    @property
    def is_empty(self) -> bool:
        return self.faults is None and bool(np.isnan(self.values).all())

    @property
    def is_identifier(self) -> bool:
        """Whether this is a column of words that all differ."""
        return self.levels is not None and 1 < len(self.levels) == np.count_nonzero(~np.isnan(self.values))

    def head(self, height: int) -> "Column":
        """The first rows, with only their own levels and faults."""
        values, levels, faults = self.values[:height], self.levels, self.faults
        if levels is not None:
            levels = levels[: int(np.nanmax(values, initial=-1)) + 1]
        if faults is not None:
            kept = int(np.searchsorted(faults.rows, height))
            faults = Faults(faults.rows[:kept], faults.explain, faults.cells[:kept]) if kept else None
        return Column(self.name, values, levels, faults)

    def without(self, rows: Sequence[int]) -> "Column":
        """The column with these rows missing, and with only the levels that remain."""
        values, levels = self.values.copy(), self.levels
        values[rows] = np.nan
        if levels is not None:
            filled = ~np.isnan(values)
            kept, values[filled] = np.unique(values[filled], return_inverse=True)
            levels = tuple(levels[int(code)] for code in kept)
        return Column(self.name, values, levels, self.faults)

    def cells(self) -> list[Cell]:
        """The column as cells again. A faulty cell is as it was given."""
        levels = self.levels
        cells = [
            None if math.isnan(value) else value if levels is None else levels[int(value)]
            for value in self.values.tolist()
        ]
        if self.faults is not None:
            for row, cell in zip(self.faults.rows.tolist(), self.faults.cells, strict=True):
                cells[row] = cell
        return cells


@dataclass(frozen=True)
class Frame:
    """Columns of one length, without their labels, trailing blank rows or totals row."""

    columns: tuple[Column, ...]
    labelled: bool = False
    notes: tuple[str, ...] = ()  # What the reader decided, for the user to see.
    first_row: int = 1  # The number by which the user knows the first row of data, in the range or file.
    # Where every column is numeric and a view of one rows x columns array: that array, to save a copy.
    matrix: np.ndarray | None = None
    by_rows: bool = False  # Whether the user's range has these columns as its rows.
    totals_checked: bool = False  # Whether a totals row was already looked for, across a whole file.
    row_numbers: np.ndarray | None = None  # Of each row in a file, whose empty rows are skipped.
    complete: bool = False  # Whether it is known to have no gaps, which saves looking for them.
    index: Any = None  # That of a pandas object.

    @property
    def height(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def names(self, default: str) -> list[str]:
        """The labels, with `default.format(position)` for a column that has none."""
        return [column.name or default.format(j) for j, column in enumerate(self.columns, 1)]

    def row_number(self, row: int) -> int:
        """The number by which the user knows a row of data."""
        return self.first_row + row if self.row_numbers is None else int(self.row_numbers[row])

    def select(self, indices: Iterable[int]) -> "Frame":
        """The columns at these positions, in this order."""
        columns = tuple(self.columns[j] for j in indices)
        return replace(self, columns=columns, matrix=None)

    def head(self, height: int) -> "Frame":
        """The first rows."""
        if height == self.height:
            return self
        columns = tuple(column.head(height) for column in self.columns)
        return replace(self, columns=columns, matrix=None if self.matrix is None else self.matrix[:height])

    def without(self, rows: Sequence[int]) -> "Frame":
        """The frame with these rows missing."""
        return replace(
            self, columns=tuple(column.without(rows) for column in self.columns), matrix=None, complete=False
        )

    def to_grid(self, *, header: bool = False) -> Grid:
        """The data as cells again, under its labels if `header`."""
        rows = list(zip(*(column.cells() for column in self.columns), strict=True))
        return Grid([tuple(column.name for column in self.columns), *rows] if header else rows)
