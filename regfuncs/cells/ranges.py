"""The door: the ranges of one call are read together, once, and become frames."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..errors import RegfuncsError, counted
from .columns import Column, Frame
from .grids import AreaRule, Range, is_blank_row, used_height
from .labels import decide_labels, is_slip, is_word
from .missing import UNDECLARED, MissingCodes
from .names import name_key
from .objects import Array, require_one_order
from .parsing import without_markers
from .text import Conventions
from .values import CellError, Rows, is_blank, spelled

# These describe the rows of the data. They have no say in its labels or its length.
COMPANIONS = ("weights", "include", "cluster", "exposure")


def read_ranges(
    ranges: Mapping[str, Range],
    *,
    labels: bool | None = None,
    by_rows: bool | None = None,
    missing: MissingCodes = UNDECLARED,
    aligned: bool = True,
    areas: AreaRule = "rows",
) -> dict[str, Frame]:
    """Read ranges, keyed by argument name.

    Labels are decided once across all of them unless `labels` settles it. With `by_rows` None the data lies in
    rows only where the shapes leave no doubt. `aligned` ranges share their rows, so they must be of one height.
    """
    if aligned:
        require_one_order(ranges)
    turned = _lying_in_rows(ranges, aligned) if by_rows is None else set(ranges) if by_rows else set()
    blocks = {name: one.arranged(name, by_rows=name in turned, areas=areas) for name, one in ranges.items()}
    companions = {name: blocks.pop(name) for name in COMPANIONS if name in blocks and len(blocks) > 1}
    if labels and all(
        block.labelled is False for block in blocks.values()
    ):  # Then they are in the first row.
        blocks = {name: block.as_grid() for name, block in blocks.items() if isinstance(block, Array)}
    conventions = Conventions(missing=missing)
    spans = _locate_data(blocks, labels, aligned, bool(turned))
    frames = {name: block.read(name, *spans[name], conventions) for name, block in blocks.items()}
    first = next(iter(frames))
    for name, block in companions.items():
        start = _companion_start(block, name, frames[first], first, blocks[first].height - spans[first][0])
        frames[name] = block.read(name, start, frames[first].height, conventions).head(frames[first].height)
    markers = frozenset().union(*(frame.markers for frame in frames.values()))
    return {name: without_markers(frames[name], markers - frames[name].markers, missing) for name in ranges}


def read_like(
    source: Range, name: str, known: Sequence[Column], missing: MissingCodes, *, by_rows: bool | None = None
) -> Frame:
    """Read new rows, such as those to predict for, whose labels if any are those of the `known` columns.

    With `by_rows` None, a single row for one known column, or a single column with a cell for each of
    several, is turned.
    """
    if by_rows is None:
        fits_turned = source.height == len(known) != source.width and 1 in (source.height, source.width)
        by_rows = fits_turned and not source.labelled and (bool(source.rows) or source.labelled is False)
    block = source.arranged(name, by_rows=by_rows)
    start = int(bool(block.rows) and _names_known(block.rows, known))
    height = max(used_height(block.rows) - start, 0) if block.rows else block.height
    return replace(block.read(name, start, height, Conventions(missing=missing)), by_rows=by_rows)


def _lying_in_rows(ranges: Mapping[str, Range], aligned: bool) -> set[str]:
    """The ranges whose shapes leave no doubt that their data runs across the sheet."""
    # The labels of a file or DataFrame show that its data is in columns.
    free = {name: source for name, source in ranges.items() if not source.labelled}
    single_rows = {name for name, source in free.items() if source.height == 1 < source.width}
    if not aligned or not single_rows:
        return single_rows
    first_name, first = next(iter(ranges.items()))
    if first_name not in single_rows:
        return {name for name in single_rows if free[name].width == first.height}
    return {
        name for name, source in free.items() if source.width == first.width or source.height != first.width
    }


def _locate_data(
    blocks: Mapping[str, Range], labels: bool | None, aligned: bool, by_rows: bool
) -> dict[str, tuple[int, int]]:
    """Each block's first row of data, and its number of them."""
    used = {name: block.rows[: used_height(block.rows)] for name, block in blocks.items() if block.rows}
    tops = {
        name: next((i for i, row in enumerate(rows) if not is_blank_row(row)), 0)
        for name, rows in used.items()
    }
    if aligned and used:
        _require_one_height({name: blocks[name] for name in used}, used, by_rows)
        tops = dict.fromkeys(used, min((tops[name] for name in used if used[name]), default=0))
    if labels is None:
        labels, doubt = decide_labels(
            {name: rows[tops[name] :] if tops[name] else rows for name, rows in used.items()}
        )
        if doubt:
            raise RegfuncsError(doubt)
    starts = {name: tops[name] + 1 if labels and name in used else 0 for name in blocks}
    heights = {
        name: max(len(used[name]) - starts[name], 0) if name in used else blocks[name].height
        for name in blocks
    }
    long = max(heights, key=heights.__getitem__)
    for name, block in (
        blocks.items() if aligned else ()
    ):  # Cells can give up blank rows, but an array cannot.
        most = max(block.height - starts[name], 0)
        if most < heights[long]:
            raise _mismatch(
                {key: most if key == name else heights[long] for key in blocks if key in (name, long)}
            )
    return {name: (starts[name], heights[long if aligned else name]) for name in blocks}


def _names_known(rows: Rows, known: Sequence[Column]) -> bool:
    """Whether the first row names a known column, or has words wherever numbers belong."""
    categories = {name_key(level) for column in known for level in column.levels or ()}
    names = {name_key(column.name) for column in known if column.name} - categories
    named = [name_key(spelled(cell)) in names for cell in rows[0]]
    if any(is_word(cell) and match for cell, match in zip(rows[0], named, strict=True)):
        return True
    if len(rows) == 1:
        return False
    numeric = [cell for cell, column in zip(rows[0], known, strict=False) if column.levels is None]
    return all(named) or (bool(numeric) and all(is_word(cell) and not is_slip(cell) for cell in numeric))


def _require_one_height(grids: Mapping[str, Range], used: Mapping[str, Rows], by_rows: bool) -> None:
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


def _companion_start(block: Range, name: str, data: Frame, data_name: str, selected: int) -> int:
    """Weights or a filter may come with or without a cell beside the labels. `selected` counts blank rows too."""
    if not block.rows:
        if block.height not in (data.height, selected):
            raise _mismatch({data_name: data.height, name: block.height}, data.by_rows)
        return 0
    used, above = used_height(block.rows), data.first_row - 1 if data.labelled else 0
    top = block.rows[0][0] if used else None
    headed = is_word(top) or isinstance(top, CellError) or is_blank(top)
    if (block.height == selected and not (above and is_word(top))) or (used == data.height and not headed):
        return 0
    if block.height == selected + above:
        return above  # A formula such as A1:A50>0 has a value beside the labels too.
    if headed and (block.height == selected + 1 or used == data.height + 1):
        return 1
    if headed and used == data.height + above:
        return above
    raise _mismatch({data_name: selected + above, name: block.height}, data.by_rows)
