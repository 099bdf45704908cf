"""Arguments that the ToolPak's tools share, and how its macros pass them."""

import random
from collections.abc import Callable
from typing import Annotated, Any

from ...cells.grids import Range
from ..arguments import cell_range, choice, flag, number, single_cell
from ..catalogue import Macro

Data = Annotated[
    Range, cell_range("Input range", "The data: a column for each variable, with or without labels.")
]
Alpha = Annotated[
    float,
    number(
        "Alpha",
        "Significance level. 0.05 if omitted.",
        must="between 0 and 1, such as 0.05",
        test=lambda v: 0 < v < 1,
    ),
]
ChartOutput = Annotated[
    bool, flag("Chart output", "FALSE leaves the chart out of a report. A formula draws none.")
]

Arguments = dict[str, Any]

_GROUPED = choice("Grouped by", "", {"Columns": "C", "Rows": "R"})
_MACRO_FLAGS = {"labels", "summary", "standard_errors", "chart", "inverse", "pareto", "cumulative"}


def toolpak_macro(
    name: str,
    *parameters: str,
    finish: Callable[[Arguments], Arguments] = dict,
    output_size: tuple[str, ...] = (),
) -> Macro:
    """A macro whose parameters are named as the function's, but for `grouped`, which is "C" or "R".

    `finish` makes any further change to the arguments.
    """

    def translate(given: Arguments) -> Arguments:
        arguments = {key: value for key, value in given.items() if _is_used(key, value)}
        if "grouped" in arguments:
            arguments["by_rows"] = _GROUPED.read(arguments.pop("grouped"), "grouped") == "R"
        if "chart" in parameters:
            arguments.setdefault("chart", False)
        return finish(arguments)

    return Macro(name, parameters, translate, output_size)


def with_fresh_seed(arguments: Arguments) -> Arguments:
    """With no seed or 0, the ToolPak's macros draw anew on each run, and loops that resample rely on it."""
    seed = single_cell(arguments.get("seed") or "", "seed")
    return {**arguments, "seed": seed or random.randrange(1, 2**31)}


def _is_used(name: str, value: Any) -> bool:
    """A recorded macro passes "" or False in the place of an argument that it does not use."""
    if isinstance(value, Range):
        return True
    return value not in (None, "") and (value is not False or name in _MACRO_FLAGS)
