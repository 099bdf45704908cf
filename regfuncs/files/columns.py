"""Columns of a file's table, as the argument of a function."""

import numpy as np

from ..cells.columns import Column, Frame
from ..cells.grids import AreaRule, Range
from ..cells.text import Conventions
from ..errors import RegfuncsError


class FileColumns(Range):
    """A file is read whole, so that its other columns can settle how these are spelled and where they end."""

    labelled = True

    def __init__(self, frame: Frame) -> None:
        self.frame, self.height, self.width = frame, frame.height, len(frame.columns)

    def arranged(self, name: str, *, by_rows: bool, areas: AreaRule = "rows") -> Range:
        if not by_rows:
            return self
        first, *others = self.frame.columns
        numeric = others if first.levels else self.frame.columns
        for column in numeric:
            column.check()
        if not numeric or any(column.levels for column in numeric):
            raise RegfuncsError(
                "With --by-rows, only the first column may hold words. Choose the others with --data."
            )
        names = [first.text(i) if first.levels else "" for i in range(self.height)]
        rows = np.column_stack([column.values for column in numeric])
        columns = tuple(map(Column, names, rows))
        return FileColumns(Frame(columns, bool(first.levels), self.frame.notes, by_rows=True))

    def read(self, name: str, start: int, height: int, conventions: Conventions) -> Frame:
        return self.frame
