"""Descriptive Statistics."""

from typing import Annotated, Any

import numpy as np

from ...cells.names import listed
from ...cells.samples import samples_of, split_by
from ...cells.values import DIV0, NA, CellError
from ...output.tables import Table, percent
from ...stats.samples.descriptives import Description
from ..arguments import Confidence
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import Data, GroupOptions

Largest = Annotated[int | None, "Kth largest", "Also show the k-th largest value: 1 is the maximum."]
Smallest = Annotated[int | None, "Kth smallest", "Also show the k-th smallest value: 1 is the minimum."]
Summary = Annotated[bool, "Summary statistics", "FALSE leaves out the rows from Mean to Count."]


@worksheet_function("RF_DESCRIBE", category=TOOLPAK, tools=[Tool("Descriptive Statistics", "describe")])
def descriptive_statistics(
    data: Data,
    confidence: Confidence = 0.95,
    largest: Largest = None,
    smallest: Smallest = None,
    *,
    options: GroupOptions,
    summary: Summary = True,
) -> Table:
    """The mean, median, mode, spread and shape of each variable.

    The Confidence Level row is the margin of error: the confidence interval is the mean plus or minus it.
    Mode is #N/A if no value repeats. Each variable leaves out only its own blank cells.
    """
    frame = options.table(data)
    by = options.by if options.has_groups else None
    samples = (split_by(frame, by, several=True) if by else samples_of(frame, "{line}{}")).without_gaps()
    margin_label = f"Confidence Level({percent(confidence, '.0')})"
    blocks, too_small = [], []
    for name, values in zip(samples.names, samples.columns, strict=True):
        sample = Description(values)
        rows = _summary(sample) if summary else []
        if largest:
            rows.append((f"Largest({largest})", sample.largest(largest)))
        if smallest:
            rows.append((f"Smallest({smallest})", sample.smallest(smallest)))
        rows.append((margin_label, sample.margin_of_error(confidence)))
        blocks.append([(name, None), (None, None), *rows])
        if (summary and np.isnan(sample.kurtosis)) or sample.count < max(largest or 2, smallest or 2):
            too_small.append(name)
    table = Table("Descriptive Statistics")
    table.add([cell for pair in pairs for cell in pair] for pairs in zip(*blocks, strict=True))
    note = f"Some statistics need more values, or values that vary: {listed(too_small)}."
    return table.add_notes([*samples.notes, note] if too_small else samples.notes)


def _summary(sample: Description) -> list[tuple[str, Any]]:
    return [
        ("Mean", _or(sample.mean, DIV0)),
        ("Standard Error", _or(sample.standard_error, DIV0)),
        ("Median", sample.median),
        ("Mode", _or(sample.mode, NA)),
        ("Standard Deviation", _or(sample.standard_deviation, DIV0)),
        ("Sample Variance", _or(sample.variance, DIV0)),
        ("Kurtosis", _or(sample.kurtosis, DIV0)),
        ("Skewness", _or(sample.skewness, DIV0)),
        ("Range", sample.largest(1) - sample.smallest(1)),
        ("Minimum", sample.smallest(1)),
        ("Maximum", sample.largest(1)),
        ("Sum", sample.total),
        ("Count", sample.count),
    ]


def _or(value: float, error: CellError) -> float | CellError:
    """The error value that Excel's own function gives where a statistic is undefined."""
    return error if np.isnan(value) else value
