"""Histogram."""

from typing import Annotated, Any

import numpy as np

from ... import limits
from ...cells.grids import Range
from ...cells.missing import NO_CODES
from ...cells.ranges import read_ranges
from ...cells.samples import samples_of
from ...cells.totals import without_totals
from ...output.blocks import Edge
from ...output.charts.chart import Chart, Series
from ...output.tables import Percent, Table
from ...stats.samples.histogram import even_edges, frequencies
from ..arguments import SETTING
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import ChartOutput, SeriesOptions

Values = Annotated[Range, "Input range", "The values to count. Several columns are counted together."]
Bins = Annotated[
    Range | None, "Bin range", "The upper edge of each bin. If omitted, even bins span the data.", SETTING
]
Pareto = Annotated[
    bool, "Pareto (sorted histogram)", "TRUE adds the bins again, from most to least frequent."
]
Cumulative = Annotated[bool, "Cumulative percentage", "TRUE adds the running share of all values."]


@worksheet_function("RF_HISTOGRAM", category=TOOLPAK, tools=[Tool("Histogram", "histogram")])
def histogram(
    data: Values,
    bins: Bins = None,
    pareto: Pareto = False,
    cumulative: Cumulative = False,
    *,
    options: SeriesOptions,
    chart: ChartOutput = True,
) -> Table:
    """Counts the values in each bin: above the previous edge, up to and including its own.

    The last row, More, counts the values above every edge. Bins may be given in any order, under a label
    or not.
    """
    values, notes = samples_of(without_totals(options.frame(data, areas="pool"), ragged=True)).pooled()
    label, edges, bin_notes = ("Bin", even_edges(values), []) if bins is None else _read_bins(bins)
    counts = frequencies(values, edges)
    names = [*edges.tolist(), "More"]
    header = [label, "Frequency", "Cumulative %"][: 3 if cumulative else 2]
    table = Table("Histogram")
    orders = [np.arange(len(counts)), np.argsort(-counts, kind="stable")][: 2 if pareto else 1]
    for order in orders:
        left = table.width
        columns: list[Any] = [[names[i] for i in order], counts[order], counts[order].cumsum() / len(values)]
        table.add_columns(header, columns[: len(header)], marks={0: Edge, 2: Percent}, row=0, column=left)
    if chart:
        table.charts.append(_chart(header, columns, left))
    return table.add_notes(notes + bin_notes)


def _read_bins(bins: Range) -> tuple[str, np.ndarray, list[str]]:
    given = samples_of(read_ranges({"bins": bins}, missing=NO_CODES, areas="pool")["bins"], "Bin", "bins")
    listed = given.pooled()[0]
    limits.require_within(len(listed), limits.BINS, "bins", "Select fewer.")
    edges = np.unique(listed)
    notes = [] if np.array_equal(edges, listed) else ["The bins were put in ascending order, each once."]
    return given.names[0], edges, given.notes + notes


def _chart(header: list[str], columns: list[Any], left: int) -> Chart:
    """Of the block that starts in column `left`, which is the sorted one if there is one."""
    bins = [name if isinstance(name, str) else f"{name:.6g}" for name in columns[0]]
    series = [
        Series(header[1], bins, columns[1].astype(float), "columns", x_cell=(1, left), y_cell=(1, left + 1))
    ]
    if len(header) > 2:
        series.append(
            Series(header[2], bins, columns[2], "line", True, x_cell=(1, left), y_cell=(1, left + 2))
        )
    return Chart("Histogram", f"{header[0]} (upper edge)", "Frequency", series)
