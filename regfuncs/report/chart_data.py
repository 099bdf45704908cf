"""Where a chart's values are: in the table if it shows them, or else in an area of the same sheet.

Values on another sheet would turn into a link to another workbook when the add-in copies the sheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..cells.values import NA, Cell
from ..output.blocks import Block, Day
from ..output.tables import Table
from ..output.text import shortened

HEADING = "Chart data (fixed values)"
LONGEST_LABEL = 30


@dataclass(frozen=True)
class Source:
    row: int
    column: int
    cells: Sequence[Cell]
    in_table: bool


@dataclass
class ChartData:
    """Collects the columns that the table lacks, to the right of `column`."""

    table: Table
    column: int
    area: Table = field(default_factory=Table)
    # By the values' id. They are kept, so that no others can take it.
    _sources: dict[int, tuple[Source, object]] = field(default_factory=dict)

    def locate(
        self,
        name: str,
        values: np.ndarray | Sequence[str],
        cell: tuple[int, int] | None = None,
        *,
        is_dated: bool = False,
    ) -> Source:
        shown = self._table_cells(cell, len(values)) if cell else None
        if cell and shown and (not isinstance(values, np.ndarray) or self._can_plot(shown)):
            return Source(*cell, shown, in_table=True)
        if id(values) not in self._sources:  # Charts share arrays, such as the residuals.
            if not self._sources:
                self.area.add_text(HEADING, "heading", row=0, column=self.column)
            column = self.column + len(self._sources)
            # Apart from its numbers, a label does not wrap, and so leaves the table's rows as they are.
            self.area.add([[shortened(name, LONGEST_LABEL)]], row=1, column=column)
            finite = np.where(np.isinf(values), np.nan, values) if isinstance(values, np.ndarray) else values
            marks: dict[int, type] = {0: Day} if is_dated else {}
            self.area.add_columns(None, [finite], missing=None, marks=marks, row=2, column=column)
            cells = _column(self.area.blocks[-1], 0, len(values), 0)
            self._sources[id(values)] = Source(2, column, cells, in_table=False), values
        return self._sources[id(values)][0]

    def _table_cells(self, cell: tuple[int, int], count: int) -> list[Cell] | None:
        for block in self.table.blocks:
            i, j = cell[0] - block.row, cell[1] - block.column
            if 0 <= j < block.width and 0 <= i <= len(block.rows) - count:
                return _column(block, i, count, j)
        return None

    def _can_plot(self, cells: Sequence[Cell]) -> bool:
        """Excel skips #N/A and empty cells, but plots other errors and a formula's "" as zero."""
        gaps = (NA,) if self.table.function else (NA, "")
        return all(isinstance(cell, int | float) or cell in gaps for cell in cells)


def _column(block: Block, first: int, count: int, j: int) -> list[Cell]:
    return [row[j] if j < len(row) else "" for row in block.rows[first : first + count]]
