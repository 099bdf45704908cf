"""What the tools that work along a series share."""

from collections.abc import Sequence

import numpy as np

from ...cells.values import NUM, Cell
from ...errors import RegfuncsError, counted
from ...output.tables import Table


def require_length(values: np.ndarray, least: int, name: str) -> None:
    if least > len(values):
        cause = f"{name} is {least:,} but data has only {counted(len(values), 'value')}"
        raise RegfuncsError(f"{cause}. Use a shorter one.", "#NUM!")


def series_table(
    name: str, results: Sequence[np.ndarray | Sequence[Cell]], by_rows: bool, missing: Cell = NUM
) -> Table:
    """Laid the way that the series lies."""
    table = Table(name).add_columns(None, results, missing=missing)
    return Table(name).add(zip(*table.cells(), strict=True), header=False) if by_rows else table
