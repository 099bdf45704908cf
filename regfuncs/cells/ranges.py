"""Ranges of cells become frames."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import RegfuncsError, counted
from .columns import Column, Frame
from .grids import Rows, is_blank, is_blank_row, used_height
from .labels import Verdict, decide_labels, is_slip, is_word
from .names import name_key
from .objects import from_array, from_pandas, from_sequence, require_one_order
from .parsing import range_place, read_columns
from .shapes import Range, lying_in_rows, shape, upright
from .survey import spelled
from .totals import without_totals
from .values import Areas, CellError, Grid

__all__ = ["Range", "as_range", "read_like", "read_ranges"]

# These describe the rows of the data. They have no say in its labels, its length or its totals.
COMPANIONS = ("weights", "include")


def as_range(value: Any, name: str) -> Range:
    """What a caller passed for the argument `name`: a cell, rows of cells, an array or a pandas object."""
    if isinstance(value, Grid | Areas | Frame):
        return value
    if isinstance(value, list | tuple | range):
        return from_sequence(value, name)
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(value, pandas.Index | pandas.api.extensions.ExtensionArray):
        value = pandas.Series(value)
    if pandas and isinstance(value, pandas.Series | pandas.DataFrame):
        return from_pandas(value, name)
    if isinstance(value, np.ndarray):
        return from_array(value, name)
    if isinstance(value, Iterable) and not isinstance(value, str):
        raise RegfuncsError(f"{name} is a {type(value).__name__}. Give a list, an array or a DataFrame.")
    return Grid([[value.item() if isinstance(value, np.number | np.bool_) else value]])


def read_ranges(
    ranges: Mapping[str, Range],
    *,
    labels: bool | None = None,
    by_rows: bool | None = None,
    aligned: bool = True,
    totals: bool = True,
) -> dict[str, Frame]:
    """Read the ranges of one call together, keyed by argument name.

    Labels are decided once across all of them unless `labels` settles it. With `by_rows` None the data
    lies in rows only where the shapes leave no doubt. `aligned` ranges share their rows, so they must be
    of one height, and a totals row is one that totals them all. With `totals` False none is looked for.
    """
    if aligned:
        require_one_order(ranges)
    turned = lying_in_rows(ranges, aligned) if by_rows is None else set(ranges) if by_rows else set()
    blocks: dict[str, Grid | Frame] = {}
    notes: list[str] = []
    for name, source in ranges.items():
        blocks[name], guesses = upright(source, name, name in turned)
        notes += guesses
    companions = {name: blocks.pop(name) for name in COMPANIONS if name in blocks and len(blocks) > 1}
    if labels and not any(isinstance(block, Grid) or block.labelled for block in blocks.values()):
        blocks = {name: block.to_grid() for name, block in blocks.items() if isinstance(block, Frame)}

    verdict, starts, heights = _locate_data(blocks, labels, aligned, bool(turned))
    frames = {
        name: block
        if isinstance(block, Frame)
        else _read(block, name, starts[name], heights[name], name in turned)
        for name, block in blocks.items()
    }
    first = next(iter(frames))
    selected = blocks[first].height - starts.get(first, 0)
    extras = {
        name: _read_companion(block, name, frames[first], first, selected, name in turned)
        for name, block in companions.items()
    }
    for group in [list(frames)] if aligned else [[name] for name in frames]:
        if totals and not all(frames[name].totals_checked for name in group):
            frames.update(zip(group, without_totals([frames[name] for name in group]), strict=True))
    frames |= {name: frame.head(frames[first].height) for name, frame in extras.items()}
    if notes or verdict.notes:
        frames[first] = replace(frames[first], notes=(*notes, *verdict.notes, *frames[first].notes))
    return {name: frames[name] for name in ranges}


def read_like(source: Range, name: str, known: Sequence[Column], *, by_rows: bool | None = None) -> Frame:
    """Read new rows, such as those to predict for, against the `known` columns of a model.

    The first row is labels if it names a known column, or has words wherever numbers belong. Each column
    is then read as its namesake was, as words or as numbers; without one, as the known column at its
    position, if the widths agree. Columns stay in their own order, with their own `levels`: match those by
    `name_key`. No row is taken for a total. With `by_rows` None, a single row for one known column, or a
    single column with a cell for each of several, is turned.
    """
    height, width = shape(source)
    if by_rows is None:
        fits_turned = height == len(known) != width and 1 in (height, width)
        by_rows = fits_turned and not isinstance(source, Areas) and not getattr(source, "labelled", False)
    block, notes = upright(source, name, by_rows)
    by_name = {name_key(column.name): column for column in known if column.name}
    if isinstance(block, Frame):
        grid, start = block.to_grid(header=block.labelled), int(block.labelled)
        notes += block.notes
    else:
        grid, start = block, int(block.height > 0 and _names_known(block.rows, known, by_name))
    header = grid.rows[0] if start else [None] * grid.width
    by_position = known if grid.width == len(known) else [None] * grid.width
    models = [
        by_name.get(name_key(spelled(cell)), other) for cell, other in zip(header, by_position, strict=True)
    ]
    words = {j: model.levels is not None for j, model in enumerate(models) if model}
    height = block.height if isinstance(block, Frame) else max(used_height(grid.rows) - start, 0)
    return replace(_read(grid, name, start, height, by_rows, words), notes=notes)


def _locate_data(
    blocks: Mapping[str, Grid | Frame], labels: bool | None, aligned: bool, by_rows: bool
) -> tuple[Verdict, dict[str, int], dict[str, int]]:
    """Whether there are labels, and for each grid its first row of data and its number of them."""
    grids = {name: block for name, block in blocks.items() if isinstance(block, Grid)}
    used = {name: grid.rows[: used_height(grid.rows)] for name, grid in grids.items()}
    tops = {name: _first_filled(rows) for name, rows in used.items()}
    if aligned and grids:
        _require_one_height(grids, used, by_rows)
        tops = dict.fromkeys(grids, min((tops[name] for name in grids if used[name]), default=0))
    heads = {name: rows[tops[name] :] if tops[name] else rows for name, rows in used.items()}
    verdict = decide_labels(heads) if labels is None else Verdict(labels)
    starts = {name: tops[name] + 1 if verdict.labelled else 0 for name in grids}
    heights = {name: max(len(used[name]) - starts[name], 0) for name in grids}
    if aligned:
        heights = dict.fromkeys(grids, _shared_height(blocks, starts, heights))
    return verdict, starts, heights


def _names_known(rows: Rows, known: Sequence[Column], by_name: Mapping[str, Column]) -> bool:
    keys = [name_key(spelled(cell)) for cell in rows[0]]
    categories = {name_key(level) for column in known for level in column.levels or ()}
    named = [key in by_name and key not in categories for key in keys]
    if any(is_word(cell) and match for cell, match in zip(rows[0], named, strict=True)):
        return True
    if len(rows) == 1:
        return False
    if all(named):
        return True
    numeric = [cell for cell, column in zip(rows[0], known, strict=False) if column.levels is None]
    return bool(numeric) and all(is_word(cell) and not is_slip(cell) for cell in numeric)


def _read(
    grid: Grid, name: str, start: int, height: int, by_rows: bool, words: Mapping[int, bool] | None = None
) -> Frame:
    """`height` rows of data from row `start`. The row before that, if there is one, holds the labels."""
    header = grid.rows[start - 1] if 0 < start <= grid.height else [None] * grid.width
    place = range_place(name, start + 1, by_rows)
    frame = read_columns(grid.rows[start : start + height], header, place, words=words)
    return Frame(frame.columns, start > 0, frame.notes, start + 1, frame.matrix, by_rows)


def _first_filled(rows: Rows) -> int:
    return next((i for i, row in enumerate(rows) if not is_blank_row(row)), 0)


def _require_one_height(grids: Mapping[str, Grid], used: Mapping[str, Rows], by_rows: bool) -> None:
    """Rows that only one range has are no mismatch if they are blank."""
    short = min(grids, key=lambda name: grids[name].height)
    long = max(grids, key=lambda name: len(used[name]))
    if len(used[long]) <= grids[short].height:
        return
    hint = ""
    if (
        grids[long].height == grids[short].height + 1 > 1
        and all(is_word(cell) or is_blank(cell) for cell in grids[long].rows[0])
        and not all(map(is_word, grids[short].rows[0]))
    ):
        hint = f" It looks as if {long} includes its label and {short} does not."
    heights = {name: grid.height for name, grid in grids.items() if name in (short, long)}
    raise _mismatch(heights, by_rows, hint)


def _mismatch(heights: Mapping[str, int], by_rows: bool = False, hint: str = "") -> RegfuncsError:
    (one, height), (other, other_height) = heights.items()
    unit = "column" if by_rows else "row"
    return RegfuncsError(
        f"{one} has {counted(height, unit)} but {other} has {other_height:,}. "
        f"Select the same {unit}s for both.{hint}",
        "#REF!",
    )


def _shared_height(
    blocks: Mapping[str, Grid | Frame], starts: Mapping[str, int], used: Mapping[str, int]
) -> int:
    """The number of rows of data. A frame's is fixed, while a grid can give up blank rows."""
    least = {name: used.get(name, block.height) for name, block in blocks.items()}
    long = max(least, key=least.__getitem__)
    for name, block in blocks.items():
        most = max(block.height - starts.get(name, 0), 0)
        if most < least[long]:
            pair = {long: least[long], name: most}
            raise _mismatch({key: pair[key] for key in blocks if key in pair})
    return least[long]


def _read_companion(
    block: Grid | Frame, name: str, data: Frame, data_name: str, selected: int, by_rows: bool
) -> Frame:
    """Weights or a filter, with or without a cell beside the labels. `selected` counts blank rows too."""
    if isinstance(block, Frame):
        if block.height != data.height and block.height != selected:
            raise _mismatch({data_name: data.height, name: block.height}, by_rows)
        return block.head(data.height)
    used, above = used_height(block.rows), data.first_row - 1 if data.labelled else 0
    top = block.rows[0][0] if used else None
    headed = is_word(top) or isinstance(top, CellError) or is_blank(top)
    if (block.height == selected and not (above and is_word(top))) or (used == data.height and not headed):
        start = 0
    elif block.height == selected + above:
        start = above  # A formula such as A1:A50>0 has a value beside the labels too.
    elif headed and (block.height == selected + 1 or used == data.height + 1):
        start = 1
    elif headed and used == data.height + above:
        start = above
    else:
        raise _mismatch({data_name: selected + above, name: block.height}, by_rows)
    return _read(block, name, start, data.height, by_rows)
