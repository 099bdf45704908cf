"""A totals row is no observation."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from ..errors import counted, quote
from .columns import Column, Frame
from .names import name_key

_TOTAL = r"(?:(?:grand|sub|overall)[ -]?)?(?:totals?|sum)|summe|gesamt(?:summe|ergebnis)?|totale|totaal|suma"
_TOTAL_LABEL = re.compile(rf"(?:{_TOTAL}|total général|total general) ?:?")
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b")

Statistic: TypeAlias = Callable[[np.ndarray], float]
_STATISTICS: dict[str, Statistic] = {
    "average|avg|mean": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count|n": len,
    "sd|std|stdev|stddev|std dev|st dev|standard deviation": lambda values: values.std(ddof=1),
    "var|variance": lambda values: values.var(ddof=1),
}
_STATISTIC_OF = {label: compute for labels, compute in _STATISTICS.items() for label in labels.split("|")}

# Fewer rows, or fewer non-zero terms over all the columns, add up by chance too often: 1, 2, 3.
_FEWEST_ROWS = 3
_FEWEST_TERMS = 4
_SMALL_COUNT = 20  # In a lone column of such numbers, a sum is often followed by the mean by chance.
_LONGEST_FOOTER = len(_STATISTICS) + 2


def without_totals(frames: Sequence[Frame]) -> list[Frame]:
    """Frames that share their rows, less the rows that sum up others. The first frame says so.

    Such rows at the end are cut off. Subtotals further up become missing, so that rows keep their places.
    """
    columns = [column for frame in frames for column in frame.columns]
    end = frames[0].height
    notes = []
    while end > 1:
        kept, note = _last_summary(columns, end, frames[0].row_number)
        notes += [note] if note else []
        if kept == end:
            break
        end = kept
        while end and all(_is_empty(column, end - 1) for column in columns):
            end -= 1
    result = [frame.head(end) for frame in frames] if notes else list(frames)
    if rows := _subtotal_rows([column for frame in result for column in frame.columns]):
        result = [frame.without(rows) for frame in result]
        notes.append(
            f"Left out as totals of other rows: {counted(len(rows), 'row')}, "
            f"starting with row {frames[0].row_number(rows[0])}."
        )
    if notes:
        result[0] = replace(result[0], notes=(*result[0].notes, *notes))
    return result


def _last_summary(columns: Sequence[Column], end: int, number: Callable[[int], int]) -> tuple[int, str]:
    """How many of the first `end` rows to keep, judging by the last of them, and what to tell the user."""
    last = f"Row {number(end - 1)}"
    if label := _summary_label(columns, end - 1):
        return end - 1, f"{last} was left out as a totals row: it is labelled {quote(label)}."
    numeric = [column.values[:end] for column in columns if column.levels is None]
    if end <= _FEWEST_ROWS or not numeric:
        return end, ""
    terms = _terms_summed(numeric, end - 1)
    if terms >= _FEWEST_TERMS:
        return end - 1, (
            f"{last} was left out as a totals row: it is the sum of the rows above. "
            "If it is an observation, move it up."
        )
    if terms:
        return end, f"{last} is the sum of the rows above, but was kept. If it is a total, omit it."
    for row in _sums_and_means(numeric[0]):
        if _is_footer(numeric, row):
            return row, (
                f"Rows {number(row)} to {number(end - 1)} were left out as totals rows: they hold the sum, "
                "average or other statistics of the rows above."
            )
        if _terms_summed(numeric[:1], row) > _FEWEST_TERMS or _is_telling_mean(numeric[0], row):
            return end, (
                f"Row {number(row)} holds a sum or average of the rows above, but was kept. "
                "If it is not an observation, omit it."
            )
    return end, ""


def _sums_and_means(values: np.ndarray) -> list[int]:
    """Those of the last few rows that may be the sum or the mean of the rows above. One quick pass."""
    with np.errstate(all="ignore"):
        total, count = float(values.sum()), len(values)
        if math.isnan(total):
            total, count = float(np.nansum(values)), int(np.count_nonzero(~np.isnan(values)))
    rows = []
    for row in range(len(values) - 1, max(len(values) - _LONGEST_FOOTER, _FEWEST_TERMS) - 1, -1):
        value = values.item(row)
        if not math.isnan(value):
            total, count = total - value, count - 1
            is_sum, is_mean = math.isclose(value, total, rel_tol=1e-3), math.isclose(value * count, total)
            if (is_sum or is_mean) and value != values[0]:
                rows.append(row)
    return rows[::-1]


def _is_footer(numeric: Sequence[np.ndarray], start: int) -> bool:
    """Whether every row from `start` is a statistic of those above it, and enough are to rule out chance."""
    first = numeric[0][start:]
    if len(numeric) == 1 and not (first % 1 > 0).any() and not (abs(first) > _SMALL_COUNT).any():
        return False
    known: list[Statistic] = [np.sum, *_STATISTICS.values()]
    found = set()
    for row in range(start, len(numeric[0])):
        if all(math.isnan(values[row]) for values in numeric):
            continue
        matching = (one for one in known if _is_statistic(one, numeric, row, start))
        if (compute := next(matching, None)) is None:
            return False
        found.add(compute)
    return len(found & {np.sum, np.mean, _STATISTIC_OF["sd"]}) > 1


def _is_telling_mean(values: np.ndarray, row: int) -> bool:
    """Whether a row is the mean of those above to more digits than a chance observation would be."""
    above = values[:row][~np.isnan(values[:row])]
    if len(above) < _FEWEST_ROWS:
        return False
    with np.errstate(all="ignore"):
        step, noise = values[row] - above[0], 1e-13 * abs(above).max()
        return bool(abs(values[row] - above.mean()) <= noise < abs(step - float(f"{step:.4g}")))


def _summary_label(columns: Sequence[Column], row: int) -> str | None:
    """A plain "Total" is enough. "Total Recall" and "Average" may be data, so the numbers must agree."""
    for column in columns:
        if (column.levels is None and column.faults is None) or not (label := _lone_text(column, row)):
            continue
        key = name_key(label)
        if _TOTAL_LABEL.fullmatch(key):
            return label
        numeric = [one.values for one in columns if one.levels is None]
        if _MENTIONS_TOTAL.search(key) and any(_terms_summed([values], row) for values in numeric):
            return label
        compute = _STATISTIC_OF.get(key.replace(".", "").rstrip(": ="))
        # Other statistics may stand between this one and the data.
        ends = range(row, max(row - _LONGEST_FOOTER, 0), -1)
        if compute and any(_is_statistic(compute, numeric, row, end) for end in ends):
            return label
    return None


def _is_statistic(compute: Statistic, numeric: Sequence[np.ndarray], row: int, end: int) -> bool:
    """Whether a row holds a statistic of the first `end` rows, perhaps rounded, wherever it has a number."""

    def agrees(values: np.ndarray) -> bool:
        data, shown = values[:end][~np.isnan(values[:end])], values.item(row)
        if len(data) < _FEWEST_ROWS:
            return False
        exact = float(compute(data))
        return math.isclose(shown, exact, rel_tol=2e-3) or shown in [round(exact, k) for k in (1, 2, 3)]

    filled = [values for values in numeric if not math.isnan(values[row])]
    with np.errstate(all="ignore"):
        return bool(filled) and all(map(agrees, filled))


def _lone_text(column: Column, row: int) -> str | None:
    """The text in a row, unless it is a category that an earlier row has too."""
    if column.levels is None:
        cell = column.faults and column.faults.cell(row)
        return cell if isinstance(cell, str) else None
    code = column.values[row]
    return None if math.isnan(code) or code in column.values[:row] else column.levels[int(code)]


def _is_empty(column: Column, row: int) -> bool:
    return math.isnan(column.values[row]) and (column.faults is None or row not in column.faults.rows)


def _terms_summed(numeric: Sequence[np.ndarray], row: int) -> int:
    """How many terms bear out that a row is the sum of those above; 0 if any numeric column is not."""
    terms = 0
    with np.errstate(all="ignore"):
        for values in numeric:
            total, above = values.item(row), values[:row]
            if math.isnan(total):
                continue
            if abs(total - above.sum()) > 0.1 * abs(total) + 1e-9 * abs(above[0]):  # The quick way out.
                return 0
            above = above[~np.isnan(above) & (above != 0)]
            if not _is_sum(total, above):
                return 0
            terms += _telling_terms(total, above)
    return terms


def _is_sum(total: float, terms: np.ndarray) -> bool:
    # A text file holds figures as they were shown, and rounded figures need not add up exactly.
    stands_out = len(terms) >= 5 and abs(total) > 2 * abs(terms).max()
    return bool(abs(total - terms.sum()) <= (1e-3 if stands_out else 1e-12) * abs(terms).sum() < math.inf)


def _telling_terms(total: float, terms: np.ndarray) -> int:
    if len(terms) < 2 or not total:
        return 0
    if len(terms) > 3 and abs(terms[-1] - terms[:-1].sum()) <= 1e-3 * abs(terms[-1]):
        return 1  # In a series that doubles, each term is about the sum of those before it.
    # Short numbers of both signs often add up to one of their own size.
    is_short = math.isclose(total, float(f"{total:.3g}"))
    if is_short and abs(total) <= abs(terms).max():
        return 1
    # A sum that matches to three digits or more counts for another term.
    return len(terms) + (not math.isclose(total, float(f"{total:.2g}")))


def _subtotal_rows(columns: Sequence[Column]) -> list[int]:
    """Rows labelled like "North Total" that sum the rows since the last such row, or all the other rows."""
    labelled: set[int] = set()
    for column in columns:
        if column.levels and "total" in "".join(column.levels).lower():
            counts = np.bincount(column.values[~np.isnan(column.values)].astype(np.intp))
            keys = enumerate(map(name_key, column.levels))
            codes = [k for k, key in keys if _MENTIONS_TOTAL.search(key) and (counts[k] == 1 or "sub" in key)]
            labelled.update(np.flatnonzero(np.isin(column.values, codes)).tolist())
    if not labelled:
        return []
    rows = sorted(labelled)
    found = np.zeros(len(rows), bool)
    with np.errstate(all="ignore"):
        for values in (column.values for column in columns if column.levels is None):
            others = np.nan_to_num(values)
            others[rows] = 0
            running = others.cumsum()
            for sums in (np.diff(running[rows], prepend=0), running[-1]):
                found |= np.isclose(values[rows], sums, rtol=1e-9, atol=0) & (sums != 0)
    return np.array(rows)[found].tolist()
