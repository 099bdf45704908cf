"""Ranges are turned and joined until each is one block with its variables in columns."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from ..errors import RegfuncsError, counted
from .columns import Frame
from .grids import transposed, used_height
from .labels import is_word
from .values import Areas, Grid

Range: TypeAlias = Grid | Areas | Frame


def shape(source: Range) -> tuple[int, int]:
    """Rows and columns; for several areas, those of the first."""
    if isinstance(source, Frame):
        return source.height, len(source.columns)
    grid = source.grids[0] if isinstance(source, Areas) else source
    return grid.height, grid.width


def lying_in_rows(ranges: Mapping[str, Range], aligned: bool) -> set[str]:
    """The ranges whose shapes leave no doubt that their data runs across the sheet."""
    # The labels of a file or DataFrame show that its data is in columns.
    shapes = {
        name: shape(source)
        for name, source in ranges.items()
        if not (isinstance(source, Frame) and source.labelled)
    }
    single_rows = {name for name, (height, width) in shapes.items() if height == 1 < width}
    if not aligned or not single_rows:
        return single_rows
    first = next(iter(ranges))
    height, width = shape(ranges[first])
    if first not in single_rows:
        return {name for name in single_rows if shapes[name][1] == height}
    return {name for name, (rows, columns) in shapes.items() if columns == width or rows != width}


def upright(source: Range, name: str, by_rows: bool) -> tuple[Grid | Frame, tuple[str, ...]]:
    """One block with its variables in columns, and a note if that took a guess."""
    if isinstance(source, Frame):
        return (transposed(source.to_grid()) if by_rows else source), ()
    if isinstance(source, Grid):
        return (transposed(source) if by_rows else source), ()
    grids = [transposed(grid) if by_rows else grid for grid in source.grids]
    height = min(grid.height for grid in grids)
    if all(grid.height == height or used_height(grid.rows) <= height for grid in grids):
        rows = zip(*(grid.rows for grid in grids), strict=False)
        end = max(used_height(grid.rows) for grid in grids)
        joined = [tuple(chain.from_iterable(parts)) for parts, _ in zip(rows, range(end), strict=False)]
        return Grid(joined + [(None,) * sum(grid.width for grid in grids)] * (height - end)), ()
    if len({grid.width for grid in grids}) == 1 and not have_own_labels(grids):
        note = f"The {len(grids)} areas of {name} differ in length, so they were joined end to end."
        return Grid([row for grid in grids for row in grid.rows]), (note,)
    unit = "column" if by_rows else "row"
    raise RegfuncsError(
        f"One area of {name} has {counted(height, unit)} but another has "
        f"{max(grid.height for grid in grids):,}. Select the same {unit}s in each.",
        "#REF!",
    )


def have_own_labels(areas: Sequence[Grid]) -> bool:
    """Whether each area starts with words over numbers, and so is no continuation of the one before."""
    return all(
        area.height > 1 and all(map(is_word, area.rows[0])) and not all(map(is_word, area.rows[1]))
        for area in areas
    )
