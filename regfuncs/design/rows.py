"""Which rows a model uses: those that pass the filter, have weight and are complete."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from ..cells.columns import Column, Frame
from ..errors import RegfuncsError, counted, quote
from ..stats.double_double import Pair
from .clusters import require_ids_throughout
from .terms import Variable
from .transforms import Transformed


@dataclass(frozen=True)
class Rows:
    """A model's variables for every row of `frame`, and which of those rows are in use."""

    variables: Mapping[Variable, Transformed]
    used: np.ndarray
    frame: Frame
    notes: tuple[str, ...] = ()  # Why the others are not.
    derived: Mapping[int, Column] = field(default_factory=dict)

    def column(self, position: int) -> Column:
        """One of the table's, or one derived from them."""
        return self.derived.get(position) or self.frame.columns[position]

    @cached_property
    def count(self) -> int:
        return int(np.count_nonzero(self.used))

    @cached_property
    def _positions(self) -> np.ndarray:
        return self.used.nonzero()[0]

    def take(self, values: np.ndarray) -> np.ndarray:
        return values if not values.ndim or self.count == len(self.used) else values[self._positions]

    def numbers(self, variable: Variable) -> Pair:
        found = self.variables[variable]
        values = self.take(found.values)
        if not variable.is_plain:
            self.require_finite(values, variable.name, None if variable.derived else found.column)
        return Pair(values, self.take(found.low))

    def require_finite(self, values: np.ndarray, name: str, column: Column | None = None) -> None:
        if len(bad := np.flatnonzero(~np.isfinite(values))):
            value = f", where the value is {self.take(column.values)[bad[0]]:g}" if column else ""
            raise RegfuncsError(
                f"{quote(name)} is undefined or too large in row {self.number(bad[0]):,}{value}. "
                "Leave that row out or change the model.",
                "#NUM!",
            )

    def number(self, position: int) -> int:
        """The user's number for a row in use."""
        return self.frame.row_number(int(self._positions[position]))


def choose_rows(
    variables: Mapping[Variable, Transformed],
    frame: Frame,
    weights: Column | None,
    include: Column | None,
    within: np.ndarray | None,
    cluster: Column | None,
    lacks_a_lag: np.ndarray | None,
    exposure: Column | None,
) -> tuple[np.ndarray, list[str]]:
    """The rows to use, and notes. A cell that cannot be read is refused only in a row that the user wants."""
    wanted, notes = np.ones(frame.height, bool) if within is None else within.copy(), []

    def leave_out(rows: np.ndarray, reason: str) -> None:
        if count := int(np.count_nonzero(rows & wanted)):
            notes.append(f"{counted(count, 'row')} {'was' if count == 1 else 'were'} left out {reason}.")
            wanted[rows] = False

    if include:
        include.check()
        invalid = (include.values != 0) & (include.values != 1)
        _require_valid(include, invalid, "include", frame, "Use TRUE or FALSE for each row.", "#VALUE!")
        leave_out(include.values != 1, "by the row filter")
    if weights:
        weights.check(wanted)
        invalid = wanted & (weights.values < 0)
        _require_valid(
            weights, invalid, "weights", frame, "Weights must be numbers, and not negative.", "#NUM!"
        )
        leave_out(weights.values == 0, "for having a weight of zero")
    if exposure:
        exposure.check(wanted)
        counts_any = next(iter(variables.values())).values > 0  # The response is the first.
        invalid = wanted & ((exposure.values < 0) | ((exposure.values == 0) & counts_any))
        cure = "It must be a number above 0, or 0 where the count is 0 too."
        _require_valid(exposure, invalid, "exposure", frame, cure, "#NUM!")
        leave_out(~(exposure.values > 0), "for having no exposure or trials")
    for found in variables.values():
        found.column.check(wanted)
    if lacks_a_lag is not None:
        leave_out(lacks_a_lag, "because the earlier period that a lag needs is not in the data")
    if not frame.complete or any(variable.derived for variable in variables):
        before, gaps = (
            wanted.copy(),
            {variable: np.isnan(found.values) for variable, found in variables.items()},
        )
        leave_out(
            reduce(np.logical_or, [*gaps.values(), *([np.isnan(weights.values)] if weights else [])]),
            "because of missing values",
        )
        if 4 * np.count_nonzero(before & ~wanted) > np.count_nonzero(before):  # Enough to want the culprit.
            counts = {variable: int(np.count_nonzero(rows & before)) for variable, rows in gaps.items()}
            if counts[worst := max(counts, key=counts.__getitem__)]:
                notes.append(
                    f"{quote(variables[worst].column.name or worst.name)} has the most gaps: {counts[worst]:,}."
                )
    if cluster:
        cluster.check(wanted)
        require_ids_throughout(cluster, wanted)
        leave_out(np.isnan(cluster.values), "for having no cluster")
    if not np.count_nonzero(wanted):
        raise RegfuncsError(" ".join(["No rows are left to fit.", *notes, "Check the columns chosen."]))
    return wanted, notes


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
