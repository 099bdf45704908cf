"""A model's data, ready to fit, with what is needed to name its parts and to code new rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..cells.categories import as_written
from ..cells.columns import Column, Frame
from ..cells.grids import Range
from ..cells.missing import MissingCodes
from ..cells.names import listed, name_key
from ..cells.ranges import read_like
from ..errors import RegfuncsError, counted, quote
from ..stats.solver.data import Data
from .encoding import Coding, plan_coding
from .naming import ModelNames
from .new_weights import new_row_weights, weights_label
from .rows import Rows, choose_rows
from .terms import ModelSpec
from .transforms import Centres, transform

INTERCEPT = "Intercept"


@dataclass(frozen=True)
class NewRows:
    data: Data  # The complete rows.
    used: np.ndarray
    notes: tuple[str, ...]
    weights: np.ndarray | None = None  # Of the complete rows, if any were given; NaN for a row that has none.


@dataclass(frozen=True)
class Design:
    spec: ModelSpec
    coding: Coding
    data: Data
    rows: Rows
    centres: Centres
    missing: MissingCodes
    notes: tuple[str, ...]
    weights_label: str = ""  # Under which new rows may bring their weights.
    cluster: Column | None = None  # An id for each row of the input.

    @property
    def response(self) -> str:
        return self.spec.response.name

    @property
    def label(self) -> str:
        """The model's name in a comparison."""
        names = ModelNames(self.rows.frame.names(""))
        return self.spec.title or names.name(self.spec.terms, self.spec.intercept)

    @cached_property
    def names(self) -> list[str]:
        """A name for each parameter."""
        return [INTERCEPT] * self.data.intercept + self.coding.names

    @property
    def used(self) -> np.ndarray:
        """Which rows of the input were fitted."""
        return self.rows.used

    @property
    def rows_left_out(self) -> int:
        return len(self.used) - self.data.rows

    def place(self, position: int) -> str:
        """Where the user finds a fitted row: on the sheet or in the file, and in the report's listing."""
        frame, row = self.rows.frame, int(np.flatnonzero(self.used)[position])
        line = frame.lines[1]
        if row < len(frame.sheet_rows):
            where = f"row {frame.sheet_rows[row]} of the sheet"
            if frame.by_rows:
                from xlsxwriter.utility import xl_col_to_name

                where = f"column {xl_col_to_name(frame.sheet_rows[row] - 1)} of the sheet"
        else:
            where = f"{line} {frame.row_number(row)} of the {'data' if frame.row_numbers is None else 'file'}"
        return f"{where} (observation {self.observation_numbers[row]})"

    @property
    def observation_numbers(self) -> np.ndarray:
        """Each input row's place among the rows of data, counting a file's empty rows."""
        frame, count = self.rows.frame, len(self.used)
        if frame.row_numbers is None:
            return np.arange(1, count + 1)
        return frame.row_numbers[:count] - frame.first_row + 1

    def by_input_row(self, values: np.ndarray) -> np.ndarray:
        """Values for the fitted rows, with NaN in the place of each row that was left out."""
        spread = np.full(len(self.used), np.nan)
        spread[self.used] = values
        return spread

    def submodel(self, positions: Sequence[int]) -> "Design":
        """Some of the terms, on the same rows, coded as they would be if they were typed alone."""
        spec = replace(self.spec, terms=tuple(self.spec.terms[position] for position in positions), title="")
        coding = plan_coding(spec, self.rows)
        x, x_low = coding.encode(self.rows)
        data = replace(self.data, x=x, x_low=x_low, powers=coding.powers)
        return replace(self, spec=spec, coding=coding, data=data)

    def read_new(self, source: Range, weights: Range | None = None) -> NewRows:
        """Code new rows as the fitted ones were. Their columns are matched by label, or else by position.

        Their weights are `weights`, or else their column under the label of the fitted weights.
        """
        frame, columns = self._matching_columns(source)
        if not frame.height:
            raise RegfuncsError("new_x is empty. Select the rows to predict for.")
        variables, categorical, used = {}, self.coding.categorical, np.ones(frame.height, bool)
        for variable in self.spec.variables:
            column = columns[variable.column]
            if variable in categorical:
                column = as_written(column, self.rows.variables[variable].column.levels or ())
            elif column.levels:
                raise RegfuncsError(
                    f"new_x has {quote(column.levels[0])} for {quote(variable.name)}, which needs a number."
                )
            column.check()
            variables[variable] = transform(replace(variable, as_categories=False), column, self.centres)
            used &= ~np.isnan(variables[variable].values)
        x, x_low = self.coding.encode(Rows(variables, used, frame))
        notes = frame.notes
        if gaps := frame.height - len(x):
            notes += (f"No prediction was made for {counted(gaps, 'row')} of new_x with a missing value.",)
        data = Data(np.zeros(len(x)), x, self.data.intercept, x_low=x_low)
        if weights is None and self.data.weights is None:
            return NewRows(data, used, notes)
        values, note = new_row_weights(weights, self.weights_label, frame, used)
        return NewRows(data, used, (*notes, note), values)

    def _matching_columns(self, source: Range) -> tuple[Frame, dict[int, Column]]:
        """New rows, and their column for each of the model's."""
        needed, fitted = self.spec.columns, self.rows.frame
        table = sorted({*self.spec.offered, *needed})
        known = [fitted.columns[j] for j in needed]
        # A single row as wide as the table is one of its rows, and not several values of a lone predictor.
        like_the_table = source.width == len(table) > 1
        by_rows = fitted.by_rows or (False if like_the_table else None)
        frame = read_like(source, "new_x", known, self.missing, by_rows=by_rows)
        width, names = len(frame.columns), frame.names("")
        # The label of a lone column cannot put it in the wrong place.
        if frame.labelled and all(column.name for column in known) and not width == len(table) == 1:
            keys = list(map(name_key, names))
            if absent := [column.name for column in known if name_key(column.name) not in keys]:
                raise RegfuncsError(
                    f"new_x has no column labelled {quote(absent[0])}. Use the model's labels, or none.",
                    "#REF!",
                )
            places = [names.index(c.name) if c.name in names else keys.index(name_key(c.name)) for c in known]
        elif width == len(known) or not known:
            # Unlabelled columns could follow the table's order or the model text's, so the two must agree.
            if list(dict.fromkeys(variable.column for variable in self.spec.variables)) != needed:
                raise RegfuncsError(
                    "new_x has no labels, and the model text lists the predictors in another order than the table, "
                    "so its columns are ambiguous. Include a row of labels in new_x.",
                    "#REF!",
                )
            places = list(range(len(known)))
        elif width == len(table):
            places = [table.index(j) for j in needed]
        else:
            names = [column.name for column in known if column.name]
            raise RegfuncsError(
                f"new_x has {counted(width, 'column')} but the model needs {len(known):,}"
                f"{': ' + listed(names, 4) if names else ''}. Select one for each predictor.",
                "#REF!",
            )
        return frame, {j: frame.columns[place] for j, place in zip(needed, places, strict=True)}


