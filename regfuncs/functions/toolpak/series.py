"""Results that have a cell for each value of a series."""

from collections.abc import Sequence

import numpy as np

from ...cells.values import NUM, Cell
from ...output.tables import Table


def series_table(
    name: str, results: Sequence[np.ndarray | Sequence[Cell]], by_rows: bool, missing: Cell = NUM
) -> Table:
    """Laid the way that the series lies."""
    table = Table(name).add_columns(None, results, missing=missing)
    return Table(name).add(zip(*table.cells(), strict=True), header=False) if by_rows else table
