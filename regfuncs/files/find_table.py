"""Where the tables lie on a sheet, among titles, notes and unrelated cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..cells.labels import is_word
from ..cells.missing import MARKERS
from ..cells.values import CellError, is_blank
from .addresses import address
from .sheets import Sheet

_LOOKAHEAD = 20
_ATTEMPTS = 500
_REMARK = re.compile(
    r"\s*(?:[*†©]|#\s|//|(?:sources?|notes?|quellen?|fuentes?)\b|[^\W\d][^:]*:(?:\s|$))", re.IGNORECASE
)

_SOURCE = re.compile(r"\s*(?:data )?(?:sources?|notes?|quellen?|fuentes?) ?:", re.IGNORECASE)
_FIGURE = re.compile(r"^[^(\[]*\b\d")
_UNIT = re.compile(r"[(\[].*[)\]]|in .*|.*/.*|.{0,3}")

_BLANK, _NUMBER, _WORD, _OTHER = range(4)


@dataclass(frozen=True)
class Region:
    """The rows and columns of a table. The first row is its header, if it has one."""

    rows: np.ndarray
    columns: list[int]

    @property
    def address(self) -> str:
        return f"{address(self.rows[0], self.columns[0])}:{address(self.rows[-1], self.columns[-1])}"


def find_tables(sheet: Sheet) -> Iterator[Region]:
    """The sheet's tables in reading order. Blocks that share a header row and their rows are one table."""
    free = sheet.filled.copy()
    start, passed = 0, None
    for _ in range(_ATTEMPTS):
        top = _next_filled(free, start)
        if top is None:
            return
        start = top
        if _clear_spaces(sheet, free, top):
            continue
        seed, *beside = _column_groups(free, top)
        below = _rows_below(free, top, seed, _LOOKAHEAD)
        kinds = _kinds(sheet, [top, *below], seed)
        numeric = _numeric_columns(kinds)
        if not below or not _starts_table(sheet, [top, *below], seed, kinds, numeric):
            passed = (top, seed) if (kinds[0] == _WORD).all() else None
            free[top, seed] = False
            continue
        rows = _table_rows(sheet, free, top, seed, numeric)
        columns = seed + [j for group in beside if _shares_rows(sheet, free, rows, group) for j in group]
        # A row may be blank in the first block only.
        rows = top + np.flatnonzero(free[top : rows[-1] + 1, columns].any(axis=1))
        readings = [Region(rows, columns)]
        if passed == (top - 1, seed):  # Either of two full rows of text may hold the names.
            has_units = all(_UNIT.fullmatch(str(cell or "").strip()) for cell in _cells(sheet, top, seed))
            readings.insert(0 if has_units else 1, Region(np.concatenate([[top - 1], rows]), columns))
        yield from readings
        free[top : rows[-1] + 1, columns] = False


def holds_numbers(sheet: Sheet, rows: np.ndarray, columns: Sequence[int]) -> bool:
    """Whether there is a number in the first few of these rows."""
    return _NUMBER in _kinds(sheet, rows[:_LOOKAHEAD].tolist(), columns)


def is_units_row(sheet: Sheet, region: Region) -> bool:
    """Whether the row under the header has words, and no number, over the numeric columns."""
    if len(region.rows) < 4 or len(region.columns) < 2:
        return False
    rows = region.rows[1:_LOOKAHEAD].tolist()
    kinds = _kinds(sheet, rows, region.columns)
    numeric = _numeric_columns(kinds)
    words_only = _WORD in kinds[0, numeric] and _NUMBER not in kinds[0]
    return words_only and not _is_mistyped(sheet, rows[0], region.columns, numeric)


def _numeric_columns(kinds: np.ndarray) -> np.ndarray:
    """Which columns hold numbers below the first row."""
    return (kinds[1:] == _NUMBER).sum(axis=0) > (kinds[1:] == _WORD).sum(axis=0) / 2


