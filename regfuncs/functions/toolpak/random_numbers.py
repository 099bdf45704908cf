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
from ..arguments import Seed, cell_range, choice, number, whole_number
from ..catalogue import OUTPUT, TOOLPAK, Tool, worksheet_function
from .arguments import Arguments, toolpak_macro, with_fresh_seed

# In the order of the ToolPak's numbers for them, each with the arguments that it takes, in the macro's order.
_TAKES = {
    "uniform": ("parameter1", "parameter2"),
    "normal": ("parameter1", "parameter2"),
    "Bernoulli": ("parameter1",),
    "binomial": ("parameter1", "parameter2"),
    "Poisson": ("parameter1",),
    "patterned": ("parameter1", "parameter2", "step", "repeat_numbers", "repeat_sequence"),
    "discrete": ("outcomes",),
}
_MACRO_ARGUMENTS = tuple(f"randarg{i}" for i in range(1, 6))
_LARGEST_COUNT = 1e9  # On Windows, numpy draws counts as 32-bit integers.

_DISTRIBUTION = choice(
    "Distribution",
    "uniform, normal, Bernoulli, binomial, Poisson, patterned or discrete, or 1 to 7 in that order.",
    {name.title(): name for name in _TAKES},
    aliases={str(code): name for code, name in enumerate(_TAKES, 1)},
)
Distribution = Annotated[str, _DISTRIBUTION]
Count = Annotated[
    int | None,
    whole_number(
        "Number of random numbers", "The number of rows. A pattern sets its own.", most=limits.SHEET_ROWS
    ),
]
VariableCount = Annotated[
    int,
    whole_number("Number of variables", "The number of columns. 1 if omitted.", most=limits.SHEET_COLUMNS),
]
Parameter1 = Annotated[
    float | None,
    number(
        "From, mean, p or lambda",
        "Uniform, patterned: from. Normal: the mean. Bernoulli, binomial: the probability. Poisson: lambda.",
    ),
]
Parameter2 = Annotated[
    float | None,
    number(
        "To, standard deviation or trials",
        "Uniform, patterned: to. Normal: the standard deviation. Binomial: the number of trials.",
    ),
]
Outcomes = Annotated[
    Range | None,
    cell_range(
        "Values and probabilities",
        "Discrete: two columns, of values and of probabilities that add up to 1.",
        is_setting=True,
    ),
]
Step = Annotated[
    float, number("In steps of", "Patterned: the step. 1 if omitted.", must="other than 0", test=bool)
]
RepeatNumbers = Annotated[
    int, whole_number("Repeat each number", "Patterned: how many times each number comes.")
]
RepeatSequence = Annotated[
    int, whole_number("Repeat the sequence", "Patterned: how many times the sequence comes.")
]


def _name_macro_arguments(arguments: Arguments) -> Arguments:
    distribution = _DISTRIBUTION.read(arguments.get("distribution", ""), "distribution")
    values = [arguments.pop(name, None) for name in _MACRO_ARGUMENTS]
    if distribution == "patterned":
        arguments.pop("count", None)
    return with_fresh_seed(arguments | dict(zip(_TAKES.get(distribution, ()), values, strict=False)))


_MACRO = toolpak_macro(
    "Random",
    OUTPUT,
    "variables",
    "count",
    "distribution",
    "seed",
    *_MACRO_ARGUMENTS,
    finish=_name_macro_arguments,
    output_size=("count", "variables"),
)


@worksheet_function("RF_RANDOM", category=TOOLPAK, tools=[Tool("Random Number Generation", "random", _MACRO)])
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
        column = _pattern(parameter1, parameter2, step, repeat_numbers, repeat_sequence, variables)
        return Table("Random Numbers").add_columns(None, [column] * variables)
    if count is None:
        raise RegfuncsError("count is missing. Give the number of random numbers.")
    limits.require_within(count * variables, limits.GENERATED_CELLS, "cells", "Ask for fewer.")
    source, shape = generator(seed), (variables, count)
    if distribution == "discrete":
        values, probabilities = _read_outcomes(outcomes)
        numbers = source.choice(values, shape, p=probabilities)
    else:
        numbers = _draw(source, shape, distribution, parameter1, parameter2)
    return Table("Random Numbers").add_columns(None, list(numbers))


def _draw(
    source: "np.random.RandomState",
    shape: tuple[int, int],
    distribution: str,
    first: float | None,
    second: float | None,
) -> np.ndarray:
    if distribution in ("uniform", "normal"):
        first, second = first or 0.0, 1.0 if second is None else second
        if distribution == "normal":
            _require(second >= 0, "parameter2, the standard deviation, must be 0 or more.")
            return source.normal(first, second, shape)
        _require(
            first <= second, f"From ({first:g}) is above to ({second:g}). Give the lower bound as parameter1."
        )
        return first + (second - first) * source.random_sample(shape)
    if distribution == "Poisson":
        return source.poisson(_within(first, _LARGEST_COUNT, "parameter1, lambda,"), shape)
    probability = _within(first, 1, "parameter1, the probability,")
    trials = (
        1.0
        if distribution == "Bernoulli"
        else _within(second, _LARGEST_COUNT, "parameter2, the number of trials,")
    )
    _require(trials % 1 == 0, "parameter2, the number of trials, must be a whole number.")
    return source.binomial(int(trials), probability, shape)


def _pattern(
    start: float | None,
    stop: float | None,
    step: float,
    repeat_numbers: int,
    repeat_sequence: int,
    variables: int,
) -> np.ndarray:
    if start is None or stop is None:
        raise RegfuncsError("A pattern needs both ends. Give from as parameter1, and to as parameter2.")
    _require(
        start == stop or (stop > start) == (step > 0),
        f"Steps of {step:g} never lead from {start:g} to {stop:g}. Change the sign of step.",
    )
    rows = pattern_length(start, stop, step) * repeat_numbers * repeat_sequence
    limits.require_within(rows, limits.SHEET_ROWS, "rows", "Use a larger step or fewer repeats.")
    limits.require_within(rows * variables, limits.GENERATED_CELLS, "cells", "Ask for fewer.")
    return np.tile(pattern(start, stop, step).repeat(repeat_numbers), repeat_sequence)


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
    _require(
        abs(total - 1) <= 1e-6, f"The probabilities in outcomes add up to {total:.9g}. They must add up to 1."
    )
    return values, probabilities / total


def _within(value: float | None, most: float, name: str) -> float:
    if value is None:
        raise RegfuncsError(f"{name} is missing. Give a number from 0 to {most:,.0f}.")
    _require(0 <= value <= most, f"{name} is {value:g}, but it must be from 0 to {most:,.0f}.")
    return value


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise RegfuncsError(complaint, "#NUM!")
