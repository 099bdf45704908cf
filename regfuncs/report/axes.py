"""Axes that fit their data, with round ticks."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ..cells.dates import moment_of, serials

MOST_DATE_STEPS, MOST_YEAR_STEPS = 6, 7
_DAYS = range(61, 2_900_000)  # The serials that Excel shows as the right dates.
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years * 10**power for power in range(4) for years in (1, 2, 5)))


def fitted_axis(arrays: Iterable[np.ndarray], *, from_zero: bool = False) -> dict[str, Any]:
    """XlsxWriter's options for an axis that spans the values. Left to itself, Excel reaches down to zero."""
    values = np.concatenate([[0.0] if from_zero else [], *arrays])
    values = values[np.isfinite(values)]
    if not len(values):
        return {}
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    if size > 1e300 or 0 < size < 1e-290:
        return {}
    if high - low <= 1e-12 * size:
        low, high = low - (size / 10 or 1) * (not from_zero), high + (size / 10 or 1)
    # Long labels need more room, so they get fewer ticks.
    rough = (high - low) / (7 if 1e-3 < size < 1e5 and high - low > size / 1e3 else 4)
    if size < 1e9 and not np.any(values % 1):  # Counts and category numbers have no ticks between them.
        if rough < 0.75 and not from_zero:
            low, high = low - 1, high + 1
        rough = max(rough, 1)
    power = math.floor(math.log10(rough))
    multiple = next(m for m in (1, 2, 5, 10) if m * 10.0**power >= rough * (1 - 1e-9))
    if multiple == 10:
        multiple, power = 1, power + 1
    step = float(f"{multiple}e{power}")
    first, last = math.floor(low / step), math.ceil(high / step)
    return {
        "min": float(f"{first * multiple}e{power}"),
        "max": float(f"{last * multiple}e{power}"),
        "major_unit": step,
        "num_format": _tick_format(max(abs(first), abs(last)) * step, power),
    }


def log_axis(arrays: Sequence[np.ndarray]) -> dict[str, Any]:
    """The same for positive values, with a tick at each power of ten."""
    powers = np.log10(np.concatenate(arrays))
    first, last = math.floor(np.nanmin(powers) + 1e-9), math.ceil(np.nanmax(powers) - 1e-9)
    low, high = float(f"1e{first}"), float(f"1e{min(last, 308)}")
    code = "General" if first >= -4 and last <= 6 else "0E+00"
    # The other axis would otherwise stand at 1, among the points.
    return {"log_base": 10, "min": low, "max": high, "crossing": "min", "num_format": code}


def date_axis(arrays: Sequence[np.ndarray]) -> dict[str, Any]:
    """The same for day serials, with ticks at the start of hours, days, months or years."""
    values = np.concatenate(arrays)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if not _DAYS.start <= low < high < _DAYS.stop:
        return fitted_axis(arrays)
    if high - low <= 14 * MOST_DATE_STEPS:
        hours = (1, 2, 3, 6, 12) if np.any(values % 1) else ()
        steps = [*(count / 24 for count in hours), 1, 2, 7, 14, 28]
        step = next(step for step in steps if high - low <= (MOST_DATE_STEPS - 2) * step)
        start = math.floor(low / min(step, 1)) * min(step, 1)
        code = "d mmm hh:mm" if step < 1 else "d mmm yyyy"
    else:
        first, last = (np.datetime64(moment_of(int(day)), "M").astype(int) for day in (low, high))
        most = {count: MOST_DATE_STEPS if count < 12 else MOST_YEAR_STEPS for count in _MONTH_STEPS}
        months = next(count for count in _MONTH_STEPS if last - first < most[count] * count)
        year_zero = -1970 * 12  # numpy counts months from 1970.
        ticks = np.arange(first - (first - year_zero) % months, last + months + 1, months)
        days = np.maximum(serials(ticks.astype("M8[M]")), 1)
        # A scatter chart's ticks are evenly spaced. This step lets none fall short of its month.
        start, step = float(days[0]), float(np.max((days[1:] - days[0]) / np.arange(1, len(days)))) + 1e-6
        code = "mmm yyyy" if months < 12 else "yyyy"
    end = start + math.ceil((high - start) / step) * step
    return {"min": start, "max": end, "major_unit": step, "num_format": code}


def _tick_format(size: float, power: int) -> str:
    if size >= 1e10 or size < 1e-4:
        places = math.floor(math.log10(size)) - power
        return f"0.{'0' * places}".rstrip(".") + "E+00"
    # Years take no thousands separator.
    return f"{'#,##0' if size >= 1e4 else '0'}.{'0' * -power}".rstrip(".")
