"""Sampling."""

from typing import Annotated

import numpy as np

from ... import limits
from ...cells.columns import Frame
from ...cells.grids import Range
from ...cells.samples import left_out, samples_of
from ...cells.totals import without_totals
from ...cells.values import NA
from ...errors import RegfuncsError, counted
from ...output.tables import Table
from ...stats.samples.random_numbers import random_positions
from ..arguments import Seed, one_of
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import SeriesOptions
from .series import require_length

Population = Annotated[
    Range, "Input range", "Numbers, or one column of names. Several columns are taken one after another."
]
Method = Annotated[
    str,
    "Sampling method",
    '"periodic" takes every n-th value, and "random" draws n values.',
    one_of({"Periodic": "periodic", "Random": "random"}, aliases={"P": "periodic", "R": "random"}),
]
Number = Annotated[
    int, "Period or number of samples", "The period, or the number of values to draw at random."
]
Replace = Annotated[
    bool,
    "With replacement",
    "FALSE draws no cell twice. If omitted, a cell can be drawn again, as in the ToolPak.",
]


@worksheet_function("RF_SAMPLE", category=TOOLPAK, tools=[Tool("Sampling", "sample")])
def sample(
    data: Population,
    method: Method,
    n: Number,
    seed: Seed = 1,
    replace: Replace = True,
    *,
    options: SeriesOptions,
) -> Table:
    """A periodic or random sample of a range, as one column.

    A random sample is drawn from the cells that hold a value, and stays the same until the seed or the data
    changes. A periodic sample counts blank cells too, and is #N/A where it lands on one.
    """
    values, words, notes = _population(without_totals(options.frame(data, areas="pool")))
    if method == "periodic":
        require_length(values, n, "The period")
        drawn = values[n - 1 :: n]
        if gaps := int(np.isnan(drawn).sum()):
            notes.append(f"The sample lands on {counted(gaps, 'blank or missing cell')}, shown as #N/A.")
    else:
        limits.require_within(n, limits.SHEET_ROWS, "rows", "Draw fewer values.")
        present = values[~np.isnan(values)]
        if not replace and n > len(present):
            cause = f"n is {n:,} but data has only {counted(len(present), 'value')}"
            raise RegfuncsError(f"{cause}. Draw fewer, or set replace to TRUE.", "#NUM!")
        drawn = present[random_positions(len(present), n, seed, replace)]
        notes += left_out(len(values) - len(present))
    column = drawn if words is None else [NA if np.isnan(code) else words[int(code)] for code in drawn]
    return Table("Sampling").add_columns(None, [column], missing=NA).add_notes(notes)


def _population(frame: Frame) -> tuple[np.ndarray, tuple[str, ...] | None, list[str]]:
    """The values, which for a lone column of words are positions among those words, and notes."""
    if len(frame.columns) == 1 and (column := frame.columns[0]).levels:
        column.check()
        notes = [*frame.notes, *column.notes]
        if not frame.labelled and column.is_identifier:
            notes.append("The first cell could be drawn too. If it is a label, set labels to TRUE.")
        return column.values, column.levels, notes
    variables = samples_of(frame).without_margins()
    return np.concatenate(variables.columns), None, variables.notes
