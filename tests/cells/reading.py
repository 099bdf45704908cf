"""Short ways to read data and look at the result."""

import pytest

from regfuncs import RegfuncsError
from regfuncs.cells.ranges import as_range, read_ranges


def read(labels=None, by_rows=None, aligned=True, **ranges):
    given = {name: as_range(value, name) for name, value in ranges.items()}
    return read_ranges(given, labels=labels, by_rows=by_rows, aligned=aligned)


def contents(frame):
    """Each column's cells by its name, or by its position if it has none. Raises the first fault."""
    for column in frame.columns:
        column.check()
    return {column.name or j: column.cells() for j, column in enumerate(frame.columns)}


def column_of(cells):
    return read(labels=False, data=list(cells))["data"].columns[0]


def refusal(action, *arguments, **named):
    with pytest.raises(RegfuncsError) as caught:
        action(*arguments, **named)
    assert len(str(caught.value)) <= 255
    return caught.value
