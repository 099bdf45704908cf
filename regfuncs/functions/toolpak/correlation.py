"""Correlation and Covariance."""

import numpy as np

from ... import limits
from ...cells.grids import Range
from ...cells.names import listed
from ...cells.samples import Samples, samples_of
from ...cells.values import DIV0, NUM, Cell
from ...errors import RegfuncsError, counted
from ...output.tables import PValue, Table
from ...stats.samples.correlation import Association, associate
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import Data, TableOptions


@worksheet_function("RF_CORREL", category=TOOLPAK, tools=[Tool("Correlation", "correlation")])
def correlation(data: Data, options: TableOptions) -> Table:
    """Pearson's correlation of every pair of variables, with two-tailed p-values below.

    Each pair uses the rows that have both its values, as CORREL does. Where there are gaps, each pair's number
    of rows is shown. The p-values are not adjusted for the number of pairs.
    """
    samples, association = _associate(data, options)
    names, r = samples.names, association.correlation
    table = _add_triangle(Table("Correlation"), names, r, missing=DIV0)
    if association.observations.max() > 2 and len(names) > 1:
        table.add_text("P-VALUES (TWO-TAIL)", "heading", gap=1)
        _add_triangle(table, names, association.p_values, missing=DIV0, p_values=True)
    constant = [name for name, own in zip(names, r.diagonal(), strict=True) if np.isnan(own)]
    notes = [f"A variable that does not vary has no correlation: {listed(constant)}."] if constant else []
    return _finished(table, samples, association, notes)


@worksheet_function("RF_COVAR", category=TOOLPAK, tools=[Tool("Covariance", "covariance")])
def covariance(data: Data, options: TableOptions) -> Table:
    """The population covariance of every pair of variables, which divides by n as COVARIANCE.P does.

    Each pair uses the rows that have both its values. Where there are gaps, each pair's number of rows is shown.
    """
    samples, association = _associate(data, options)
    table = _add_triangle(Table("Covariance"), samples.names, association.covariance)
    return _finished(table, samples, association, [])


def _associate(data: Range, options: TableOptions) -> tuple[Samples, Association]:
    frame = options.table(data)
    samples = samples_of(frame).without_empty()
    limits.require_within(len(samples.names), limits.MODEL_COLUMNS, "variables", "Select fewer.")
    association = associate(np.array(samples.columns))
    if (most := int(np.tril(association.observations, -bool(samples.names[1:])).max())) < 2:
        raise RegfuncsError(
            f"No two variables share more than {counted(most, frame.lines[1])} with values, and a pair needs "
            "at least 2. Fill the gaps, or select more.",
            "#NUM!",
        )
    return samples, association


def _finished(table: Table, samples: Samples, association: Association, notes: list[str]) -> Table:
    if association.observations.min() < len(samples.columns[0]):
        table.add_text("OBSERVATIONS", "heading", gap=1)
        _add_triangle(table, samples.names, association.observations)
        notes = ["Each pair uses the observations that have both its values.", *notes]
    return table.add_notes(samples.notes + notes)


def _add_triangle(
    table: Table, names: list[str], matrix: np.ndarray, missing: Cell = NUM, p_values: bool = False
) -> Table:
    """The lower half of a symmetric matrix. P-values have no diagonal."""
    cells = matrix.astype(object)
    cells[~np.isfinite(matrix)] = missing
    cells[~np.tri(len(names), k=-1 if p_values else 0, dtype=bool)] = ""
    marks: dict[int, type] = dict.fromkeys(range(1, len(names) + 1), PValue) if p_values else {}
    return table.add_columns(["", *names], [names, *cells.T], marks=marks)
