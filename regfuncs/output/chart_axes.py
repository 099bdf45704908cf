"""A predictor as the horizontal axis of a chart: numbers, dates, or categories in their natural order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..cells.identifiers import is_time
from ..cells.labels import DAYS
from ..design.grid import Source
from .charts import Chart, Series
from .text import label

LONGEST_NAME = 32  # In a title. The axis below has room for more.
BESIDE = 0.15  # How far from a category's points its predictions go, so as not to be hidden.
_DAY_IN_1927 = 10_000  # A smaller number under the label Date could be a year.
_DURATION = re.compile(r"sec|min|hour|\bms\b")


class Axis(NamedTuple):
    title: str
    values: np.ndarray  # For each fitted row. Categories are numbered from 1.
    cell: tuple[int, int] | None = None
    names: Sequence[str] = ()
    is_dated: bool = False

    @property
    def short_title(self) -> str:
        return label(self.title, LONGEST_NAME)

    def chart(self, title: str, y_title: str, series: Sequence[Series], note: str = "") -> Chart:
        return Chart(title, self.title, y_title, series, note, self.is_dated, self.names)

    def series(self, y: "Axis") -> Series:
        """A point for each row. Dates that all differ are joined, in their order."""
        if self.is_dated and np.diff(self.values[order := np.argsort(self.values)]).all():
            return Series(y.title, self.values[order], y.values[order], "line")
        return Series(y.title, self.values, y.values, x_cell=self.cell, y_cell=y.cell)


def source_axis(source: Source) -> Axis:
    if source.levels is None:
        return Axis(source.name, source.values, is_dated=_holds_dates(source))
    names = source.usual_values
    places = {name: place for place, name in enumerate(names, 1)}
    return Axis(
        source.name, np.array([places[name] for name in source.levels], float)[source.values], names=names
    )


def _holds_dates(source: Source) -> bool:
    """A dialog receives dates as bare serials, so there the label and the range must both say so."""
    column, words = source.column, source.name.lower()
    if column.is_dated or not is_time(column):
        return column.is_dated
    earliest = _DAY_IN_1927 if "date" in words else DAYS.start
    is_duration = "date" not in words and _DURATION.search(words)
    return not is_duration and bool(earliest <= source.values.min() and source.values.max() < DAYS.stop)