def _is_mistyped(sheet: Sheet, row: int, columns: Sequence[int], numeric: np.ndarray) -> bool:
    """Whether a row's text in a numeric column is meant as a number, as `12O0` and `about 7` are."""
    has_figure = any(_FIGURE.search(str(cell)) for cell in _cells(sheet, row, np.array(columns)[numeric]))
    return has_figure and not _is_remark(sheet, row, columns)


def _next_filled(free: np.ndarray, start: int) -> int | None:
    rest = free[start:].ravel()
    return start + int(rest.argmax()) // free.shape[1] if rest.size and rest[rest.argmax()] else None


def _clear_spaces(sheet: Sheet, free: np.ndarray, row: int) -> bool:
    """Count a row's cells of mere spaces as blank. Whether that leaves it empty."""
    filled = np.flatnonzero(free[row])
    free[row, filled] = [not is_blank(cell) for cell in _cells(sheet, row, filled)]
    return not free[row].any()


def _rows_below(free: np.ndarray, top: int, columns: Sequence[int] | slice, count: int) -> list[int]:
    window = free[top + 1 : top + 1 + 10 * count, columns]
    return (top + 1 + np.flatnonzero(window.any(axis=1))[:count]).tolist()


def _column_groups(free: np.ndarray, top: int) -> list[list[int]]:
    """Runs of columns that are filled in row `top` or in most rows below, if they have a cell in `top`."""
    below = _rows_below(free, top, slice(None), _LOOKAHEAD)
    # Names of groups of rows may stand under an empty corner, on the first row of each group only.
    row_names = np.append(free[top, 1:], False) & free[below[:1]].any(axis=0)
    used = np.flatnonzero(free[top] | row_names | (2 * free[below].sum(axis=0) > len(below)))
    groups = np.split(used, np.flatnonzero(np.diff(used) > 1) + 1)
    return [group.tolist() for group in groups if free[top, group].any()]


def _kind(cell: Any) -> int:
    if isinstance(cell, str):
        return _text_kind(cell)
    return _BLANK if cell is None else _OTHER if isinstance(cell, CellError) else _NUMBER


@lru_cache(maxsize=4096)
def _text_kind(text: str) -> int:
    if is_blank(text):
        return _BLANK
    if text.strip().casefold() in MARKERS or text.startswith("#") and text.rstrip()[-1] in "!?A":
        return _OTHER
    return _WORD if is_word(text) else _NUMBER


def _kinds(sheet: Sheet, rows: Sequence[int], columns: Sequence[int]) -> np.ndarray:
    return np.array([list(map(_kind, _cells(sheet, i, columns))) for i in rows])


def _cells(sheet: Sheet, row: int, columns: Iterable[int]) -> list[Any]:
    cells = sheet.rows[row]  # Fetched once, as a long text file splits the line each time.
    return [cells[j] for j in columns]


def _is_header(kinds: np.ndarray, numeric: np.ndarray) -> bool:
    """Whether a row has words, and no number, over most of the numeric columns."""
    over = kinds[numeric]
    return 2 * (over == _WORD).sum() > len(over) and _NUMBER not in over and _is_full(kinds)


def _is_full(kinds: np.ndarray) -> bool:
    return bool(2 * (kinds != _BLANK).sum() > len(kinds))


def _is_remark(sheet: Sheet, row: int, columns: Sequence[int]) -> bool:
    first = next((cell for cell in _cells(sheet, row, columns) if not is_blank(cell)), None)
    return isinstance(first, str) and bool(_REMARK.match(first))


