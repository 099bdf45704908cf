"""Whatever a function of the catalogue is given, it returns a rectangle of valid cells.

Arguments drawn blindly are nearly always refused, and so never reach the arithmetic. So most calls here change
one thing in an earlier call that computed. A new function needs at most an entry in GIVEN.
"""

import math
import random

import pytest

from regfuncs import Areas, CellError, call
from regfuncs.functions import FUNCTIONS

CALLS = 400
LEAST_SHARE = 0.5  # Of calls that compute.

EXTREMES = [0.0, 1e308, -1.7e308, 1e150, 1e-150, 1e-300, 5e-324, 1.0]
MODELS = ["a ~ .", "a ~ b", "a ~ b*c", "log(a) ~ b^2 + C(c)", "a ~ 0"]
ODD_CELLS = [
    *[None, "", " ", "NA", "red", "Total", "12O0", "3", "5%", "3+i", "=1+1", "x" * 300, "1/2/2020", "HC3"],
    *[True, False, -1, 0.5, 2, 95, math.inf, math.nan, 10**400, CellError("#N/A"), CellError("#DIV/0!")],
    *EXTREMES,
    *MODELS,
]
NUMBERS = [0.05, 0.5, 1, 2, 3]
# By parameter, values that are always given: texts that cannot be guessed, and sizes that keep the test quick.
GIVEN = {
    "statistic": ["R2", "F", "SE", "t", "PRESS", "DW", "VIF"],
    "splits": [5, 20],
    "predictor": [1],
    "holdout": [1, 2],
}
GIVEN["hypothesis"] = ["Intercept = 1", "2*Intercept = 2; Intercept = 1", "Intercept"]
GIVEN["curve"] = ["a ~ power(b)", "a ~ growth(b)", "a = p + q*b", "a = p*b^q + r*c", "a ~ michaelis(b)"]
NEED_A_TREND = ("CURVEFIT", "CURVEPREDICT", "REGINVERSE")  # They refuse pure noise.


def usual_column(rng, height):
    draw = rng.choices([lambda: rng.gauss(5, 1), lambda: float(rng.randint(0, 2))], [4, 1])[0]
    return [draw() for _ in range(height)]


def shuffled(rng, column):
    return column[:1] + rng.sample(column[1:], len(column) - 1)


def odd_column(rng, column):
    size = rng.choice([1e-310, 1e-200, 1e-100, 1e100, 1e200, 1e307])
    change = rng.choice(
        [
            lambda cell: cell * size if type(cell) is float else cell,
            lambda cell: cell + 1e15 if type(cell) is float else cell,
            lambda cell: rng.choice(EXTREMES) if rng.random() < 0.2 else cell,
            lambda cell: rng.choice(ODD_CELLS) if rng.random() < 0.1 else cell,
            lambda cell: None if rng.random() < 0.2 else cell,
            rng.choice([lambda _: 7.0, lambda _: 0.0, lambda _: None, lambda _: rng.choice(ODD_CELLS)]),
            rng.choice([lambda _: rng.choice(EXTREMES), lambda _: rng.choice(["red", "blue"])]),
        ]
    )
    return [cell if cell in ("a", "b", "c") else change(cell) for cell in column]


class Caller:
    """Arguments for one function. A range is held as a list of columns, all drawn from one table."""

    def __init__(self, function, rng):
        self.function, self.rng = function, rng
        height, labelled = rng.choice([1, 2, 3, 4, 6, *[12, 24] * 5]), rng.random() < 0.4
        self.table = [[name] * labelled + usual_column(rng, height) for name in "abc"]
        if function.name in NEED_A_TREND:
            b = self.table[1][labelled:]
            a = [math.sqrt(value) + rng.gauss(0, 0.02) for value in b]
            self.table = [["a", *a], ["b", *b], ["c", *self.table[2][labelled:]]]

    def first(self):
        return {
            parameter.name: self.usual(parameter)
            for parameter in self.function.parameters
            if parameter.required or parameter.name in GIVEN or self.rng.random() < 0.15
        }

    def usual(self, parameter):
        argument, rng = parameter.argument, self.rng
        if argument.kind == "range" and not argument.by_name:
            if parameter.name == "x" and self.function.name == "REGINVERSE" and rng.random() < 0.8:
                return self.table[1:2]
            if parameter.name == "y":
                return self.table[:1] if rng.random() < 0.85 else rng.choice(MODELS)
            if parameter.name in ("table", "new_y", "start"):
                return {"table": self.table, "new_y": self.table[:1], "start": "p=1"}[parameter.name]
            if parameter.name == "include":
                return [[cell if isinstance(cell, str) else rng.random() < 0.9 for cell in self.table[0]]]
            return rng.choice([self.table[1:2], self.table[2:], self.table[1:], self.table[1:], self.table])
        values = {"flag": [True, False], "number": NUMBERS, "choice": list(argument.choices)}
        return rng.choice(GIVEN.get(parameter.name) or values.get(argument.kind, ["a", "b", "c", "-999"]))

    def changed(self, arguments):
        rng = self.rng
        ranges = [name for name, value in arguments.items() if isinstance(value, list)]
        if ranges and rng.random() < 0.75:
            name = rng.choice(ranges)
            columns = list(arguments[name])
            place = rng.randrange(len(columns))
            columns[place] = (odd_column if rng.random() < 0.55 else shuffled)(rng, columns[place])
            return arguments | {name: columns}
        parameter = rng.choice(self.function.parameters)
        return arguments | {
            parameter.name: self.usual(parameter) if rng.random() < 0.8 else rng.choice(ODD_CELLS)
        }

    def positional(self, arguments):
        """As a formula gives them: a parameter that has no position goes into the options text."""
        slots = [slot.name for slot in self.function.slots]
        named = [
            f"{name}={value}" for name, value in arguments.items() if name not in slots and value is not None
        ]
        given = arguments | {"options": "; ".join(named) or None}
        return [self.cells(value) if isinstance(value, list) else value for value in map(given.get, slots)]

    def cells(self, columns):
        rows, chance = [list(row) for row in zip(*columns, strict=True)], self.rng.random()
        if chance < 0.05:
            return Areas(*([[cell] for cell in column] for column in columns))
        return columns if chance < 0.06 else rows[: self.rng.randint(1, 6)] if chance < 0.07 else rows


def is_valid(cell):
    if type(cell) is str:
        return len(cell) <= 255
    return type(cell) is CellError or (type(cell) in (float, int, bool) and math.isfinite(cell))


def share_computed(name, seed):
    rng, computed = random.Random(seed), []
    for _ in range(CALLS):
        if computed and rng.random() < 0.92:
            caller, arguments = rng.choice(computed)
            arguments = caller.changed(arguments)
        else:
            caller = Caller(FUNCTIONS[name], rng)
            arguments = caller.first()
        given = caller.positional(arguments)
        rows = call(name, *given)
        assert rows and rows[0] and {len(row) for row in rows} == {len(rows[0])}, given
        assert all(is_valid(cell) for row in rows for cell in row), given
        if len(rows) > 1 or not isinstance(rows[0][0], CellError):
            computed.append((caller, arguments))
    return len(computed) / CALLS


@pytest.mark.parametrize("name", FUNCTIONS)
def test_any_cells_give_a_rectangle_of_valid_cells_and_most_calls_compute(name):
    assert share_computed(name, name) > LEAST_SHARE


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_fits_the_function_wizard(name):
    texts = [FUNCTIONS[name].summary, *(slot.argument.help for slot in FUNCTIONS[name].slots)]
    assert all(0 < len(text) <= 255 for text in texts)
