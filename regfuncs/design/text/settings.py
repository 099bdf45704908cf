"""The predictors and values that a user chooses for a reference grid, such as "Age = 30, 50; Region = North"."""

import csv
import math
import re
from typing import Any

from ...cells.categories import find_level
from ...cells.grids import Range
from ...cells.names import find_column, listed, name_key
from ...cells.objects import Array
from ...cells.text import readings, typed_number
from ...cells.values import as_number, is_blank, spelled
from ...errors import RegfuncsError, quote
from ..grid import ReferenceGrid, Source

_SETTING = re.compile(r'(?:"[^"]*"|[^;])+')  # A category in quotes may hold a semicolon.


def find_source(grid: ReferenceGrid, typed: str) -> int:
    """The column of the predictor with this label, or else at this position in the model."""
    columns, names = list(grid.sources), [source.name for source in grid.sources.values()]
    for label in (typed, typed.strip().strip("`")):
        if name_key(label) in map(name_key, names):
            return columns[find_column(names, label)]
    # lag(y,12) is lag(y, 12), and a/b is I(a/b).
    squeezed, key = ["".join(name_key(name).split()) for name in names], "".join(name_key(typed).split())
    for column, name in zip(columns, squeezed, strict=True):
        if grid.sources[column].variable.derived and name in (key, f"i({key})"):
            return column
    if typed in (places := [str(place + 1) for place in range(len(columns))]):
        return columns[places.index(typed)]
    known = f"Use one of: {listed(names, 4)}." if names else "Add it to the model."
    raise RegfuncsError(f"The model has no predictor {quote(typed)}. {known}", "#NAME?")


def read_settings(grid: ReferenceGrid, predictor: int, at: Range) -> dict[int, list[Any]]:
    """From texts, from columns of values under labels, or from bare values for what the predictor depends on."""
    block = at.arranged("at", by_rows=False)
    rows = [*block.as_grid().rows] if isinstance(block, Array) else [*block.rows]
    header = [block.header] if isinstance(block, Array) and block.labelled else []
    cells = [cell for row in [*header, *rows] for cell in row if not is_blank(cell)]
    names = {name_key(source.name) for source in grid.sources.values()}
    given: list[tuple[int, list[Any] | str]] = []
    if header or (len(rows) > 1 and any(name_key(spelled(cell)) in names for cell in rows[0])):
        for label, *values in zip(*header, *rows, strict=True):
            if values := [cell for cell in values if spelled(cell)]:
                given.append((find_source(grid, spelled(label)), values))
    elif all(isinstance(cell, str) and "=" in cell for cell in cells):
        for setting in filter(str.strip, _SETTING.findall(";".join(cells))):
            label, _, typed = setting.partition("=")
            given.append((find_source(grid, label.strip()), typed))
    elif len(moderators := grid.moderators(predictor)) == 1:
        given.append((moderators[0], cells[0] if len(cells) == 1 and isinstance(cells[0], str) else cells))
    else:
        raise RegfuncsError('at does not say which predictor it is for. Write it as in "Age = 30, 50".')
    settings: dict[int, list[Any]] = {}
    for column, chosen in given:
        source = grid.sources[column]
        values = [
            _value(source, cell) for cell in (_split(source, chosen) if isinstance(chosen, str) else chosen)
        ]
        settings[column] = list(dict.fromkeys([*settings.get(column, ()), *values]))
    return settings


def _split(source: Source, typed: str) -> list[str]:
    if source.levels and find_level(source.levels, typed) is not None:
        return [typed]
    if not source.levels and (doubtful := re.search(r"(?<![\d.])\d{1,3},\d{3}(?!\d)|(?<![\d.])0,\d+", typed)):
        raise RegfuncsError(
            f"at has {quote(doubtful[0])}, which could be one number or two. Write a number with no commas, and "
            "put a space after a comma between numbers."
        )
    return next(csv.reader([" ".join(typed.split())], skipinitialspace=True)) or [""]


def _value(source: Source, cell: Any) -> str | float:
    if source.levels:
        if (place := find_level(source.levels, spelled(cell))) is None:
            raise RegfuncsError(
                f"{quote(source.name)} has no category {quote(spelled(cell))}. It has {listed(source.levels, 4)}.",
                "#NAME?",
            )
        return source.levels[place]
    if not isinstance(cell, str):
        found = {as_number(cell)}
    else:
        found = set(readings(name_key(cell)).values()) if (number := typed_number(cell)) is None else {number}
    if len(found) != 1 or not math.isfinite(value := found.pop()):
        wanted = "a date, written as 2024-01-31" if source.is_dated else "a number"
        raise RegfuncsError(f"at has {quote(spelled(cell))} for {quote(source.name)}, which needs {wanted}.")
    return value
