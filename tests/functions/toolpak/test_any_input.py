"""Whatever a tool is given, it returns a rectangle of valid cells."""

import math
import random

import pytest

from regfuncs import CellError, call
from regfuncs.functions import FUNCTIONS
from regfuncs.functions.catalogue import TOOLPAK

TOOLS = [function for function in FUNCTIONS.values() if function.category == TOOLPAK]
EXTREMES = [0.0, 1e308, -1.7e308, 5e-324, 1e-300, 1e150, 1.0]
ODD = [None, "", "NA", "a", "b", "3+i", "12", True, CellError("#N/A"), CellError("#REF!")]
POOLS = [
    [0.0],
    [0.1],
    [None],
    [1.0, 2.0],
    [1.0, 2.5, 7.0, -3.0, None],
    EXTREMES,
    ODD,
    [*ODD, *map(float, range(40))],
]


def any_argument(rng, parameter, height):
    kind = parameter.argument.kind
    if not parameter.required and rng.random() < 0.5:
        return None
    if kind == "range":
        pools = rng.choices(POOLS, k=rng.choice([1, 1, 2, 3]))
        return [[rng.choice(pool) for pool in pools] for _ in range(height)]
    if kind == "choice":
        return rng.choice(list(parameter.argument.choices))
    return rng.random() < 0.5 if kind == "flag" else rng.choice([1, 2, 3, 0.5, 0.05, rng.choice(EXTREMES)])


@pytest.mark.parametrize("function", TOOLS, ids=lambda function: function.name)
def test_no_exception_nan_or_infinity_reaches_a_cell(function):
    rng = random.Random(function.name)
    for _ in range(400):
        height = rng.choice([1, 2, 3, 4, 6])
        arguments = [any_argument(rng, parameter, height) for parameter in function.parameters]
        result = call(function.name, *arguments)
        assert len({len(row) for row in result}) == 1, arguments
        for cell in (cell for row in result for cell in row):
            assert type(cell) in (int, float, str, CellError), arguments
            assert not isinstance(cell, float) or math.isfinite(cell), arguments


@pytest.mark.parametrize("function", TOOLS, ids=lambda function: function.name)
def test_help_fits_the_function_wizard(function):
    texts = [function.summary, *(parameter.argument.help for parameter in function.parameters)]
    assert all(0 < len(text) <= 255 for text in texts)
