"""Which rows a model uses: those that pass the filter, have weight and are complete."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..cells.columns import Column, Frame
from ..errors import RegfuncsError, counted, quote
from .design import complete_rows
from .encoding import Rows


@dataclass(frozen=True)
class RowChoice:
    rows: Rows
    weights: np.ndarray | None
    notes: tuple[str, ...]


def choose_rows(
    columns: Mapping[int, Column],
    names: Mapping[int, str],
    frames: Sequence[Frame],
    weights: Column | None,
    include: Column | None,
) -> RowChoice:
    """A cell that cannot be read is refused only in a row that the user wants."""
    needed = [*columns.values(), *([weights] if weights else [])]
    wanted, notes = np.ones(len(needed[0].values), bool), []

    def leave_out(rows: np.ndarray, reason: str) -> None:
        if count := int(np.count_nonzero(rows & wanted)):
            notes.append(f"{counted(count, 'row')} {'was' if count == 1 else 'were'} left out {reason}.")
            wanted[rows] = False

    if include:
        include.check()
        invalid = (include.values != 0) & (include.values != 1)
        _require_valid(include, invalid, "include", frames[0], "Use TRUE or FALSE for each row.", "#VALUE!")
        leave_out(include.values != 1, "by the row filter")
    if weights:
        weights.check(wanted)
        invalid = wanted & (weights.values < 0)
        _require_valid(
            weights, invalid, "weights", frames[0], "Weights must be numbers, and not negative.", "#NUM!"
        )
        leave_out(weights.values == 0, "for having a weight of zero")
    for column in needed:
        column.check(wanted)
    if not all(frame.complete for frame in frames):
        before = wanted.copy()
        leave_out(~complete_rows(needed, len(wanted)), "because of missing values")
        if 4 * np.count_nonzero(before & ~wanted) > np.count_nonzero(before):  # Enough to want the culprit.
            gaps = {j: int(np.count_nonzero(np.isnan(columns[j].values[before]))) for j in columns}
            if gaps[worst := max(gaps, key=gaps.__getitem__)]:
                notes.append(f"{quote(names[worst])} has the most gaps: {gaps[worst]:,}.")
    if not wanted.any():
        raise RegfuncsError(" ".join(["No rows are left to fit.", *notes, "Check the columns chosen."]))
    return RowChoice(
        Rows(columns, wanted, frames[0]), weights.values[wanted] if weights else None, tuple(notes)
    )


def _require_valid(
    column: Column, invalid: np.ndarray, name: str, frame: Frame, cure: str, code: str
) -> None:
    rows = np.flatnonzero((invalid | (column.levels is not None)) & ~np.isnan(column.values))
    if len(rows):
        value = column.values[rows[0]]
        shown = quote(column.levels[int(value)]) if column.levels else f"{value:g}"
        raise RegfuncsError(
            f"{name} has {shown} in row {frame.row_number(int(rows[0])):,}. {cure}",
            "#VALUE!" if column.levels else code,
        )
