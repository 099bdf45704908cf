"""The weights of new rows, which set the width of their prediction limits."""

import re

import numpy as np

from ..cells.columns import Column, Frame
from ..cells.grids import Grid, Range
from ..cells.missing import UNDECLARED
from ..cells.names import find_column, name_key
from ..cells.ranges import read_like
from ..cells.text import typed_number
from ..errors import RegfuncsError, counted, quote

NAME = "new_weights"


def weights_label(weights: Column | None, table: Frame) -> str:
    """Empty if another column has that label too, since new rows would then bring that column."""
    if weights is None:
        return ""
    namesakes = (column for column in table.columns if name_key(column.name) == name_key(weights.name))
    is_own = all(np.array_equal(column.values, weights.values, equal_nan=True) for column in namesakes)
    return weights.name if is_own else ""


def new_row_weights(
    given: Range | None, label: str, new: Frame, used: np.ndarray, name: str = "new_x"
) -> tuple[np.ndarray, str]:
    """For the rows `used` of `new`, with NaN where there is none, and a note."""
    labels = new.names("")
    if given is not None and not (given.is_one_cell and given.cell in (None, "")):
        column, source = _given_column(given, label, new, name), NAME
    elif label and name_key(label) in map(name_key, labels):
        column, source = new.columns[find_column(labels, label)], f"the column {quote(label)} of {name}"
    else:
        in_new_x = f"give {name} a column labelled {quote(label)}, or " * bool(label)
        return np.full(np.count_nonzero(used), np.nan), (
            f"The fit is weighted, so prediction limits need each new row's weight. To get them, {in_new_x}"
            f'add "{NAME}=W", where W is one weight for all the rows, or a list.'
        )
    column.check(used)
    values = column.values[used]
    if column.levels or (values < 0).any():
        raise RegfuncsError(
            f"The weights in {source} must be numbers, and not negative. Correct them.", "#NUM!"
        )
    note = f"The prediction limits use the weights in {source}."
    if lacking := int(np.count_nonzero(~(values > 0))):
        note += f" There are none for {counted(lacking, 'row')} whose weight is missing or zero."
    return np.where(values > 0, values, np.nan), note


def _given_column(given: Range, label: str, new: Frame, name: str) -> Column:
    if isinstance(typed := given.cell, str):
        numbers = [typed_number(part) for part in re.split(r"\s*[,;]\s*|\s+", typed.strip())]
        if None in numbers or name_key(typed) in map(name_key, new.names("")):
            return new.columns[find_column(new.names(""), typed)]
        if re.fullmatch(r"\s*\d+,\d+\s*", typed):
            raise RegfuncsError(
                f"{NAME} is {quote(typed)}, which could be one weight or two. Use a decimal point, or put a space "
                "after the comma."
            )
        given = Grid([[number] for number in numbers])
    frame = read_like(given, NAME, [Column(label, np.empty(0))], UNDECLARED)
    column = frame.columns[0]
    if given.shape == (1, 1) and frame.height == 1:
        column.check()
        return Column(column.name, np.repeat(column.values, new.height), column.levels)
    selected = max(given.shape) - bool(given.rows and frame.labelled)  # Blank cells at the end count too.
    if len(frame.columns) > 1 or not frame.height <= new.height <= selected:
        raise RegfuncsError(
            f"{NAME} has {counted(frame.height * len(frame.columns), 'weight')} but {name} has "
            f"{counted(new.height, 'row')}. Give one weight for all the rows, or one for each.",
            "#REF!",
        )
    return column.cut(new.height)
