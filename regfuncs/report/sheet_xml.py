"""The cells of a sheet as SpreadsheetML (ECMA-376 part 1, 18.3.1.80).

XlsxWriter writes all the rest of the workbook. Cells are written here, a column at a time, because that is
several times faster, keeps all 17 digits, and can hold an error value without a formula. Nothing here can
write a formula or a link, so users' text stays text.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from xml.sax.saxutils import escape

from xlsxwriter.utility import xl_col_to_name

from ..cells.values import Cell, CellError
from .strips import Strip
from .styles import Style

CHUNK_CELLS = 100_000
LONGEST_TEXT = 32_767
# The file format knows only these errors. Newer ones, such as #SPILL!, are stored as #VALUE!.
ERRORS = frozenset({"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"})
# What XML cannot hold is spelled _xHHHH_, and so an underscore that begins such a spelling must be too.
_UNSPELLABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def rows_xml(
    strips: Sequence[Strip], heights: Mapping[int, int], style_index: Callable[[Style], int]
) -> Iterator[tuple[int, str]]:
    """Runs of `<row>` elements in order, each with the number of rows done so far."""
    height = max((strip.row + len(strip.cells) for strip in strips), default=0)
    step = max(CHUNK_CELLS // max(len({strip.column for strip in strips}), 1), 100)
    chunks = defaultdict(list)
    for strip in strips:
        for top in range(strip.row // step * step, strip.row + len(strip.cells), step):
            chunks[top].append(strip)
    for top in sorted(chunks):
        bottom = min(top + step, height)
        numbers = [str(row + 1) for row in range(top, bottom)]
        columns: dict[int, list[str]] = {}
        for strip in chunks[top]:
            start, stop = max(strip.row, top), min(strip.row + len(strip.cells), bottom)
            here = slice(start - top, stop - top)
            cells = _cells_xml(strip, start, numbers[here], style_index)
            if strip.column not in columns:
                columns[strip.column] = [""] * len(numbers)
            column = columns[strip.column]
            # One block may lie in cells that another leaves empty.
            if any(column[here]):
                cells = [
                    old if old and new.endswith("/>") else new
                    for old, new in zip(column[here], cells, strict=True)
                ]
            column[here] = cells
        starts = [f'<row r="{number}">' for number in numbers]
        for row in heights.keys() & range(top, bottom):
            starts[row - top] = f'<row r="{row + 1}" ht="{heights[row] * 0.75}" customHeight="1">'
        rows = zip(starts, *(columns[j] for j in sorted(columns)), repeat("</row>"))
        yield bottom, "".join(map("".join, rows))


def _cells_xml(
    strip: Strip, start: int, numbers: list[str], style_index: Callable[[Style], int]
) -> list[str]:
    part = slice(start - strip.row, start - strip.row + len(numbers))
    cells = strip.cells[part]
    opening = f'<c r="{xl_col_to_name(strip.column)}'
    if not isinstance(strip.styles, Style):
        return [
            f'{opening}{number}" s="{style_index(style)}"{_value_xml(cell)}'
            for number, cell, style in zip(numbers, cells, strip.styles[part], strict=True)
        ]
    styled = f'" s="{style_index(strip.styles)}"'
    return [
        f"{opening}{number}{styled}><v>{cell!r}</v></c>"
        if type(cell) is float
        else f"{opening}{number}{styled}{_value_xml(cell)}"
        for number, cell in zip(numbers, cells, strict=True)
    ]


def _value_xml(cell: Cell) -> str:
    """What follows a cell's address and style."""
    if isinstance(cell, bool):
        return f' t="b"><v>{cell:d}</v></c>'
    if isinstance(cell, int | float):
        return f"><v>{cell}</v></c>"
    if isinstance(cell, CellError):
        return f' t="e"><v>{cell.code if cell.code in ERRORS else "#VALUE!"}</v></c>'
    if not cell:
        return "/>"
    text = _UNSPELLABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", shortened(cell, LONGEST_TEXT))
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(text)}</t></is></c>'


def shortened(text: str, most: int) -> str:
    """Text of at most so many UTF-16 units, which is how Excel counts."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * most:
        return units.decode("utf-16-le")
    return units[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"
