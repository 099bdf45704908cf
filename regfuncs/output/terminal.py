"""A table as aligned text."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from ..cells.values import Cell
from ..errors import counted
from .tables import Block, Percent, PValue, Table

LINE = 120
PROSE = 100
GAP = "  "
# Rows that have names, such as coefficients, are worth more of the screen than rows of data.
MOST_NAMED_ROWS = 250
MOST_DATA_ROWS = 60
HEAD, TAIL = 10, 5


def render(table: Table) -> str:
    """The blocks one below another, in the order in which they were added."""
    lines: list[str] = []
    previous = None
    for block in table.blocks:
        if previous and (block.row, block.column) != (previous.row + len(previous.rows), previous.column):
            lines.append("")
        lines.extend(_grid_lines(block) if block.role == "table" else _text_lines(block))
        previous = block
    for heading, paragraph in table.sidebar:
        lines += ["", heading, *_wrapped(paragraph)]
    return "\n".join(lines)


def is_abridged(block: Block) -> bool:
    return len(block.rows) > (MOST_NAMED_ROWS if block.has_row_names else MOST_DATA_ROWS)


def printable(text: str) -> str:
    """Text on one line, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def _text_lines(block: Block) -> Iterator[str]:
    for row in block.rows:
        for text in GAP.join(map(str, row)).split("\n"):
            yield from _wrapped(text, "  " if block.role == "note" else "")


def _wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(printable(text), PROSE, subsequent_indent=indent, break_on_hyphens=False) or [""]


def _grid_lines(block: Block) -> Iterator[str]:
    count = len(block.rows)
    head = HEAD + block.header
    kept = [*range(head), *range(count - TAIL, count)] if is_abridged(block) else range(count)
    cells = dict(enumerate(zip_longest(*(block.rows[i] for i in kept), fillvalue="")))
    if block.header and block.has_row_names:
        cells = _row_names_once(cells)
    columns = [_column_lines(block, j, kept, column) for j, column in cells.items()]
    for number, panel in enumerate(_panels(columns, int(block.has_row_names))):
        if number:
            yield ""
        for position, parts in enumerate(zip(*panel, strict=True)):
            if position == head and len(kept) < count:
                yield f"... {counted(count - len(kept), 'more row')} ..."
            yield GAP.join(parts).rstrip()
            if position == 0 and block.header and count > 1:
                yield "-" * _width(GAP.join(parts))


def _row_names_once(columns: dict[int, tuple[Cell, ...]]) -> dict[int, tuple[Cell, ...]]:
    """Descriptive Statistics repeats the rows' names for each variable, and puts its label over them."""
    names = columns[0][1:]
    pairs = range(0, len(columns) - 1, 2)
    if len(columns) % 2 or any(columns[j][1:] != names or columns[j + 1][0] for j in pairs) or len(pairs) < 2:
        return columns
    return {0: ("", *names)} | {j + 1: (columns[j][0], *columns[j + 1][1:]) for j in pairs}


def _column_lines(block: Block, j: int, kept: Sequence[int], cells: Sequence[Cell]) -> list[str]:
    """Each cell of a column, padded to one width. Columns that hold numbers are set to the right."""
    texts = [_shown(cell, block.mark(i, j)) for i, cell in zip(kept, cells, strict=True)]
    is_text = all(isinstance(cell, str) for cell in cells)
    width = max(map(_width, texts))
    padding = [" " * (width - _width(text)) for text in texts]
    return [text + pad if is_text else pad + text for text, pad in zip(texts, padding, strict=True)]


def _panels(columns: list[list[str]], repeated: int) -> Iterator[list[list[str]]]:
    """Groups of columns that fit a line, each beginning with the first `repeated` columns."""
    panel = columns[:1]
    for column in columns[1:]:
        if len(panel) > 1 and sum(_width(part[0] + GAP) for part in [*panel, column]) > LINE + len(GAP):
            yield panel
            panel = columns[:repeated]
        panel = [*panel, column]
    yield panel


def _shown(cell: Cell, mark: type | None) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if not isinstance(cell, float):
        return "" if cell is None else printable(str(cell))
    if mark is Percent:
        return f"{cell:.2%}"
    if mark is PValue:
        return "<1e-300" if not cell else f"{cell:.3e}" if cell < 1e-4 else f"{cell:.6f}"
    return f"{cell:.2f}".removesuffix(".00") if 1e4 <= abs(cell) < 1e13 else f"{cell:.6g}"


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)
