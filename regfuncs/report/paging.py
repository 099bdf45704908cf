"""Tables are given sheets: a valid name each, and a further sheet for rows that pass the end of one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from .. import limits
from ..output.blocks import Block
from ..output.tables import Table
from ..output.text import label

LONGEST_NAME = 31


def pages(table: Table) -> Iterator[Table]:
    """The table itself if it fits a sheet. Otherwise its parts, with the headers repeated on each."""
    height, rows = table.height, limits.SHEET_ROWS
    if height <= rows:
        yield table
        return
    yield replace(table, blocks=_cut(table, 0, rows, 0), function=None)
    for start in range(rows, height, rows - 1):
        yield Table(table.name, _cut(table, start, start + rows - 1, 1))


def _cut(table: Table, start: int, stop: int, top: int) -> list[Block]:
    """The table's rows from `start` to `stop`, moved to begin at `top`."""
    blocks = []
    for block in table.blocks:
        first, last = max(start - block.row, 0), min(stop - block.row, len(block.rows))
        if first < last:
            header = list(block.rows[: block.header and first > 0])
            shift = len(header) - first
            marks = {
                (i if i is None else i + shift, j): mark
                for (i, j), mark in block.marks.items()
                if i is None or first <= i < last
            }
            row = block.row - start + top - shift
            blocks.append(replace(block, row=row, rows=[*header, *block.rows[first:last]], marks=marks))
    return blocks


def sheet_name(wanted: str, taken: list[str]) -> str:
    """A name that Excel accepts and that is not yet taken. Excel keeps "History" for itself."""
    base = " ".join(re.sub(r"[\[\]:*?/\\]", " ", wanted).split())
    used = {name.casefold() for name in taken} | {"history"}
    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    names = ((label(base, LONGEST_NAME - len(end)).strip("' ") or "Output") + end for end in suffixes)
    return next(name for name in names if name.casefold() not in used)
