"""Python's sequences, numpy arrays and pandas objects become grids and frames."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..errors import RegfuncsError, counted
from .columns import Column, Frame
from .dates import serials
from .parsing import assemble, range_place
from .survey import Survey, survey
from .text import Conventions
from .values import Grid

_ROW_TYPES = (list, tuple, np.ndarray)
_LARGE = 100_000
_BLANK = ((None,),)  # Stands in for an empty argument, so that every range has a column.


def from_sequence(rows: Sequence[Any], name: str) -> Grid:
    """Rows of cells, or a flat sequence of cells as one column."""
    nested = {issubclass(kind, _ROW_TYPES) for kind in set(map(type, rows))}
    if nested == {True, False}:
        raise RegfuncsError(f"{name} mixes rows with single values. Give a list of rows.", "#REF!")
    if nested != {True}:
        return Grid(list(zip(rows)) or _BLANK)
    if len(widths := set(map(len, rows))) > 1:
        raise RegfuncsError(
            f"{name} has rows of {min(widths):,} and of {counted(max(widths), 'cell')}. "
            "Make every row the same length.",
            "#REF!",
        )
    if widths == {0}:
        return Grid(_BLANK)
    return Grid([list(row) for row in rows] if isinstance(rows[0], np.ndarray) else rows)


def from_array(array: np.ndarray, name: str) -> Grid | Frame:
    """An array of numbers or dates is a frame that shares its memory. Any other is read as cells."""
    if array.ndim > 2:
        raise RegfuncsError(f"{name} has {array.ndim} dimensions. Give rows and columns only.", "#REF!")
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.dtype.kind in "mM":
        array = serials(array)
    if array.dtype.kind not in "fiub" or array.size <= 1:
        return Grid(array.tolist() if array.size else _BLANK)
    numbers = np.asarray(
        np.ma.filled(array.astype(float, copy=False), np.nan) if hasattr(array, "mask") else array, float
    )
    return _frame(numbers, {}, [None] * numbers.shape[1], name, {})


def assumed_finite(value: Any) -> Any:
    """A float array as a frame, without the pass that looks for gaps. Anything else is left as it is."""
    if type(value) is not np.ndarray or value.dtype != float or value.ndim > 2 or value.size < _LARGE:
        return value
    numbers = value.reshape(len(value), -1)
    return Frame(tuple(Column("", column) for column in numbers.T), matrix=numbers, complete=True)


def from_pandas(data: Any, name: str) -> Grid | Frame:
    """A Series or DataFrame. Its index is not data, and a categorical column holds words."""
    table = data.to_frame(name=data.name) if data.ndim == 1 else data
    if not len(table.columns):
        return Grid(_BLANK)
    # Columns that pandas itself numbered have no labels.
    numbered = data.name is None if data.ndim == 1 else type(table.columns).__name__ == "RangeIndex"
    header = [
        None if numbered else " ".join(map(str, label)) if isinstance(label, tuple) else label
        for label in table.columns
    ]
    dtypes = list(table.dtypes)
    if all(isinstance(dtype, np.dtype) and dtype.kind in "fiub" for dtype in dtypes):
        return replace(_frame(table.to_numpy(float), {}, header, name, {}), index=table.index)
    words = {j: True for j, dtype in enumerate(dtypes) if dtype.name == "category"}
    numbers = np.zeros(table.shape, order="F")
    surveys = {}
    for j, dtype in enumerate(dtypes):
        series = table.iloc[:, j]
        if dtype.kind in "fiub" and j not in words:
            numbers[:, j] = series.to_numpy(float, na_value=np.nan)
        elif dtype.kind in "mM" and isinstance(dtype, np.dtype):
            numbers[:, j] = serials(series.to_numpy())
        else:
            if dtype.name.startswith("period"):
                series = series.dt.to_timestamp()
            cells = series.astype(object).where(series.notna(), "").tolist()
            surveys[j] = survey(cells, Conventions(), as_text=j in words)
    return replace(_frame(numbers, surveys, header, name, words), index=table.index)


def require_one_order(ranges: Mapping[str, Any]) -> None:
    """Rows are paired by position, which is wrong for pandas objects whose indexes pair them otherwise."""
    indexed = [
        (name, one.index) for name, one in ranges.items() if isinstance(one, Frame) and one.index is not None
    ]
    for (name, index), (other, other_index) in pairwise(indexed):
        if len(index) != len(other_index) or index.equals(other_index):
            continue
        shared = index.isin(other_index)
        if shared.all():
            raise RegfuncsError(
                f"{name} and {other} have the same index in different orders. Sort both the same way.",
                "#REF!",
            )
        # An index that was reset, or that has nothing in common with the other, does not name the rows.
        if shared.any() and not any(np.array_equal(one, np.arange(len(one))) for one in (index, other_index)):
            raise RegfuncsError(
                f"The indexes of {name} and {other} name different rows. Keep the same rows of both, "
                "or pair them by position with reset_index(drop=True).",
                "#REF!",
            )


def _frame(
    numbers: np.ndarray, surveys: dict[int, Survey], header: list[Any], name: str, words: dict[int, bool]
) -> Frame:
    complete = not surveys and _all_finite(numbers)
    if infinite := [] if complete else np.flatnonzero(np.isinf(numbers).any(axis=0)).tolist():
        surveys |= {j: survey(numbers[:, j].tolist(), Conventions()) for j in infinite}
        numbers = numbers.copy()  # The caller's array is never written to.
    frame = assemble(numbers, surveys, header, range_place(name, 1), Conventions(), words)
    return replace(frame, labelled=any(label is not None for label in header), complete=complete)


def _all_finite(numbers: np.ndarray) -> bool:
    """Shown by one quick pass with no temporary array. False too for finite numbers whose squares overflow."""
    with np.errstate(all="ignore"):
        if numbers.flags.forc:
            return bool(np.isfinite(np.dot(flat := numbers.ravel("K"), flat)))
        return bool(np.isfinite(np.einsum("ij->", numbers)))
