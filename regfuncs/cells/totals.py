"""A totals row is no observation.

A row goes only if it is the sum or the mean of the rows that it covers in every column of numbers, and either its
label says so or an observation would hardly ever match so well. Where both readings are plausible, it is refused.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import RegfuncsError, quote
from .columns import Frame
from .sums import NO_MATCH, chance_of_match, likely_matches
from .total_labels import GRAND, STATISTIC, TOTAL, Label, total_labels

# Below these chances that an observation would match as well, a row goes, is refused, or stays with a note.
CERTAIN, PLAUSIBLE, NOTABLE = 1e-8, 1e-4, 2e-2


class Totals(NamedTuple):
    rows: Sequence[int]
    chance: float  # NO_MATCH for a row that is called a total, by `label`, and is none.
    label: str = ""
    columns: Sequence[int] = ()  # Where columns have totals of their own.


def without_totals(
    frame: Frame, *, ragged: bool = False, hint: Callable[[int], str] = lambda row: ""
) -> Frame:
    """Totals at the end are cut off. Those further up become missing, so that rows keep their places.

    `ragged` columns are samples, each of which may end in its own total. `hint` says how to end above a row.
    """
    columns, notes = list(frame.columns), []
    for rows, chance, label, own in find_totals(frame, ragged=ragged):
        row = f"Row {frame.row_number(rows[0])}" + (
            f" of {quote(frame.names('column {}')[own[0]])}" if own else ""
        )
        cure = f"Leave it out{hint(rows[0]) if rows[-1] == frame.height - 1 else ''}, or if it is an observation,"
        if chance == NO_MATCH:
            raise RegfuncsError(
                f"{row} is labelled {quote(label)}, but is no sum or average of other rows. {cure} rename it."
            )
        if CERTAIN <= chance < PLAUSIBLE:
            raise RegfuncsError(
                f"{row} looks like a total or average of other rows. {cure} move it in among them."
            )
        if chance >= PLAUSIBLE:
            notes.append(
                f"{row} equals the sum or average of the others, and was kept. If it is a total, omit it."
            )
            continue
        notes.append(
            f"{row} was left out as a totals row{f', with {len(rows) - 1:,} more' if rows[1:] else ''}."
        )
        for j in own or range(len(columns)):
            columns[j] = columns[j].cut(frame.height, rows)
    if not notes:
        return frame
    frame = replace(frame, columns=tuple(columns), notes=(*frame.notes, *notes), matrix=None, complete=False)
    return frame.head(np.flatnonzero(frame.filled).max(initial=-1) + 1)


def find_totals(frame: Frame, *, ragged: bool = False) -> list[Totals]:
    if frame.totals_checked or not frame.height:
        return []
    numeric = {j: column.values for j, column in enumerate(frame.columns) if column.levels is None}
    labels = total_labels(frame)
    if labels and (found := _agreeing(list(numeric.values()), labels, frame.filled)):
        return [found]
    by_end: dict[int, list[int]] = {}
    for j, values in numeric.items():
        end = (
            np.flatnonzero(~np.isnan(values)).max(initial=-1) + 1
            if ragged and math.isnan(values[-1])
            else frame.height
        )
        by_end.setdefault(end, []).append(j)
    by_end.pop(0, None)
    matches = [
        found._replace(columns=group if len(by_end) > 1 else ())
        for end, group in by_end.items()
        if (found := _unlabelled([numeric[j][:end] for j in group]))
    ]
    if len(matches) == len(by_end):  # Each bears the others out.
        matches = [found._replace(chance=math.prod(one.chance for one in matches)) for found in matches]
    return [found for found in matches if found.chance < NOTABLE]


def _unlabelled(numeric: Sequence[np.ndarray]) -> Totals | None:
    """The first row, or the last few. Where such a row is beyond doubt but cannot simply go, it is refused."""
    last = len(numeric[0]) - 1
    filled = [values for values in numeric if not math.isnan(values[last])] or numeric
    best = Totals([], NO_MATCH)
    for start in likely_matches(filled[0]):
        rows = [row for row in range(start, last + 1 if start else 1) if not math.isnan(filled[0][row])]
        chances = [_chance(numeric, row, [slice(start) if start else slice(1, None)]) for row in rows]
        if NO_MATCH not in chances and math.prod(set(chances)) < best.chance:
            best = Totals(rows, math.prod(set(chances)))
        elif chances[0] < PLAUSIBLE / 100:  # The rows below it may be other statistics, or more data.
            return Totals([start, last], CERTAIN)
    if best.rows or last < 4:
        return best if best.rows else None
    large = (one for one in filled if abs(one.item(last)) > 2 * max(map(abs, one[: min(last, 9)].tolist())))
    in_some_columns = math.prod(min(chance_of_match(one.item(last), one[:last]), 1) for one in large)
    return Totals([last], CERTAIN) if in_some_columns < PLAUSIBLE / 100 else None


def _agreeing(numeric: Sequence[np.ndarray], labels: dict[int, Label], filled: np.ndarray) -> Totals | None:
    """Check the labelled rows, taking back as data those that turn out to be, until the rest agree."""
    while checked := [row for row, label in labels.items() if not STATISTIC.fullmatch(label.key)]:
        data = np.setdiff1d(np.flatnonzero(filled), list(labels))
        places = np.searchsorted(data, list(labels))
        chances, wrong = dict[int, float](), dict[str, int]()
        for row in (row for row in checked if labels[row].key not in wrong):
            chances[row] = _chance(numeric, row, _covers(data, places, row))
            if not _agrees(labels[row], chances[row], any(not math.isnan(values[row]) for values in numeric)):
                wrong[labels[row].key] = row
        statistics = [row for row in labels if row not in checked]
        if statistics and checked[-1] < data.max(initial=0):  # They go only beside a total.
            observations = statistics
        elif (
            statistics
            and statistics[0] < checked[-1]
            and (wrong or _is_a_name(numeric, labels[statistics[0]].key, statistics[0], data))
        ):
            observations = statistics[:1]
        else:
            observations = [
                row for row in checked if labels[row].key in wrong and not TOTAL.fullmatch(labels[row].key)
            ]
        if not observations and wrong:
            row = min(wrong.values())
            return Totals([row], NO_MATCH, labels[row].text)
        if not observations:
            chance = math.prod(min(chances[row], 1) * labels[row].factor for row in checked)
            return Totals(list(labels), chance)
        labels = {row: label for row, label in labels.items() if row not in set(observations)}
    return None


def _covers(data: np.ndarray, places: np.ndarray, row: int) -> Iterator[np.ndarray]:
    """The rows of `data` that a total may cover. `places` are where among them the totals stand."""
    here, (bounds, depths) = int(np.searchsorted(data, row)), np.unique(places, return_counts=True)
    for depth in (1, 2, 3):  # Where one group of groups ends, several totals stand together.
        yield data[bounds[(bounds < here) & (depths >= depth)].max(initial=0) : here]
    yield from (data[:here], data[here : bounds[bounds > here].min(initial=len(data))], data)


def _chance(numeric: Sequence[np.ndarray], row: int, covers: Iterable[np.ndarray | slice]) -> float:
    filled = [values for values in numeric if not math.isnan(values[row])]
    for rows in covers:
        if NO_MATCH not in (
            chances := [chance_of_match(values.item(row), values[rows]) for values in filled]
        ):
            return math.prod(chances)
    return NO_MATCH


def _agrees(label: Label, chance: float, has_figures: bool) -> bool:
    """A label that only hints needs a match that says something."""
    if GRAND.fullmatch(label.key) or not has_figures:
        return bool(TOTAL.fullmatch(label.key))
    return chance < (0.2 if label.factor else NO_MATCH)


def _is_a_name(numeric: Sequence[np.ndarray], key: str, row: int, data: np.ndarray) -> bool:
    """Max and Min are people too: if the row is no extreme, or the total below it counts it."""
    extreme = {"max": np.nanmax, "min": np.nanmin}.get(key)
    filled = [values for values in numeric if not math.isnan(values[row]) and np.isfinite(values[data]).any()]
    is_counted = all(math.isclose(one[row + 1], np.nansum(one[data]) + one[row]) for one in filled)
    return bool(extreme) and (is_counted or any(extreme and one[row] != extreme(one[data]) for one in filled))
