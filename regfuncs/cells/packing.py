"""Rows of cells become one array of numbers, at the cost of about one pass."""

import math
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from itertools import starmap
from operator import iconcat, itemgetter
from typing import Any

import numpy as np

from .values import NA, Rows

NUMBER_TYPES = frozenset({float, int, bool, np.float64})
_CHUNK = 1024


def only_numbers(rows: Rows, width: int) -> np.ndarray | None:
    """The rows x columns array of rows whose every cell is a finite number, and not TRUE or FALSE."""
    try:
        packed = bytearray().join(_packed(chunk, width) for chunk in _chunks(rows))
    except (struct.error, OverflowError):
        return None
    numbers = np.frombuffer(packed).reshape(len(rows), width)
    return numbers if np.isfinite(numbers).all() and not _with_logicals(rows, numbers) else None


def split_numbers(rows: Rows, width: int) -> tuple[np.ndarray, set[int]]:
    """The numbers as an array with NaN for blanks, and the columns that need a closer look.

    Those columns hold nothing of use in the array. `struct` is the quickest converter that refuses text,
    so the cells' types need no pass of their own.
    """
    others = {
        j
        for j, cell in enumerate(rows[0] if rows else ())
        if type(cell) not in NUMBER_TYPES
        or (type(cell) is int and abs(cell) >= 2**53)  # Too long for a float.
    }
    pack = _packer(width, others)
    numbers, blanks = np.empty((len(rows), width)), [0] * width

    def with_gaps_filled(row: Sequence[Any]) -> list[Any]:
        filled = list(row)
        for j in [j for j, cell in enumerate(row) if type(cell) is not float and j not in others]:
            if row[j] is None or (type(row[j]) is str and not row[j]) or row[j] is NA:
                filled[j] = math.nan
                blanks[j] += 1
                if blanks[j] > len(rows) / 16 + 16:  # Cheaper by now to take the column as a whole.
                    others.add(j)
            elif type(row[j]) not in NUMBER_TYPES or abs(row[j]) > 1e308:
                others.add(j)
        return filled

    def mended(row: Sequence[Any]) -> bytes:
        nonlocal pack
        try:
            return pack(*row)
        except (struct.error, OverflowError):
            before, filled = len(others), with_gaps_filled(row)
            pack = _packer(width, others) if len(others) > before else pack
            return pack(*filled)

    for chunk, place in zip(_chunks(rows), _chunks(numbers), strict=True):
        try:
            packed = b"".join(starmap(pack, chunk)) if others else _packed(chunk, width)
        except (struct.error, OverflowError):
            packed = b"".join(map(mended, chunk))
        place.ravel()[:] = np.frombuffer(packed)
    if np.count_nonzero(np.isinf(numbers)):
        others.update(np.flatnonzero(np.isinf(numbers).any(axis=0)).tolist())
    return numbers, others | _with_logicals(rows, numbers, others, among_others=True)


def _with_logicals(
    rows: Rows, numbers: np.ndarray, skipped: Collection[int] = (), *, among_others: bool = False
) -> set[int]:
    """The columns that hold TRUE or FALSE. These were packed as 1 and 0, so only such cells need a look."""
    suspects, found = (numbers == 0) | (numbers == 1), set()
    for j in np.flatnonzero(suspects.any(axis=0)).tolist() if suspects.any() else ():
        if j not in skipped and not (among_others and suspects[:, j].all()):
            cells = map(itemgetter(j), map(rows.__getitem__, np.flatnonzero(suspects[:, j]).tolist()))
            found |= {j} if {bool, np.bool_} & set(map(type, cells)) else set()
    return found


def _chunks(rows: Any) -> Iterator[Any]:
    return (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))


def _packed(rows: Rows, width: int) -> bytes:
    if width > 8:
        return b"".join(starmap(struct.Struct(f"{width}d").pack, rows))
    cells: list[Any] = reduce(iconcat, rows, [])  # For short rows, a call for each would cost the most.
    return struct.pack(f"{len(rows) * width}d", *cells)


def _packer(width: int, skipped: set[int]) -> Callable[..., bytes]:
    # "?" takes any object, and "7x" pads it to the size of a float.
    layout = "".join("?7x" if j in skipped else "d" for j in range(width)) if skipped else f"{width}d"
    return struct.Struct(layout).pack