def _starts_table(
    sheet: Sheet, rows: Sequence[int], columns: Sequence[int], kinds: np.ndarray, numeric: np.ndarray
) -> bool:
    """Whether the first of `rows` is a header or data, rather than a title or remark above a table."""
    top, second = kinds[:2]
    mistyped = _is_mistyped(sheet, rows[1], columns, numeric)
    if _is_header(second, numeric) and not (mistyped and _is_header(top, numeric)):
        return False
    if not _is_full(top):
        # The corner above a column of row names is often empty.
        return len(top) == 2 and top[0] == _BLANK and _NUMBER in second
    header_ahead = any(_is_header(row, numeric) for row in kinds[1:])
    if _is_header(top, numeric):
        # A title with a comma in it is followed by more lines of text, where a header has data.
        return bool((second[numeric] != _WORD).all() and _is_full(second)) or not header_ahead or mistyped
    return not (header_ahead and (numeric.sum() > 1 or _is_remark(sheet, rows[0], columns)))


def _table_rows(
    sheet: Sheet, free: np.ndarray, top: int, columns: list[int], numeric: np.ndarray
) -> np.ndarray:
    """The rows that are not blank, down to the last of data before any other table's header."""
    rows = top + np.flatnonzero(free[top:, columns].any(axis=1))
    after_gap = (np.flatnonzero(np.diff(rows) > 1) + 1).tolist()
    header = _cells(sheet, top, columns)
    end = len(rows)
    for k in after_gap:
        if k > 1 and _starts_other_table(sheet, rows[k : k + 4].tolist(), columns, numeric, header):
            end = k
            break
    starts = [0, *(k for k in after_gap if 1 < k < end)]
    while len(starts) > 1 and not any(_is_data(sheet, i, columns, numeric) for i in rows[starts[-1] : end]):
        end = starts.pop()
    while end > 2 and _is_footnote(sheet, int(rows[end - 1]), columns, numeric):
        end -= 1
    return rows[:end]


def _starts_other_table(
    sheet: Sheet, rows: list[int], columns: list[int], numeric: np.ndarray, header: list[Any]
) -> bool:
    """Whether a new header comes, perhaps under a title, before any more data."""
    for i in rows:
        kinds = _kinds(sheet, [i], columns)[0]
        if _NUMBER in kinds[numeric]:
            return False
        if _is_header(kinds, numeric) and len(columns) > 1:
            return _cells(sheet, i, columns) != header
    return False


def _is_data(sheet: Sheet, row: int, columns: list[int], numeric: np.ndarray) -> bool:
    kinds = _kinds(sheet, [row], columns)[0]
    numbers, words = (kinds[numeric] == _NUMBER).sum(), (kinds[numeric] == _WORD).sum()
    return (_is_full(kinds) or numbers > 1) and numbers >= words and not _is_remark(sheet, row, columns)


def _is_footnote(sheet: Sheet, row: int, columns: list[int], numeric: np.ndarray) -> bool:
    """Whether a row straight under the data is a remark, or nothing but text."""
    above, kinds = _kinds(sheet, [row - 1, row], columns)
    first = str(sheet.rows[row][columns[0]])
    if not kinds.any() or _SOURCE.match(first):
        return True
    if _NUMBER in kinds or _OTHER in kinds:
        # "Rocky: The Return, 7.1" has its numbers where the row above has.
        return _is_remark(sheet, row, columns) and ((above != kinds).any() or first.endswith(":"))
    is_alone = len(columns) > 1 and not kinds[1:].any() and numeric[0] and not first[:1].isdigit()
    return kinds[0] == _WORD and (is_alone or len(first.split()) > 2 or _is_remark(sheet, row, columns))


def _shares_rows(sheet: Sheet, free: np.ndarray, rows: np.ndarray, group: list[int]) -> bool:
    """Whether a block beyond an empty column is more of the same table."""
    top, last = rows[0], rows[-1]
    filled = free[top : last + 2, group].sum(axis=1) > 0
    runs_on = len(filled) > last - top + 1 and filled[-1]
    first, second = _kinds(sheet, rows[:2].tolist(), group)
    headed = (first == _WORD).all() or (first == second).all() and _NUMBER in first
    return bool(headed and not runs_on and filled[rows - top].mean() >= 0.8)
