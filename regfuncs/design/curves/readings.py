"""The measured values of y from which x is to be read."""

from typing import NamedTuple

import numpy as np

from ...cells.columns import Column, Frame
from ...cells.grids import Range
from ...cells.names import name_key
from ...cells.ranges import read_like
from ...errors import RegfuncsError, counted, quote
from ..design import Design
from ..new_weights import new_row_weights
from ..transforms import transform


class Readings(NamedTuple):
    """An entry for each sample that has a reading. `used` says which rows of the input those are."""

    shown: np.ndarray  # Their mean as they were given.
    values: np.ndarray  # Their mean on the scale of the model's response.
    counts: np.ndarray
    weights: np.ndarray | None
    used: np.ndarray
    notes: list[str]


def read_readings(design: Design, source: Range, average: bool, weights: Range | None) -> Readings:
    """With `average` each row holds the readings of one sample, and so does a lone column."""
    response = design.spec.response
    known = design.rows.variables[response].column
    is_a_row = source.height == 1 < source.width and not source.labelled
    by_rows = is_a_row and not average
    frame = read_like(
        source, "new_y", [known] * (1 if by_rows else source.width), design.missing, by_rows=by_rows
    )
    columns = _reading_columns(frame, known.name, design.weights_label, average)
    for column in columns:
        column.check()
        if column.levels:
            raise RegfuncsError(
                f"new_y has {quote(column.levels[0])}, where it needs a number. Correct or clear it."
            )
    shown = np.column_stack([column.values for column in columns])
    values = np.column_stack([transform(response, column, design.centres).values for column in columns])
    if np.isinf(values).any():
        raise RegfuncsError(
            f"{quote(response.name)} is undefined for the reading {shown[np.isinf(values)][0]:g}. Remove it.",
            "#NUM!",
        )
    if average and len(columns) == 1:
        shown, values, frame = shown.T, values.T, frame.head(1)
    counts = np.count_nonzero(~np.isnan(values), axis=1)
    if not (used := counts > 0).any():
        raise RegfuncsError("new_y is empty. Select the readings.")
    notes, given = list(frame.notes), None
    if weights is not None or name_key(design.weights_label or "\0") in map(name_key, frame.names("")):
        given, note = new_row_weights(weights, design.weights_label, frame, used, "new_y")
        notes.append(note.replace("prediction limits", "limits"))
    means = (np.nanmean(one[used], axis=1) for one in (shown, values))
    return Readings(next(means), next(means), counts[used], given, used, notes)


def _reading_columns(frame: Frame, label: str, weights_label: str, average: bool) -> list[Column]:
    named = [column for column in frame.columns if label and name_key(column.name) == name_key(label)]
    others = [
        one for one in frame.columns if not weights_label or name_key(one.name) != name_key(weights_label)
    ]
    columns = named or others
    if len(columns) != 1 and not (average and columns):
        raise RegfuncsError(
            f"new_y has {counted(len(columns), 'column')} of readings. Select one, or if each row holds repeated "
            'readings of one sample, add "average=TRUE".',
            "#REF!",
        )
    return columns