def build_designs(
    specs: Sequence[ModelSpec],
    table: Frame,
    companions: Mapping[str, Column],
    matrices: Mapping[tuple[int, ...], np.ndarray | None],
    missing: MissingCodes,
    within: np.ndarray | None = None,
) -> list[Design]:
    """Transform whole columns, choose the rows that all the models can use, and code each model's terms.

    `matrices` holds runs of the table's columns as one array, which a model of just those need not copy.
    `within` marks the only rows to consider, such as a group's.
    """
    response, weights = specs[0].response, companions.get("weights")
    cluster = companions.get("cluster")
    if words := table.columns[response.column].levels:
        table.columns[response.column].check()
        raise RegfuncsError(
            f"The response {quote(response.name)} holds words or codes such as {quote(words[0])}, but regression "
            "needs numbers. Choose a column of numbers."
        )
    needed = dict.fromkeys([response, *(variable for spec in specs for variable in spec.variables)])
    centres: Centres = {}
    variables = {v: transform(v, table.columns[v.column], centres) for v in needed}
    used, row_notes = choose_rows(variables, table, weights, companions.get("include"), within, cluster)
    if centres and not used.all():  # A variable is centred on the rows that are fitted.
        centres = {}
        variables = {v: transform(v, table.columns[v.column], centres, used) for v in needed}
    rows = Rows(variables, used, table, tuple(row_notes))
    y = rows.numbers(response).high
    columns = [*(found.column for found in variables.values()), *companions.values()]
    notes = (*table.notes, *(note for column in columns for note in column.notes), *row_notes)

    def design(spec: ModelSpec) -> Design:
        coding = plan_coding(spec, rows)
        matrix = matrices.get(tuple(term[0].column for term in spec.terms))
        x, x_low = (
            (rows.take(matrix[: table.height]), None)
            if matrix is not None and coding.is_plain
            else coding.encode(rows)
        )
        data = Data(
            y, x, spec.intercept, rows.take(weights.values) if weights else None, x_low, coding.powers
        )
        own_notes = (*notes, *spec.notes, *coding.notes(baselines=False))
        return Design(
            spec, coding, data, rows, centres, missing, own_notes, weights_label(weights, table), cluster
        )

    return list(map(design, specs))
