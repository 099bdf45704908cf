"""Descriptions of charts. `regfuncs.report` draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

# A line joins observations and marks them if they are few, and a curve never does. A guide has no legend entry.
Style: TypeAlias = Literal["points", "line", "curve", "band", "guide", "columns"]


@dataclass(frozen=True)
class Series:
    """One set of points. NaN is a gap. `x` holds text for the categories of a column chart."""

    name: str  # If empty, the legend leaves it out.
    x: np.ndarray | Sequence[str]
    y: np.ndarray
    style: Style = "points"
    percent_axis: bool = False  # Drawn against a second axis from 0% to 100%.
    # Where the table shows these very values down a column: the (row, column) of the first.
    x_cell: tuple[int, int] | None = None
    y_cell: tuple[int, int] | None = None
    limits: tuple[np.ndarray, np.ndarray] | None = None  # Lower and upper, as error bars on columns.
    colour: int | None = None  # Its place in the palette, if that is not its place in the chart.

    @classmethod
    def band(
        cls, name: str, x: np.ndarray, limits: tuple[np.ndarray, np.ndarray], colour: int | None = None
    ) -> "Series":
        """Two dashed lines under one name. A scatter chart cannot fill the space between them."""
        gap, (lower, upper) = [np.nan], limits
        x, y = np.concatenate([x, x[-1:], x]), np.concatenate([lower, gap, upper])
        return cls(name, x, y, "band", colour=colour)

    @classmethod
    def error_bars(cls, x: np.ndarray, limits: tuple[np.ndarray, np.ndarray], colour: int) -> "Series":
        """An upright line at each x. Unlike Excel's own, it follows its cells when the add-in moves them."""
        y = np.column_stack([*limits, np.full(len(x), np.nan)]).ravel()
        return cls("", x.repeat(3), y, "curve", colour=colour)


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    note: str = ""  # Shown under the horizontal axis.
    x_is_dated: bool = False  # Whether x holds Excel's day serials.
    x_names: Sequence[str] = ()  # The categories that x = 1, 2, 3 and so on stand for.
    x_is_log: bool = False
