"""The ranges that a dialog starts with, from the table around the selection."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from xlsxwriter.utility import xl_col_to_name

from regfuncs.functions.catalogue import Tool

from .fields import argument_fields, has_column_list
from .references import Area, Place, spell
from .steps import Step

_LONGEST_NAME = 60


@dataclass(frozen=True)
class _Column:
    name: str
    place: Place
    measured: bool  # Numbers, and not merely those of the rows.


def suggest(tool: Tool, selection: Area, region: Area, book: str) -> list[Step]:
    """Each area holds its first rows only. With no table in sight, the dialog stays as it is."""
    chosen = selection.place.height > 1 and (selection.place.width > 1 or not has_column_list(tool))
    table, rows = _below_titles(selection if chosen else region)
    columns = [_column(table, j, cells) for j, cells in enumerate(zip(*rows, strict=True))]
    measured = [column for column in columns if column.measured]
    if not any(type(cell) is float for row in rows[1:] for cell in row):
        return []
    if has_column_list(tool):
        pointed_at = [column for column in measured if column.place.column == selection.place.column]
        return _column_list(table, columns, (pointed_at or measured or columns)[0], book)
    boxes = [entry.control for entry in argument_fields(tool) if entry.is_data and not entry.takes_label]
    places = [table] if len(boxes) == 1 else [column.place for column in measured]
    return [
        Step("enter", spell([place], book)[0], control=box) for box, place in zip(boxes, places, strict=False)
    ]


def _below_titles(area: Area) -> tuple[Place, Sequence[Sequence[Any]]]:
    """The area from its first row that is more than half as full as its fullest."""
    filled = [sum(cell not in (None, "") for cell in row) for row in area.part.rows]
    titles = next((i for i, count in enumerate(filled) if 2 * count > max(filled)), 0)
    if any(type(cell) is float for row in area.part.rows[:titles] for cell in row):
        titles = 0  # Those are rows of data with gaps.
    place = replace(area.place, row=area.place.row + titles, height=area.place.height - titles)
    return place, area.part.rows[titles:]


def _column(table: Place, offset: int, cells: Sequence[Any]) -> _Column:
    place = replace(table, column=table.column + offset, width=1)
    label = " ".join(cells[0].split())[:_LONGEST_NAME] if isinstance(cells[0], str) else ""
    numbers = [cell for cell in cells if type(cell) is float]
    words = sum(isinstance(cell, str) and bool(cell) for cell in cells[1:])
    counts_rows = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
    name = label or f"Column {_letter(place)}"
    return _Column(name, place, len(numbers) > words and not counts_rows)


def _letter(place: Place) -> str:
    return xl_col_to_name(place.column - 1)


def _column_list(table: Place, columns: list[_Column], response: _Column, book: str) -> list[Step]:
    others = [column for column in columns if column is not response]
    # A drop-down list does not report a move between two entries of the same text.
    counts = Counter(column.name.casefold() for column in columns)
    names = [c.name if counts[c.name.casefold()] == 1 else f"{c.name} ({_letter(c.place)})" for c in columns]
    references = [spell([column.place], book)[0] for column in columns]
    ticked = [column for column in others if column.measured] or others
    return [
        Step("enter", spell([table], book)[0], control="table_box"),
        Step("clear columns"),
        *(Step("add column", name, address=cells) for name, cells in zip(names, references, strict=True)),
        *(Step("tick", str(j)) for j, column in enumerate(columns) if column in ticked),
        Step("choose response", str(columns.index(response))),
    ]
