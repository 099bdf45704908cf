"""Building ranges, and finding figures in results."""

from itertools import zip_longest

import pytest

from regfuncs import CellError


def column(values):
    return [[value] for value in values]


def side_by_side(*columns):
    return [list(row) for row in zip_longest(*columns)]


def first_column(grid):
    return [row[0] for row in grid]


def row_of(grid, label):
    """The filled cells to the right of the first `label` in the first column."""
    return [cell for cell in grid[first_column(grid).index(label)][1:] if cell != ""]


def figure(grid, label):
    return row_of(grid, label)[0]


def text_of(grid):
    return " ".join(cell for row in grid for cell in row if isinstance(cell, str))


def refusal(grid):
    """The sentence of a refusal."""
    [[error, sentence]] = grid
    assert isinstance(error, CellError)
    return sentence


def close(expected, digits=12):
    """Relative only: pytest's default would let any tiny value pass."""
    return pytest.approx(expected, rel=10.0**-digits, abs=0)
