"""The columns of rows that were not fitted: those of new_x, and the periods after the last."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..cells.categories import as_written, find_level
from ..cells.columns import Column, Frame
from ..cells.grids import Range
from ..cells.missing import MissingCodes
from ..cells.names import listed, name_key
from ..cells.ranges import read_like
from ..errors import RegfuncsError, counted, quote
from .expressions.tree import names_in
from .terms import ModelSpec, Variable
from .time.derived import Derivation, lags_in, needs_time
from .time.timeline import Timeline
from .transforms import Centres


def matching_columns(
    source: Range, spec: ModelSpec, fitted: Frame, missing: MissingCodes, exposure: int | None
) -> tuple[Frame, dict[int, Column]]:
    """New rows, and their column for each of the table's that the model reads."""
    in_order = list(dict.fromkeys(j for variable in spec.variables for j in names_in(variable.source)))
    needed = sorted(in_order)
    table = sorted({*spec.offered, *needed})
    known = [fitted.columns[j] for j in needed]
    # A single row as wide as the table is one of its rows, and not several values of a lone predictor.
    with_exposure = sorted({*table, *([] if exposure is None else [exposure])})
    like_the_table = source.width in (len(table), len(with_exposure)) and source.width > 1
    by_rows = fitted.by_rows or (False if like_the_table else None)
    frame = read_like(source, "new_x", known, missing, by_rows=by_rows)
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
        if in_order != needed:
            raise RegfuncsError(
                "new_x has no labels, and the model text lists the predictors in another order than the table, "
                "so its columns are ambiguous. Include a row of labels in new_x.",
                "#REF!",
            )
        places = list(range(len(known)))
    elif width == len(table):
        places = [table.index(j) for j in needed]
    elif width == len(with_exposure):
        raise RegfuncsError(
            "new_x has no labels, so it is unclear which column is the exposure. Include a row of labels in new_x.",
            "#REF!",
        )
    else:
        names = [column.name for column in known if column.name]
        raise RegfuncsError(
            f"new_x has {counted(width, 'column')} but the model needs {len(known):,}"
            f"{': ' + listed(names, 4) if names else ''}. Select one for each predictor.",
            "#REF!",
        )
    return frame, {j: frame.columns[place] for j, place in zip(needed, places, strict=True)}


def timed_columns(
    source: Range, spec: ModelSpec, timeline: Timeline, centres: Centres, missing: MissingCodes
) -> tuple[Frame, dict[int, Column]]:
    """New rows, and the column of each variable. One with a lag or trend is given under its own label, or else
    follows from the row's time, with earlier values from new_x or from the table."""
    table = timeline.table
    labels = dict(enumerate(table.names(""))) | {
        v.column: v.derived.name for v in spec.variables if v.derived
    }
    known = [Column(label, np.empty(0)) for label in labels.values()]
    frame = read_like(source, "new_x", known, missing, by_rows=table.by_rows)
    by_key = {_squeezed(column.name): column for column in frame.columns}
    by_key |= {column.name: column for column in frame.columns}
    given = {
        j: column
        for j, label in labels.items()
        if label and (column := by_key.get(label) or by_key.get(_squeezed(label)))
    }
    to_derive = [variable for variable in spec.variables if variable.column not in given]
    is_lagged = any(back for variable in to_derive for _, back in lags_in(variable.source))
    places = (*timeline.columns, *(timeline.units if is_lagged else ()))
    for variable in to_derive:
        if needs_time(variable) and not (timeline.clock and given.keys() >= set(places)):
            wanted = " and ".join(quote(labels[j], 24) for j in places)
            cure = f"labelled {wanted}, or one labelled" if timeline.clock else "labelled"
            raise RegfuncsError(
                f"The model goes by time, so new_x needs a column {cure} {quote(labels[variable.column])} that holds "
                "its values. Include the labels.",
                "#REF!",
            )
        if absent := sorted(j for j, back in lags_in(variable.source) if not back and j not in given):
            raise RegfuncsError(f"new_x has no column labelled {quote(labels[absent[0]])}. Add it.", "#REF!")
    derivation = _after_the_table(timeline, given, to_derive, places, centres, frame.height)
    for variable in to_derive:
        column = derivation.of(variable)
        given[variable.column] = replace(column, values=column.values[table.height :], faults=(), cells=())
    return frame, given


def _after_the_table(
    timeline: Timeline,
    given: Mapping[int, Column],
    variables: Sequence[Variable],
    places: Sequence[int],
    centres: Centres,
    count: int,
) -> Derivation:
    """The table with the new rows below it. Where both have a period, the new row counts."""
    table, times, gaps = timeline.table, np.full(count, np.nan), Column("", np.full(count, np.nan))
    lags = {pair for variable in variables for pair in lags_in(variable.source)}
    read = {*places, *(j for j, _ in lags)}
    columns = {j: _appended(table.columns[j], given.get(j, gaps)) for j in read}
    if timeline.clock and needs_time(*variables):
        times = timeline.clock.read([given[j] for j in timeline.columns])
    both = replace(timeline, times=np.append(timeline.times, times))
    derivation = Derivation(columns, table.height + count, both, centres)
    if backs := {back for _, back in lags if back}:
        latest = derivation.earlier(0)
        is_repeated = np.bincount(latest[table.height :] + 1, minlength=len(latest) + 1)[1:] > 1
        for back in backs:
            sources = derivation.earlier(back)[table.height :]
            if is_repeated[sources[sources >= 0]].any():
                raise RegfuncsError(
                    "new_x repeats a period that a later row's lag needs. Keep one row for it."
                )
        own = np.flatnonzero(latest[: table.height] >= table.height)
        for j in read - given.keys():
            columns[j].values[latest[own]] = columns[j].values[own]
    return derivation


def after_the_last(timeline: Timeline, count: int) -> tuple[Timeline, dict[int, Column]]:
    """The table with so many more periods, in which only the time is known."""
    table, longer = timeline.table, timeline.extended(count)
    columns = {j: _appended(one, Column("", np.full(count, np.nan))) for j, one in enumerate(table.columns)}
    if timeline.clock and count:
        for j, values in zip(
            timeline.columns, timeline.clock.write(longer.times[table.height :]), strict=True
        ):
            columns[j] = replace(columns[j], values=np.append(table.columns[j].values, values), cells=())
    return longer, columns


def _appended(column: Column, more: Column) -> Column:
    """A column with further rows, whose categories are matched with its own."""
    values, levels = more.values, column.levels
    if levels is None and more.levels:
        raise RegfuncsError(
            f"new_x has {quote(more.levels[0])} for {quote(column.name)}, which needs a number."
        )
    if levels is not None:
        more = as_written(more, levels)
        found = [find_level(levels, level) for level in more.levels or ()]
        codes = [len(levels) + k if code is None else code for k, code in enumerate(found)]
        values = np.array([*codes, np.nan])[np.nan_to_num(more.values, nan=-1).astype(int)]
        levels = (*levels, *(more.levels or ()))
    more.check()
    return replace(column, values=np.append(column.values, values), levels=levels)


def _squeezed(label: str) -> str:
    return "".join(name_key(label).split())
