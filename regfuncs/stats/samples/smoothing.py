"""Moving averages and exponential smoothing. NaN marks a gap, and every result is as long as its series."""

import numpy as np

from ..double_double import power_of_two_above, two_sum


def moving_average(series: np.ndarray, interval: int) -> np.ndarray:
    """The mean of each value and the `interval` - 1 before it, or NaN if one of them is missing.

    Cut into blocks of that length, a window is the end of one block and the start of the next (van Herk
    1992). So the time does not depend on the interval, and unlike with differences of one cumulative sum,
    neither a huge value nor a gap affects a window that does not hold it.
    """
    n = len(series)
    blocks = np.zeros((n // interval + 1, interval))
    blocks.ravel()[:n] = series
    ends, ends_rest = (sums[:, ::-1].ravel() for sums in _running_sums(blocks[:, ::-1]))
    starts, starts_rest = _running_sums(blocks)
    starts[:, -1] = starts_rest[:, -1] = 0  # A window that is one whole block is counted as an end.
    first, last = slice(0, max(n - interval + 1, 0)), slice(interval - 1, n)
    averages = np.full(n, np.nan)
    sums = (ends[first] + starts.ravel()[last]) + (ends_rest[first] + starts_rest.ravel()[last])
    averages[last] = sums / interval
    return averages


def moving_average_errors(series: np.ndarray, averages: np.ndarray, interval: int) -> np.ndarray:
    """The root mean square distance of the last `interval` values from their moving averages."""
    distances = series - averages
    unit = power_of_two_above(np.fmax.reduce(np.abs(distances), initial=0.0))
    return np.sqrt(moving_average((distances / unit) ** 2, interval)) * unit


def exponential_forecasts(series: np.ndarray, damping: float) -> np.ndarray:
    """The forecast of each value from those before it. Over a gap, the forecast stays as it was."""
    present = ~np.isnan(series)
    first, *later = series[present].tolist()
    weight, level = 1 - damping, first
    levels = [np.nan, first, *[level := weight * value + damping * level for value in later]]
    return np.array(levels)[present.cumsum() - present]


def forecast_errors(series: np.ndarray, forecasts: np.ndarray) -> np.ndarray:
    """The root mean square error of the three forecasts before each one, as the ToolPak defines it."""
    return np.append(np.nan, moving_average_errors(series, forecasts, 3)[:-1])


def _running_sums(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cumulative sums along each row, and what rounding took from them."""
    sums = rows.cumsum(axis=1)
    lost = np.zeros(rows.shape)
    lost[:, 1:] = two_sum(sums[:, :-1], rows[:, 1:])[1]
    return sums, lost.cumsum(axis=1)
