"""Correlation and Covariance."""

import numpy as np

from ... import limits
from ...cells.names import listed
from ...cells.ranges import Range
from ...cells.values import DIV0, NUM, Cell
from ...errors import RegfuncsError, counted
from ...output.tables import PValue, Table
from ...stats.samples.correlation import Association, associate
from ..arguments import Labels
from ..catalogue import OUTPUT, TOOLPAK, Tool, worksheet_function
from .arguments import ByRows, Data, toolpak_macro
from .inputs import lines, read_samples, variables_of

_MACRO = ("data", OUTPUT, "grouped", "labels")


@worksheet_function(
    "RF_CORREL",
    category=TOOLPAK,
    tools=[Tool("Correlation", "correlation", toolpak_macro("Mcorrel", *_MACRO))],
)
def correlation(data: Data, labels: Labels = None, by_rows: ByRows = None) -> Table:
    """Pearson's correlation of every pair of variables, with two-tailed p-values below.

    An observation that lacks a value in any variable is left out of every pair. The p-values are not
    adjusted for the number of pairs.
    """
    names, association, notes = _associate(data, labels, by_rows)
    r = association.correlation
    table = _add_triangle(Table("Correlation"), names, r, missing=DIV0)
    if association.observations > 2 and len(names) > 1:
        table.add_text("P-VALUES (TWO-TAIL)", "heading", gap=1)
        _add_triangle(table, names, association.p_values, missing=DIV0, p_values=True)
    if constant := [name for name, own in zip(names, r.diagonal(), strict=True) if np.isnan(own)]:
        notes.append(f"A variable that does not vary has no correlation: {listed(constant)}.")
    return table.add_notes(notes)


@worksheet_function(
    "RF_COVAR", category=TOOLPAK, tools=[Tool("Covariance", "covariance", toolpak_macro("Mcovar", *_MACRO))]
)
def covariance(data: Data, labels: Labels = None, by_rows: ByRows = None) -> Table:
    """The population covariance of every pair of variables, which divides by n as COVARIANCE.P does.

    An observation that lacks a value in any variable is left out of every pair.
    """
    names, association, notes = _associate(data, labels, by_rows)
    return _add_triangle(Table("Covariance"), names, association.covariance).add_notes(notes)


def _associate(
    data: Range, labels: bool | None, by_rows: bool | None
) -> tuple[list[str], Association, list[str]]:
    frame = read_samples(data, labels, by_rows)
    observation = lines(frame)[1]
    variables = variables_of(frame).without_empty()
    limits.require_within(len(variables.names), limits.MODEL_COLUMNS, "variables", "Select fewer.")
    values, notes = np.array(variables.columns), variables.notes
    complete = ~np.isnan(values).any(axis=0)
    used = int(complete.sum())
    if used < 2:
        raise RegfuncsError(
            f"data has {counted(used, observation)} with a value for every variable, and needs at least 2. "
            "Fill the gaps, or leave out the variables that have most.",
            "#NUM!",
        )
    if used < len(complete):
        values = values[:, complete]
        notes.append(
            f"Left out of every pair: {counted(len(complete) - used, observation)} "
            f"with a blank or missing cell. The other {used:,} are used."
        )
    return variables.names, associate(values), notes


def _add_triangle(
    table: Table, names: list[str], matrix: np.ndarray, missing: Cell = NUM, p_values: bool = False
) -> Table:
    """The lower half of a symmetric matrix. P-values have no diagonal."""
    cells = matrix.astype(object)
    cells[~np.isfinite(matrix)] = missing
    cells[~np.tri(len(names), k=-1 if p_values else 0, dtype=bool)] = ""
    marks: dict[int, type] = dict.fromkeys(range(1, len(names) + 1), PValue) if p_values else {}
    return table.add_columns(["", *names], [names, *cells.T], marks=marks)
