"""Anova: Two-Factor, with and without replication."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from ...cells.columns import Frame
from ...cells.grids import Range
from ...cells.identifiers import is_row_number
from ...cells.labels import is_word
from ...cells.samples import Samples, samples_of
from ...cells.totals import without_totals
from ...cells.values import is_blank, spelled
from ...errors import RegfuncsError, counted, quote
from ...output.tables import Table
from ...stats.samples.anova import TwoFactor
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .anova_tables import SUMMARY, add_anova, add_summary, no_error_notes, summary_of
from .options import Alpha, SeriesOptions

REPLICATED = Tool("Anova: Two-Factor With Replication", "anova2-replicated")
UNREPLICATED = Tool("Anova: Two-Factor Without Replication", "anova2", {"rows_per_sample": 1})

TwoWayTable = Annotated[
    Range, "Input range", "A full table: one factor down the rows, the other across the columns."
]
RowsPerSample = Annotated[
    int, "Rows per sample", "How many rows each level of the row factor takes. If omitted, one."
]
RowLabels = Annotated[
    bool | None,
    "Row labels",
    "TRUE if the first column holds labels. If omitted, it does when labels is TRUE, or it holds words, "
    "or its header alone is blank.",
]


@worksheet_function("RF_ANOVA2", category=TOOLPAK, tools=[REPLICATED, UNREPLICATED])
def two_factor_anova(
    data: TwoWayTable,
    rows_per_sample: RowsPerSample = 1,
    alpha: Alpha = 0.05,
    *,
    options: SeriesOptions,
    row_labels: RowLabels = None,
) -> Table:
    """Tests the effects of a row factor and a column factor, and with replication their interaction.

    The table must be balanced: every sample has the same number of rows, and every cell a value.
    """
    row_names, columns = _read(data, rows_per_sample, options, row_labels)
    anova = TwoFactor(np.column_stack(columns.columns), rows_per_sample)
    table = Table("Anova")
    if rows_per_sample == 1:
        add_summary(table.add_text(UNREPLICATED.title, "title"), "SUMMARY", row_names, anova.rows, gap=1)
        add_summary(table, None, columns.names, anova.columns, gap=1)
        effects = {"Rows": anova.between_rows, "Columns": anova.between_columns}
        error_name, error = "Error", anova.interaction
    else:
        _add_samples(table.add_text(REPLICATED.title, "title"), row_names, columns.names, anova)
        effects = {"Sample": anova.between_rows, "Columns": anova.between_columns}
        effects["Interaction"] = anova.interaction
        error_name, error = "Within", anova.within
    add_anova(table, effects, error_name, error, anova.total, alpha)
    return table.add_notes(columns.notes + no_error_notes(error))


def _add_samples(table: Table, row_names: list[str], column_names: list[str], anova: TwoFactor) -> None:
    statistics = [
        np.column_stack([of_cells.reshape(len(of_rows), -1), of_rows]).tolist()
        for of_cells, of_rows in zip(summary_of(anova.cells), summary_of(anova.rows), strict=True)
    ]
    rows: list[list[Any]] = [["SUMMARY", *column_names, "Total"]]
    samples = zip(row_names, *statistics, strict=True)
    for name, *figures in [*samples, ("Total", *summary_of(anova.columns))]:
        rows += [[name], *([label, *values] for label, values in zip(SUMMARY, figures, strict=True)), []]
    table.add(rows[:-1], gap=1)


def _read(
    data: Range, replicates: int, options: SeriesOptions, row_labels: bool | None
) -> tuple[list[str], Samples]:
    labels = options.labels
    if labels is None and data.rows[1:] and is_blank(data.rows[0][0]) and is_word(data.rows[1][0]):
        options = replace(options, labels=True)  # Beside a blank corner stand headers, even 2019 and 2020.
    frame = without_totals(options.frame(data, False))
    if not frame.height:
        raise RegfuncsError("data holds no numbers. Select the cells that hold the values.")
    notes: list[str] = []
    if row_labels is None:
        row_labels, notes = _judge_first_column(frame, replicates, bool(labels))
    variables = samples_of(frame.select(range(row_labels, len(frame.columns)))).without_margins()
    _require_balance(frame, replicates, row_labels)
    samples = frame.height // replicates
    if samples < 2 or len(variables.columns) < 2:
        raise RegfuncsError(
            f"data has {counted(samples, 'row' if replicates == 1 else 'sample')} and "
            f"{counted(len(variables.columns), 'column')} of numbers. Each factor needs at least 2.",
            "#REF!",
        )
    given = _sample_names(frame, replicates) if row_labels else [""] * samples
    if row_labels and replicates == 1 and len(set(given)) < samples:
        cure = "If several rows make one sample, give rows_per_sample."
        notes.append(f"Some row labels repeat or are blank. {cure}")
    default = "Row" if replicates == 1 else "Sample"
    names = [name or f"{default} {i}" for i, name in enumerate(given, 1)]
    return names, replace(variables, notes=variables.notes + notes)


def _judge_first_column(frame: Frame, replicates: int, labels: bool) -> tuple[bool, list[str]]:
    """Whether it holds row labels, and a note where there is room for doubt."""
    first, *others = frame.columns
    if first.levels is not None or (others and not first.name and all(column.name for column in others)):
        return True, []
    if labels or is_row_number(first) or (frame.labelled and _marks_samples(first.values, replicates)):
        return True, [f"{quote(first.name)} was read as row labels. If it is data, set row_labels to FALSE."]
    steps = np.diff(first.values)
    if len(steps) > 1 and first.values[0] % 1 == steps[0] % 1 == 0 < steps[0] and (steps == steps[0]).all():
        shown = ", ".join(map(spelled, first.values[:3].tolist()))
        note = f"The first column ({shown}…) was read as data. If it is labels, set row_labels to TRUE."
        return False, [note]
    return False, []


def _marks_samples(values: np.ndarray, replicates: int) -> bool:
    """Whether each sample starts with a number of its own, which its other rows all repeat or all omit."""
    if replicates == 1 or len(values) % replicates:
        return False
    samples = values.reshape(-1, replicates)
    starts, rest = samples[:, :1], samples[:, 1:]
    return bool(np.isnan(rest).all() or (rest == starts).all()) and len(np.unique(starts)) == len(starts)


def _require_balance(frame: Frame, replicates: int, row_labels: bool) -> None:
    """Columns of words may stand on either side of the numbers, but not among them."""
    numeric = [j for j, column in enumerate(frame.columns) if column.levels is None and j >= row_labels]
    for j in range(numeric[0], numeric[-1] + 1):
        column = frame.columns[j]
        gaps = np.isnan(column.values) | (column.levels is not None)
        if gaps.any():
            name = f" ({quote(column.name, 30)})" if column.name else ""
            raise RegfuncsError(
                f"There is no number in row {frame.row_number(int(gaps.argmax()))}, column {j + 1} of data{name}, "
                "so the table is unbalanced. Fill that cell, or fit the two factors with REGSTATS."
            )
    if frame.height % replicates:
        raise _uneven(
            f"data has {counted(frame.height, 'row')} of values, which do not divide into samples of "
            f"{replicates:,}: the last sample lacks row {frame.row_number(frame.height - 1) + 1}"
        )


def _uneven(cause: str) -> RegfuncsError:
    cure = "Check rows_per_sample: every sample needs the same number of rows."
    return RegfuncsError(f"{cause}. {cure}", "#REF!")


def _sample_names(frame: Frame, replicates: int) -> list[str]:
    """Labels that disagree with the size of a sample show that the table is unbalanced."""
    labels = list(map(frame.columns[0].text, range(frame.height)))
    if replicates == 1 or len(set(labels) - {""}) == len(labels):
        return labels[::replicates]
    names: list[str] = []
    for start in range(0, len(labels), replicates):
        own = [label for label in dict.fromkeys(labels[start : start + replicates]) if label]
        if len(own) > 1:
            place = f"in row {frame.row_number(labels.index(own[1], start))}, column 1 of data"
            raise _uneven(f"{quote(own[1], 30)} {place} starts within a sample of {replicates:,} rows")
        if names and names[-1] and own in ([], names[-1:]):
            place = f"in row {frame.row_number(start)}, column 1 of data"
            raise _uneven(f"{quote(names[-1], 30)} goes on {place}, past a sample of {replicates:,} rows")
        names.append(own[0] if own else "")
    return names
