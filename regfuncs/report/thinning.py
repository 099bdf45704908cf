"""Charts of large data keep a sample of their points and all of their extremes."""

from dataclasses import replace

import numpy as np

from ..output.charts.chart import Chart, Series

MOST_POINTS = 2_000
SAMPLE = 600
GRID = 36
RUNS = 400


def thinned(chart: Chart) -> Chart:
    """The chart itself if it is small. Otherwise one with fewer points, which says so under its axis."""
    longest = max((len(series.y) for series in chart.series), default=0)
    if longest <= MOST_POINTS:
        return chart
    # Series of one length describe the same rows, so they keep the same ones.
    kept: dict[int, np.ndarray] = {}
    for series in chart.series:
        if (count := len(series.y)) > MOST_POINTS:
            rows = _sample(series) if series.style == "points" else _outline(series.y)
            kept[count] = np.union1d(kept.get(count, rows), rows)
    note = f"Shows {len(kept[longest]):,} of the {longest:,} points, extremes kept"
    return replace(
        chart,
        series=[
            _subset(series, kept[len(series.y)]) if len(series.y) in kept else series
            for series in chart.series
        ],
        note=f"{chart.note}\n{note}",
    )


def _sample(series: Series) -> np.ndarray:
    axes = [values for values in (series.x, series.y) if isinstance(values, np.ndarray)]
    rows = np.flatnonzero(np.logical_and.reduce([np.isfinite(values) for values in axes]))
    if len(rows) <= MOST_POINTS:
        return rows
    # One row at random from each run. Every k-th row could fall in step with a weekly or seasonal pattern.
    edges = np.linspace(0, len(rows), SAMPLE + 1).astype(int)
    kept = [np.random.default_rng(0).integers(edges[:-1], edges[1:])]
    # And one from each occupied square of a grid, which shows the outliers and the shape of the cloud.
    square = np.zeros(len(rows), dtype=int)
    for values in (values[rows] / 2 for values in axes):  # Halved, so that the span cannot overflow.
        kept.append(np.array([values.argmin(), values.argmax()]))
        square = square * (GRID + 1) + ((values - values.min()) / (np.ptp(values) or 1) * GRID).astype(int)
    occupant = np.full((GRID + 1) ** 2, -1)
    occupant[square] = np.arange(len(rows))
    kept.append(occupant[occupant >= 0])
    return rows[np.concatenate(kept)]


def _outline(y: np.ndarray) -> np.ndarray:
    """The ends, and the lowest and highest point of each run, which draw the same line at screen size."""
    kept = [0, len(y) - 1]
    for rows in np.array_split(np.arange(len(y)), RUNS):
        present = rows[np.isfinite(y[rows])]
        kept += [present[y[present].argmin()], present[y[present].argmax()]] if len(present) else [rows[0]]
    return np.array(kept)


def _subset(series: Series, rows: np.ndarray) -> Series:
    x = series.x[rows] if isinstance(series.x, np.ndarray) else [series.x[i] for i in rows]
    return replace(series, x=x, y=series.y[rows], limits=None, x_cell=None, y_cell=None)
