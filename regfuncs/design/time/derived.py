"""Columns that model text makes from the table's: lags, a trend, seasons, and arithmetic on several columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...cells.columns import Column, Faults, Frame
from ...cells.dates import MONTHS, WEEKDAYS
from ...errors import RegfuncsError, quote, quote_call
from ..expressions.evaluation import evaluate
from ..expressions.tree import NEGATE, Call, Constant, Name, Node, call, names_in, parts
from ..terms import Variable
from ..text.variables import LAGS, SEASONS, TREND
from ..transforms import Centres, require_numbers, settled
from .calendars import months_of, weekdays_of
from .time_columns import holds_dates
from .timeline import Timeline, find_timeline, groups_of

_SEASON_NAMES = {"month": MONTHS, "quarter": ("q1", "q2", "q3", "q4"), "weekday": WEEKDAYS}


def lags_in(node: Node) -> set[tuple[int, int]]:
    """Each column of the table that is read, with how many periods back."""
    match node:
        case Name(column):
            return {(column, 0)}
        case Call("lag" | "diff" as function, (inside, Constant(count))):
            found = lags_in(inside)
            return {(j, back + int(count)) for j, back in found} | (found if function == "diff" else set())
        case Call(_, arguments):
            return set().union(*map(lags_in, arguments))
    return set()


def is_a_change(variable: Variable) -> bool:
    """Whether it is made from one column and its earlier values, as diff(log(y)) is."""
    read = lags_in(variable.source)
    return len(read) > 1 and len({column for column, _ in read}) == 1


def base_column(variable: Variable) -> int:
    """The column of which it is a transform or a change."""
    return min(lags_in(variable.source))[0] if is_a_change(variable) else variable.column


def calls_in(variables: Iterable[Variable], functions: Sequence[str]) -> list[Call]:
    nodes = (part for variable in variables if variable.derived for part in parts(variable.source))
    return [node for node in nodes if isinstance(node, Call) and node.function in functions]


def needs_time(*variables: Variable) -> bool:
    return bool(calls_in(variables, (*LAGS, TREND.function)))


def model_timeline(table: Frame, variables: Sequence[Variable], time_column: str | None) -> Timeline:
    """The response comes first in `variables`."""
    named = {variable.derived.units for variable in variables if variable.derived} - {()}
    if len(set(map(frozenset, named))) > 1:
        raise RegfuncsError("The lags are taken within different columns. Name the same ones in each.")
    dates = [j for season in calls_in(variables, SEASONS) for j in names_in(season)]
    return find_timeline(table, time_column, min(named, default=()), names_in(variables[0].source), dates)


@dataclass(frozen=True)
class Derivation:
    """Works on whole columns. A mean that `centres` lacks is taken over the rows `used`."""

    columns: Mapping[int, Column]
    height: int
    timeline: Timeline | None
    centres: Centres
    used: np.ndarray | None = None
    _earlier: dict[int, np.ndarray] = field(default_factory=dict)

    def earlier(self, count: int) -> np.ndarray:
        assert self.timeline
        if count not in self._earlier:
            units = groups_of([self.columns[j].values for j in self.timeline.units], self.height)
            self._earlier[count] = self.timeline.earlier(count, units)
        return self._earlier[count]

    def lacks_a_lag(self, variables: Iterable[Variable]) -> np.ndarray | None:
        """The rows for which an earlier period has no row. None if there are no lags."""
        backs = {back for v in variables if v.derived for _, back in lags_in(v.source) if back}
        if not backs or not self.timeline:
            return None
        return np.any([self.earlier(back) < 0 for back in backs], axis=0) & ~np.isnan(self.timeline.periods)

    def of(self, variable: Variable) -> Column:
        """The column to which a variable's steps apply."""
        if not variable.derived:
            return self.columns[variable.column]
        column = self.column(variable.source, variable.name)
        if variable.as_categories and len(rows := np.flatnonzero(np.isinf(column.values))):
            sentence = (
                f"{quote(variable.name)} is undefined in some rows. Leave them out or change the model."
            )
            column = replace(column, faults=(*column.faults, Faults.saying(rows, sentence)))
        return replace(column, name=variable.derived.name)

    def column(self, node: Node, name: str) -> Column:
        match node:
            case Name(position):
                return self.columns[position]
            case Call("trend"):
                assert self.timeline
                return Column("", self.timeline.trend)
            case Call("lag", (inside, Constant(count))):
                return moved(self.column(inside, name), self.earlier(int(count)))
            case Call("diff", (inside, Constant(count))):
                now = self.column(inside, name)
                both = [now, moved(now, self.earlier(int(count)))]
                return self._arithmetic(call("-", Name(0), Name(1)), lambda part: both[part == Name(1)], name)
            case Call(function, (inside,)) if function in SEASONS:
                return _season(function, self.column(inside, name))
        return self._arithmetic(self.settled(node, name), lambda part: self.column(part, name), name)

    def settled(self, node: Node, name: str) -> Node:
        return settled(node, lambda part: self.column(part, name).values, self.centres, self.used)

    def _arithmetic(self, node: Node, find: Callable[[Node], Column], name: str) -> Column:
        read: list[Column] = []

        def lookup(part: Node) -> np.ndarray:
            read.append(column := find(part))
            require_numbers(column, name)
            return column.values

        values = evaluate(node, lookup).high + np.zeros(self.height)
        faults = tuple(fault for column in read for fault in column.faults if len(fault.rows))
        return Column(
            "", values, faults=faults, notes=tuple(dict.fromkeys(n for one in read for n in one.notes))
        )

    def undo(self, node: Node, values: np.ndarray, rows: np.ndarray, name: str) -> np.ndarray:
        """What the one column in `node` must be in these rows, for `node` to have these values."""
        match node:
            case Name():
                return values
            case Call("diff", (inside, count)):
                return self.undo(
                    inside, values + self.column(call("lag", inside, count), name).values[rows], rows, name
                )
            case Call(function, arguments):
                places = [k for k, one in enumerate(arguments) if any(not back for _, back in lags_in(one))]
                if len(places) == 1 and (inverse := _INVERSES.get((function, places[0]))):
                    others = [
                        self.column(one, name).values[rows]
                        for one in arguments
                        if one is not arguments[places[0]]
                    ]
                    sought, found = arguments[places[0]], inverse(values, *others)
                    is_odd_power = function == "^" and bool(((others[0] > 0) & (others[0] % 2 == 1)).all())
                    if is_odd_power or (function, places[0]) not in (("^", 0), ("/", 1)):
                        return self.undo(sought, found, rows, name)
                    # The other powers fold or break at 0, so they are undone only on its positive side.
                    if not (self.column(sought, name).values < 0).any():
                        return self.undo(sought, np.where(found < 0, np.inf, found), rows, name)
        raise RegfuncsError(
            f"{quote(name)} cannot be turned back into the column's own units. Use log, sqrt, a power or diff."
        )


