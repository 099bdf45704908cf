"""Descriptions of charts. `regfuncs.report` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class Series:
    """One set of points. NaN is a gap. `x` holds text for the categories of a column chart."""

    name: str
    x: np.ndarray | Sequence[str]
    y: np.ndarray
    style: Literal["points", "line", "guide", "columns"] = "points"
    percent_axis: bool = False  # Drawn against a second axis from 0% to 100%.
    # Where the table shows these very values down a column: the (row, column) of the first.
    x_cell: tuple[int, int] | None = None
    y_cell: tuple[int, int] | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    note: str = ""  # Shown under the horizontal axis.
