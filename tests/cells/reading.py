"""Short ways to read data and look at the result."""

import math

import pytest

from regfuncs import CellError, RegfuncsError
from regfuncs.cells.objects import as_range
from regfuncs.cells.ranges import read_ranges


def read(labels=None, by_rows=None, aligned=True, **ranges):
    given = {name: as_range(value, name) for name, value in ranges.items()}
    return read_ranges(given, labels=labels, by_rows=by_rows, aligned=aligned)


def cells_of(column):
    return [
        None if math.isnan(v) else column.levels[int(v)] if column.levels else v
        for v in column.values.tolist()
    ]


def contents(frame):
    """Each column's cells by its name, or by its position if it has none. Raises the first fault."""
    for column in frame.columns:
        column.check()
    return {column.name or j: cells_of(column) for j, column in enumerate(frame.columns)}


def column_of(cells):
    return read(labels=False, data=list(cells))["data"].columns[0]


def refusal(action, *arguments, **named):
    with pytest.raises(RegfuncsError) as caught:
        action(*arguments, **named)
    assert len(str(caught.value)) <= 255
    return caught.value


def refused(result, *words):
    """Whether a formula's result is a refusal whose sentence holds all of `words`."""
    return isinstance(result[0][0], CellError) and all(word in result[0][1] for word in words)


def beside(result, label, offset=1):
    return next(row[offset] for row in result if row[0] == label)
