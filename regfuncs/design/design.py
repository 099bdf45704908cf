"""A model's data, ready to fit, with what is needed to name its parts and to code new rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..cells.columns import Column, Frame
from ..cells.names import listed, name_key
from ..cells.ranges import Range, read_like
from ..cells.shapes import shape
from ..errors import RegfuncsError, counted, quote
from ..stats.solver.data import Data
from .encoding import Coding, Rows
from .terms import ModelSpec

INTERCEPT = "Intercept"


@dataclass(frozen=True)
class NewRows:
    data: Data  # The complete rows.
    used: np.ndarray
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Design:
    spec: ModelSpec
    coding: Coding
    data: Data
    rows: Rows
    table: Mapping[int, Column]  # The columns that the user gave as x or as the table.
    by_rows: bool
    notes: tuple[str, ...]

    @property
    def response(self) -> str:
        return self.spec.response.name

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

    def row_number(self, position: int) -> int:
        """The number by which the user knows a fitted row, in the range or the file."""
        return self.rows.number(position)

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

    def with_terms(self, positions: Sequence[int]) -> "Design":
        """Some of the terms, on the same rows and with the same coding."""
        terms, columns = [], list[int]()
        for term in (self.coding.terms[position] for position in positions):
            terms.append(replace(term, columns=range(len(columns), len(columns) + len(term.columns))))
            columns += term.columns
        data = replace(
            self.data,
            x=self.data.x[:, columns],
            x_low=None if self.data.x_low is None else self.data.x_low[:, columns],
            powers=tuple(j for j, column in enumerate(columns) if column in self.data.powers),
        )
        spec = replace(self.spec, terms=tuple(self.spec.terms[position] for position in positions), title="")
        return replace(self, spec=spec, coding=Coding(tuple(terms)), data=data)

    def read_new(self, source: Range) -> NewRows:
        """Code new rows as the fitted ones were. Their columns are matched by label, or else by position."""
        needed = self.spec.columns
        frame, positions = self._read_matching(source, needed)
        if not frame.height:
            raise RegfuncsError("new_x is empty. Select the rows to predict for.")
        columns = {
            column: frame.columns[position] for column, position in zip(needed, positions, strict=True)
        }
        for column in columns.values():
            column.check()
        used = complete_rows(list(columns.values()), frame.height)
        x, x_low = self.coding.encode(Rows(columns, used, frame))
        notes = frame.notes
        if gaps := frame.height - len(x):
            notes += (f"No prediction was made for {counted(gaps, 'row')} of new_x with a missing value.",)
        return NewRows(Data(np.zeros(len(x)), x, self.data.intercept, x_low=x_low), used, notes)

    def _read_matching(self, source: Range, needed: Sequence[int]) -> tuple[Frame, Sequence[int]]:
        known = [self.table[column] for column in needed]
        # A single row as wide as the table is one of its rows, and not several values of a lone predictor.
        like_the_table = shape(source)[1] == len(self.table) > 1
        frame = read_like(source, "new_x", known, by_rows=self.by_rows or (False if like_the_table else None))
        width = len(frame.columns)
        keys = [name_key(column.name) for column in frame.columns]
        # The label of a lone column cannot put it in the wrong place.
        if frame.labelled and all(column.name for column in known) and not width == len(self.table) == 1:
            names = [column.name for column in frame.columns]
            if absent := [column.name for column in known if name_key(column.name) not in keys]:
                raise RegfuncsError(
                    f"new_x has no column labelled {quote(absent[0])}. Use the model's labels, or none.",
                    "#REF!",
                )
            return frame, [
                names.index(c.name) if c.name in names else keys.index(name_key(c.name)) for c in known
            ]
        if width == len(known) or not known:
            self._require_plain_order(needed)
            return frame, range(len(known))
        if width == len(self.table):  # Laid out as the whole table is.
            frame = read_like(source, "new_x", list(self.table.values()), by_rows=frame.by_rows)
            return frame, [list(self.table).index(column) for column in needed]
        names = [column.name for column in known if column.name]
        raise RegfuncsError(
            f"new_x has {counted(width, 'column')} but the model needs {len(known):,}"
            f"{': ' + listed(names, 4) if names else ''}. Select one for each predictor.",
            "#REF!",
        )

    def _require_plain_order(self, needed: Sequence[int]) -> None:
        """Unlabelled columns could follow the table's order or the model text's, so the two must agree."""
        if list(dict.fromkeys(variable.column for term in self.spec.terms for variable in term)) != list(
            needed
        ):
            raise RegfuncsError(
                "new_x has no labels, and the model text lists the predictors in another order than the table, "
                "so its columns are ambiguous. Include a row of labels in new_x.",
                "#REF!",
            )


def complete_rows(columns: Sequence[Column], height: int) -> np.ndarray:
    missing = np.zeros(height, bool)
    for column in columns:
        missing |= np.isnan(column.values)
    return ~missing
