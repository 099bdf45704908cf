"""Random Number Generation."""

from typing import Annotated

import numpy as np

from ... import limits
from ...cells.grids import Range
from ...cells.missing import NO_CODES
from ...cells.ranges import read_ranges
from ...cells.samples import samples_of
from ...errors import RegfuncsError
from ...output.tables import Table
from ...stats.samples.random_numbers import generator, pattern, pattern_length
from ..arguments import SETTING, Seed, must_be, one_of, whole
from ..catalogue import TOOLPAK, Tool, worksheet_function

# In the order of the ToolPak's numbers for them, each with the arguments that it takes, in the macro's order.
PARAMETERS_OF = {
    "uniform": ("parameter1", "parameter2"),
    "normal": ("parameter1", "parameter2"),
    "Bernoulli": ("parameter1",),
    "binomial": ("parameter1", "parameter2"),
    "Poisson": ("parameter1",),
    "patterned": ("parameter1", "parameter2", "step", "repeat_numbers", "repeat_sequence"),
    "discrete": ("outcomes",),
}
_LARGEST_COUNT = 1e9  # On Windows, numpy draws counts as 32-bit integers.

Distribution = Annotated[
    str,
    "Distribution",
    "uniform, normal, Bernoulli, binomial, Poisson, patterned or discrete, or 1 to 7 in that order.",
    one_of(
        {name.title(): name for name in PARAMETERS_OF},
        aliases={str(code): name for code, name in enumerate(PARAMETERS_OF, 1)},
    ),
]
Count = Annotated[
    int | None,
    "Number of random numbers",
    "The number of rows. A pattern sets its own.",
    whole(most=limits.SHEET_ROWS),
]
VariableCount = Annotated[
    int, "Number of variables", "The number of columns. 1 if omitted.", whole(most=limits.SHEET_COLUMNS)
]
Parameter1 = Annotated[
    float | None,
    "From, mean, p or lambda",
    "Uniform, patterned: from. Normal: the mean. Bernoulli, binomial: the probability. Poisson: lambda.",
]
Parameter2 = Annotated[
    float | None,
    "To, standard deviation or trials",
    "Uniform, patterned: to. Normal: the standard deviation. Binomial: the number of trials.",
]
Outcomes = Annotated[
    Range | None,
    "Values and probabilities",
    "Discrete: two columns, of values and of probabilities that add up to 1.",
    SETTING,
]
Step = Annotated[float, "In steps of", "Patterned: the step. 1 if omitted.", must_be("other than 0", bool)]
RepeatNumbers = Annotated[int, "Repeat each number", "Patterned: how many times each number comes."]
RepeatSequence = Annotated[int, "Repeat the sequence", "Patterned: how many times the sequence comes."]


@worksheet_function("RF_RANDOM", category=TOOLPAK, tools=[Tool("Random Number Generation", "random")])
def random_numbers(
    distribution: Distribution,
    count: Count = None,
    variables: VariableCount = 1,
    seed: Seed = 1,
    parameter1: Parameter1 = None,
    parameter2: Parameter2 = None,
    outcomes: Outcomes = None,
    step: Step = 1.0,
    repeat_numbers: RepeatNumbers = 1,
    repeat_sequence: RepeatSequence = 1,
) -> Table:
    """Random numbers from one of the ToolPak's seven distributions, which stay put until the seed changes.

    Without parameters, uniform is from 0 to 1, and normal has mean 0 and standard deviation 1. Two formulas
    with the same seed are not independent: give each its own seed, or ask one for several variables.
    """
    if distribution == "patterned":
        column = _pattern(parameter1, parameter2, step, repeat_numbers * repeat_sequence, variables)
        column = np.tile(column.repeat(repeat_numbers), repeat_sequence)
        return Table("Random Numbers").add_columns(None, [column] * variables)
    if count is None:
        raise RegfuncsError("count is missing. Give the number of random numbers.")
    limits.require_within(count * variables, limits.GENERATED_CELLS, "cells", "Ask for fewer.")
    if distribution == "discrete":
        values, probabilities = _read_outcomes(outcomes)
        numbers = generator(seed).choice(values, count * variables, p=probabilities)
    else:
        numbers = _draw(distribution, parameter1, parameter2, count * variables, seed)
    return Table("Random Numbers").add_columns(None, list(numbers.reshape(variables, count)))


def _draw(distribution: str, first: float | None, second: float | None, size: int, seed: int) -> np.ndarray:
    source = generator(seed)
    if distribution in ("uniform", "normal"):
        first, second = first or 0.0, 1.0 if second is None else second
        if distribution == "normal":
            _require(second >= 0, "parameter2, the standard deviation, must be 0 or more.")
            return source.normal(first, second, size)
        complaint = f"From ({first:g}) is above to ({second:g}). Give the lower bound as parameter1."
        _require(first <= second, complaint)
        return first + (second - first) * source.random_sample(size)
    if distribution == "Poisson":
        return source.poisson(_within(first, _LARGEST_COUNT, "parameter1, lambda,"), size)
    probability = _within(first, 1, "parameter1, the probability,")
    name = "parameter2, the number of trials,"
    trials = 1.0 if distribution == "Bernoulli" else _within(second, _LARGEST_COUNT, name)
    _require(trials % 1 == 0, f"{name} must be a whole number.")
    return source.binomial(int(trials), probability, size)


def _pattern(
    start: float | None, stop: float | None, step: float, repeats: int, variables: int
) -> np.ndarray:
    if start is None or stop is None:
        raise RegfuncsError("A pattern needs both ends. Give from as parameter1, and to as parameter2.")
    complaint = f"Steps of {step:g} never lead from {start:g} to {stop:g}. Change the sign of step."
    _require(start == stop or (stop > start) == (step > 0), complaint)
    rows = pattern_length(start, stop, step) * repeats
    limits.require_within(rows, limits.SHEET_ROWS, "rows", "Use a larger step or fewer repeats.")
    limits.require_within(rows * variables, limits.GENERATED_CELLS, "cells", "Ask for fewer.")
    return pattern(start, stop, step)


def _read_outcomes(outcomes: Range | None) -> tuple[np.ndarray, np.ndarray]:
    if outcomes is None:
        raise RegfuncsError(
            "outcomes is missing. Select a column of values beside a column of probabilities."
        )
    frame = read_ranges({"outcomes": outcomes}, by_rows=False, missing=NO_CODES)["outcomes"]
    columns = samples_of(frame, argument="outcomes").columns
    if len(columns) != 2 or np.isnan(columns).any():
        raise RegfuncsError(
            "outcomes must be two full columns of numbers: values, then probabilities.", "#REF!"
        )
    values, probabilities = columns
    _require(probabilities.min() >= 0, "outcomes has a negative probability. Each must be from 0 to 1.")
    total = probabilities.sum()
    complaint = f"The probabilities in outcomes add up to {total:.9g}. They must add up to 1."
    _require(abs(total - 1) <= 1e-6, complaint)
    return values, probabilities / total


def _within(value: float | None, most: float, name: str) -> float:
    if value is None:
        raise RegfuncsError(f"{name} is missing. Give a number from 0 to {most:,.0f}.")
    _require(0 <= value <= most, f"{name} is {value:g}, but it must be from 0 to {most:,.0f}.")
    return value


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise RegfuncsError(complaint, "#NUM!")
