"""The arguments of a model function become designs: from ranges for y and x, or from model texts and a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from .. import limits
from ..cells.columns import Column, Frame
from ..cells.grids import is_blank, used_height
from ..cells.labels import is_word
from ..cells.names import find_column
from ..cells.ranges import Range, read_ranges
from ..cells.survey import spelled
from ..cells.values import Grid
from ..errors import RegfuncsError, counted, quote
from ..stats.solver.data import Data
from .design import Design
from .encoding import evaluate, plan_coding
from .parser import parse_model, suits
from .rows import RowChoice, choose_rows
from .terms import ModelSpec, Variable


@dataclass(frozen=True)
class ModelOptions:
    const: bool = True
    weights: Range | None = None
    labels: bool | None = None
    include: Range | None = None


@dataclass(frozen=True)
class _Source:
    """The ranges of one call, with all their columns numbered in one run."""

    frames: Mapping[str, Frame]
    columns: Sequence[Column]
    offered: Mapping[str, Sequence[int]]  # Each range's columns, less any named as weights or as the filter.
    weights: Column | None
    include: Column | None


def read_designs(ranges: Mapping[str, Range | None], options: ModelOptions) -> list[Design]:
    """One design for each model, all on the rows that are complete for all of them.

    `ranges` is y followed by each x, or else model texts and the table that they refer to.
    """
    given = {name: source for name, source in ranges.items() if source is not None}
    texts = {name: found for name, source in given.items() if (found := model_texts(source))}
    data = {name: source for name, source in given.items() if name not in texts}
    if not data:
        raise RegfuncsError("Model text needs a table. After it, select all the columns with their labels.")
    if texts and options.labels is None and not isinstance(next(iter(data.values())), Frame):
        options = replace(options, labels=True)
    if len(data) > 1 and (name := _lone_text(next(iter(data.values())))):
        raise RegfuncsError(
            f'y is the text {quote(name)}. Give a range, or model text such as "Price ~ Color".'
        )
    typed = list(chain.from_iterable(texts.values()))
    in_rows = bool(typed) and all(_is_labelled_down_its_side(table, typed[0]) for table in data.values())
    source = _read_source(data, options, in_rows or None)
    if typed:
        source = _as_one_table(source)
        specs = _typed_models(typed, source, options.const)
    else:
        specs = _selected_models(source, options.const)
    return _designs(specs, source)


def model_texts(source: Range) -> list[str]:
    """The models in a range of texts, which may have a heading and blanks. Empty if it is data."""
    if not isinstance(source, Grid):
        return []
    if not any(isinstance(cell, str) and "~" in cell for cell in islice(chain.from_iterable(source.rows), 8)):
        return []
    cells = [cell for row in source.rows[: used_height(source.rows)] for cell in row if not is_blank(cell)]
    texts = [cell for cell in cells if isinstance(cell, str)]
    if len(texts) < len(cells) or 2 * sum("~" in text for text in texts) < len(texts):
        return []
    limits.require_within(len(texts), limits.MODELS, "models", "Compare fewer, or use BICSEARCH.")
    return texts if "~" in texts[0] else texts[1:]


def _is_labelled_down_its_side(table: Range, text: str) -> bool:
    """Whether a model's labels are in the table's first column, and not in its first row."""
    if not isinstance(table, Grid) or table.height > limits.SHEET_COLUMNS:
        return False
    top = table.rows[0]
    suits_top = suits(text, list(map(spelled, top)))
    if suits_top and all(map(is_word, top)):
        return False
    side = [row[0] for row in table.rows]
    # "y ~ ." suits both if y is the corner cell. Then the labels are the line that holds only words.
    return (not suits_top or all(map(is_word, side))) and suits(text, list(map(spelled, side)))


def _lone_text(source: Range | None) -> str | None:
    if isinstance(source, Grid) and (source.height, source.width) == (1, 1):
        cell = source.rows[0][0]
        return cell if isinstance(cell, str) and not is_blank(cell) else None
    return None


def _read_source(data: Mapping[str, Range], options: ModelOptions, by_rows: bool | None) -> _Source:
    companions = {"weights": options.weights, "include": options.include}
    named = {role: name for role, source in companions.items() if (name := _lone_text(source))}
    selected = {
        role: source
        for role, source in companions.items()
        if source is not None and role not in named and not _is_one_blank(source)
    }
    frames = read_ranges({**data, **selected}, labels=options.labels, by_rows=by_rows)
    columns: list[Column] = []
    offered: dict[str, Sequence[int]] = {}
    for name in data:
        offered[name] = range(len(columns), len(columns) + len(frames[name].columns))
        columns += frames[name].columns
    found = {role: _only_column(frames[role], role) for role in selected}
    for role, name in named.items():
        labels = list(dict.fromkeys(column.name for column in columns))
        label = labels[find_column(labels, name)]
        found[role] = next(column for column in columns if column.name == label)
        offered = {
            key: [j for j in js if columns[j].name != label or key == "y"] for key, js in offered.items()
        }
    return _Source(frames, columns, offered, found.get("weights"), found.get("include"))


def _is_one_blank(source: Range) -> bool:
    return (
        isinstance(source, Grid) and (source.height, source.width) == (1, 1) and is_blank(source.rows[0][0])
    )


def _only_column(frame: Frame, name: str) -> Column:
    if len(frame.columns) != 1:
        raise RegfuncsError(f"{name} has {counted(len(frame.columns), 'column')}. Select just one.", "#REF!")
    return frame.columns[0]


def _selected_models(source: _Source, const: bool) -> list[ModelSpec]:
    y_name, *x_names = source.offered
    response = Variable(0, _only_column(source.frames[y_name], y_name).name or "Y")
    specs = []
    for number, name in enumerate(x_names, 1):
        positions = source.offered[name]
        limits.require_within(len(positions), limits.MODEL_COLUMNS, "model columns", "Use fewer predictors.")
        labels = [source.columns[j].name for j in positions]
        terms = tuple(
            (Variable(j, label or f"X Variable {place}"),)
            for place, (j, label) in enumerate(zip(positions, labels, strict=True), 1)
        )
        specs.append(ModelSpec(response, terms, const, title="" if all(labels) else f"Model {number}"))
    return specs


def _as_one_table(source: _Source) -> _Source:
    """Several ranges side by side. A column that was selected twice counts once."""
    columns, first = list(source.columns), dict[str, Column]()
    for j, column in enumerate(columns):
        twin = first.setdefault(column.name, column)
        if twin is not column and np.array_equal(twin.values, column.values, equal_nan=True):
            columns[j] = Column("", np.full(len(column.values), np.nan))
    *_, last = source.offered
    return replace(
        source, columns=columns, offered={last: list(chain.from_iterable(source.offered.values()))}
    )


def _typed_models(texts: Sequence[str], source: _Source, const: bool) -> list[ModelSpec]:
    (offered,) = source.offered.values()
    names = [column.name for column in source.columns]
    empty = {j for j in offered if source.columns[j].is_empty}
    usable = [j for j in offered if names[j] and j not in empty and not source.columns[j].is_identifier]
    skipped = [j for j in sorted(set(offered) - set(usable)) if names[j] or j not in empty]
    specs = [parse_model(text, names, usable, skipped, const) for text in texts]
    for spec in specs:
        if spec.response != specs[0].response:
            raise RegfuncsError(
                f"The models have different responses, {quote(specs[0].response.name)} and "
                f"{quote(spec.response.name)}, so their fits cannot be compared. Use the same one in all."
            )
    return specs


def _designs(specs: Sequence[ModelSpec], source: _Source) -> list[Design]:
    response = specs[0].response
    words = source.columns[response.column].levels
    if words:
        source.columns[response.column].check()
        raise RegfuncsError(
            f"The response {quote(response.name)} holds words such as {quote(words[0])}, but regression needs "
            "numbers. Choose a column of numbers."
        )
    variables = [response, *(variable for spec in specs for term in spec.terms for variable in term)]
    names = {v.column: source.columns[v.column].name or v.name for v in variables}
    needed = {j: source.columns[j] for j in names}
    choice = choose_rows(needed, names, list(source.frames.values()), source.weights, source.include)
    y = evaluate(response, choice.rows).high
    notes = (*(note for frame in source.frames.values() for note in frame.notes), *choice.notes)
    tables = list(source.offered)[1:] or list(source.offered) * len(specs)
    return [_design(spec, y, choice, source, table, notes) for spec, table in zip(specs, tables, strict=True)]


def _design(
    spec: ModelSpec, y: np.ndarray, choice: RowChoice, source: _Source, table: str, notes: tuple[str, ...]
) -> Design:
    frame, coding = source.frames[table], plan_coding(spec, choice.rows)
    offered = list(source.offered[table])
    whole_frame = [term[0].column for term in spec.terms] == offered and len(offered) == len(frame.columns)
    if frame.matrix is not None and coding.is_plain and whole_frame:
        x, x_low = frame.matrix if len(y) == frame.height else frame.matrix[choice.rows.used], None
    else:
        x, x_low = coding.encode(choice.rows)
    data = Data(y, x, spec.intercept, choice.weights, x_low, coding.powers)
    columns = {j: source.columns[j] for j in sorted({*offered, *spec.columns})}
    return Design(
        spec,
        coding,
        data,
        choice.rows,
        columns,
        frame.by_rows,
        (*notes, *spec.notes, *coding.notes(baselines=False)),
    )