# By function, and which argument is sought: that argument, from the result and the other argument.
_INVERSES: dict[tuple[str, int], Callable[..., np.ndarray]] = {
    ("log", 0): np.exp,
    ("log10", 0): lambda result: 10**result,
    ("sqrt", 0): lambda result: np.maximum(result, 0) ** 2,
    ("exp", 0): lambda result: np.log(np.maximum(result, 0)),
    (NEGATE, 0): np.negative,
    ("+", 0): np.subtract,
    ("+", 1): np.subtract,
    ("-", 0): np.add,
    ("-", 1): lambda result, other: other - result,
    ("*", 0): np.divide,
    ("*", 1): np.divide,
    ("/", 0): np.multiply,
    ("/", 1): lambda result, other: other / result,
    ("^", 0): lambda result, power: np.where(
        power % 2 == 1, np.sign(result) * abs(result) ** (1 / power), np.maximum(result, 0) ** (1 / power)
    ),
}


def moved(column: Column, sources: np.ndarray) -> Column:
    """Each row takes the value of the row in `sources`, and its fault. -1 gives a gap."""

    def moved_fault(fault: Faults) -> Faults:
        return Faults(
            np.flatnonzero(np.isin(sources, fault.rows)), lambda row: fault.explain(int(sources[row]))
        )

    values = np.append(column.values, np.nan)[sources]
    return replace(column, values=values, faults=tuple(map(moved_fault, column.faults)), cells=())


def _season(function: str, dates: Column) -> Column:
    if not holds_dates(dates):
        raise RegfuncsError(
            f"{function}( ) needs dates, and {quote(dates.name)} holds none. To use it as categories, write "
            f"{quote_call('C', dates.name, 40)}."
        )
    values, known = np.full(len(dates.values), np.nan), np.isfinite(dates.values)
    if function == "weekday":
        values[known] = weekdays_of(dates.values[known])
    else:
        values[known] = months_of(dates.values[known]) % 12 // (3 if function == "quarter" else 1)
    levels = tuple(name.title() for name in _SEASON_NAMES[function])
    return Column("", values, levels, dates.faults, dates.notes, is_ordered=True)
