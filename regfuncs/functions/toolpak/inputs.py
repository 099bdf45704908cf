"""How the ToolPak's tools take samples, variables and series from a frame, and give series back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...cells.columns import Frame
from ...cells.grids import transposed
from ...cells.names import listed, name_key
from ...cells.ranges import Range, read_ranges
from ...cells.shapes import have_own_labels
from ...cells.values import NUM, Areas, Cell
from ...errors import RegfuncsError, counted
from ...output.tables import Table

_SUMS_UP = re.compile(r"\b(?:totals?|sum|average|avg|mean|overall)\b")


@dataclass(frozen=True)
class Variables:
    """The columns of numbers in a frame. NaN marks a gap."""

    names: list[str]
    columns: list[np.ndarray]
    notes: list[str]

    def without_empty(self) -> "Variables":
        filled = [not np.isnan(column).all() for column in self.columns]
        names = [name for name, kept in zip(self.names, filled, strict=True) if kept]
        empty = [name for name, kept in zip(self.names, filled, strict=True) if not kept]
        columns = [column for column, kept in zip(self.columns, filled, strict=True) if kept]
        return Variables(names, columns, self.notes + _skipped(empty, "no numbers"))

    def without_gaps(self) -> "Variables":
        """The columns as separate samples, each without its own missing cells."""
        samples = [column[~np.isnan(column)] for column in self.columns]
        missing = sum(map(len, self.columns)) - sum(map(len, samples))
        return replace(self, columns=samples, notes=self.notes + left_out(missing))

    def without_margins(self) -> "Variables":
        """Less the last columns, where they are labelled as the others' total or average, and are."""
        first = len(self.names)
        while first and _SUMS_UP.search(name_key(self.names[first - 1])):
            first -= 1
        if not 2 <= first < len(self.names):
            return self
        others = np.array(self.columns[:first])
        with np.errstate(all="ignore"):
            sums = np.nansum(others, axis=0)
            means = sums / (~np.isnan(others)).sum(axis=0)
            if not all(_shows(column, sums) or _shows(column, means) for column in self.columns[first:]):
                return self
        note = f"Left out as the total or average of the others: {listed(self.names[first:])}."
        return Variables(self.names[:first], self.columns[:first], [*self.notes, note])


def read_frame(
    data: Range, labels: bool | None, by_rows: bool | None = None, *, name: str = "data", totals: bool = True
) -> Frame:
    return read_ranges({name: data}, labels=labels, by_rows=by_rows, totals=totals)[name]


def read_samples(
    data: Range, labels: bool | None, by_rows: bool | None, *, areas_apart: bool = False
) -> Frame:
    """The data of a tool that has `by_rows`. Without it, labels down the side show that data lies in rows.

    Areas of different lengths are separate samples if `areas_apart`, or if each has its own label.
    """
    if isinstance(data, Areas):
        grids = [transposed(grid) if by_rows else grid for grid in data.grids]
        if areas_apart or have_own_labels(grids):
            data = _evened(data, bool(by_rows))
    frame = read_frame(data, labels, by_rows)
    is_in_doubt = by_rows is None and labels is None and not (frame.labelled or frame.by_rows)
    if not (is_in_doubt and len(frame.columns) > 2 and frame.columns[0].is_identifier):
        return frame
    note = "Each column was taken as a variable or group. If each row is one, set by_rows to TRUE."
    if len(frame.columns) - 1 > frame.height:
        frame = read_frame(data, True, True)
        note = "Each row was taken as a variable or group. If each column is one, set by_rows to FALSE."
    return replace(frame, notes=(note, *frame.notes))


def _evened(areas: Areas, by_rows: bool) -> Areas:
    """Areas padded to one length, so that they are read side by side and not end to end."""
    if by_rows:
        width = max(grid.width for grid in areas.grids)
        return Areas(*([[*row, *[None] * (width - grid.width)] for row in grid.rows] for grid in areas.grids))
    height = max(grid.height for grid in areas.grids)
    return Areas(*([*grid.rows, *[[None] * grid.width] * (height - grid.height)] for grid in areas.grids))


def counts_evenly(values: np.ndarray) -> bool:
    """Whether whole numbers rise in equal steps, as the numbers of subjects, doses or years do."""
    steps = np.diff(values)
    return bool(
        len(values) > 2 and values[0] % 1 == steps[0] % 1 == 0 < steps[0] and (steps == steps[0]).all()
    )


def lines(frame: Frame) -> tuple[str, str]:
    """How the user's variables and observations lie: "column" and "row", or the reverse."""
    return ("row", "column") if frame.by_rows else ("column", "row")


def variables_of(frame: Frame, default_name: str = "{line} {}", argument: str = "data") -> Variables:
    """Columns of words, such as the names beside a table, are skipped with a note.

    In `default_name`, `{line}` stands for "Column" or "Row", and `{}` for its number.
    """
    default_name = default_name.replace("{line}", lines(frame)[0].title())
    names, columns, words = [], [], []
    for name, column in zip(frame.names(default_name), frame.columns, strict=True):
        if column.levels is None:
            column.check()
            names.append(name)
            columns.append(column.values)
        else:
            words.append(name)
    if all(np.isnan(column).all() for column in columns):
        held = "words, not numbers" if words else "no numbers"
        raise RegfuncsError(f"{argument} holds {held}. Select the cells that hold the values.")
    return Variables(names, columns, [*frame.notes, *_skipped(words, "words, not numbers")])


def one_variable(frame: Frame, default_name: str = "{line} {}", argument: str = "data") -> Variables:
    variables = variables_of(frame, default_name, argument)
    if len(variables.columns) > 1:
        names = f" ({listed(variables.names, 3)})" if frame.labelled else ""
        raise RegfuncsError(
            f"{argument} has {len(variables.columns):,} {lines(frame)[0]}s of numbers{names}, "
            "but this tool takes one. Select a single column or row.",
            "#REF!",
        )
    return variables


def pooled(variables: Variables) -> tuple[np.ndarray, list[str]]:
    """All the values as one sample, and notes."""
    samples = variables.without_margins().without_gaps()
    several = [f"The values of {listed(samples.names)} are taken together."] if len(samples.names) > 1 else []
    return np.concatenate(samples.columns), samples.notes + several


def add_series(
    table: Table, results: Sequence[np.ndarray | Sequence[Cell]], by_rows: bool, missing: Cell = NUM
) -> Table:
    """Results with a cell for each value of a series, laid the way that the series lies."""
    if not by_rows:
        return table.add_columns(None, results, missing=missing)
    rows = Table().add_columns(None, results, missing=missing).cells()
    return table.add(zip(*rows, strict=True), header=False)


def left_out(cells: int) -> list[str]:
    return [f"Left out: {counted(cells, 'blank or missing cell')}."] if cells else []


def _shows(column: np.ndarray, exact: np.ndarray) -> bool:
    """Whether a column holds these figures, perhaps rounded, wherever it has one."""
    filled = ~np.isnan(column)
    shown, exact = column[filled], exact[filled]
    rounded = [np.round(exact, decimals) for decimals in (1, 2, 3)]
    return any(np.allclose(shown, figures, rtol=1e-3, atol=0) for figures in (exact, *rounded))


def _skipped(names: list[str], holding: str) -> list[str]:
    return (
        [f"Skipped {listed(names)}, which {'holds' if len(names) == 1 else 'hold'} {holding}."]
        if names
        else []
    )
