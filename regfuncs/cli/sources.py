"""The options of a command line become a tool's arguments: columns of a file, and typed values."""

import csv
import os
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from ..cells.columns import Frame
from ..cells.identifiers import default_predictors, filled_columns
from ..cells.missing import UNDECLARED
from ..cells.names import find_column, name_key
from ..cells.ranges import COMPANIONS
from ..cells.samples import group_column, names_groups
from ..cells.text import readings
from ..cells.values import Rows
from ..design.clusters import require_one_label
from ..design.curves.curve import suits_curve
from ..design.text.conditions import is_condition, rows_where
from ..design.text.parser import require_tilde, suits
from ..errors import RegfuncsError, quote
from ..files.columns import FileColumns
from ..files.reading import FileTable, read_table
from ..files.row_kinds import is_number
from ..functions.catalogue import Tool
from ..functions.curves.arguments import read_start
from .options import (
    CURVE_TABLE,
    MAIN_RANGES,
    NEW_ROWS,
    NEW_WEIGHTS,
    START,
    TABLE,
    option,
    parameters,
    ranges,
    takes_several_models,
)

_FILE_NAME = re.compile(r"\.(?:csv|tsv|txt|xls[xmb]?|ods)$", re.IGNORECASE)
_PLAIN = re.compile(r"[-+.,\deE\s]+")


@dataclass
class Request:
    arguments: dict[str, Any] = field(default_factory=dict)
    source: FileTable | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)  # The names that each range came to.
    notes: list[str] = field(default_factory=list)


def read_request(tool: Tool, options: Namespace) -> Request:
    request = Request()
    read = {}  # A slip is refused before a long read.
    for parameter in parameters(tool):
        value = getattr(options, parameter.name)
        if value is not None and parameter.argument.kind != "range":
            read[parameter.name] = parameter.argument.read(value, option(parameter.name))
            request.arguments[parameter.name] = value
    names: dict[str, list[str]] = {}
    for parameter in ranges(tool):
        typed = getattr(options, parameter.name)
        if typed and parameter.name == NEW_ROWS:
            request.arguments[NEW_ROWS] = _new_rows(typed, options)
        elif typed and parameter.name in (NEW_WEIGHTS, START):
            request.arguments[parameter.name] = typed
        elif typed and parameter.argument.is_setting and (rows := _typed_numbers(typed, options)):
            request.arguments[parameter.name] = rows
        elif typed:
            names[parameter.name] = typed
    _require_one_model(tool, options, names)
    if options.file is None:
        if names:
            name, (typed, *_) = next(iter(names.items()))
            cure = "Type numbers, or give a file with that column."
            raise RegfuncsError(f"{option(name)} is {quote(typed)}. {cure}")
        return request

    condition = names.pop("include")[0] if is_condition(names.get("include", [""])[0], ()) else ""
    models = options.model or ([options.curve] if options.curve else [])
    start = read_start(request.arguments[START], option(START)) if START in request.arguments else None

    def is_suited(labels: list[str]) -> bool:
        may_be_a_curve = tool.takes(START)
        return all(
            suits(text, labels) or (may_be_a_curve and suits_curve(text, labels, start or ()))
            for text in models
        )

    request.source = read_table(
        options.file,
        wanted=[*chain(*names.values()), *_names_in(models)],
        suits=is_suited if models else None,
        sheet=options.sheet,
        block=options.range,
        encoding=options.encoding,
        decimal=options.decimal,
        date_order=options.dates,
        labels=options.labels,
        missing=read.get("missing") or UNDECLARED,
        totals="include" not in names,  # The row filter has the last word.
        ragged=not (models or tool.takes("y")),
    )
    frame = request.source.frame
    labels = frame.names("")
    if is_condition(condition, labels):  # The file's other columns are at hand only here.
        passing = Frame((rows_where(condition, frame),), labelled=True)
        request.arguments["include"] = FileColumns(passing)
    elif condition:
        names["include"] = [condition]
    for label in names.get("cluster", ()):
        require_one_label(label, labels)
    chosen = {name: [find_column(labels, text) for text in typed] for name, typed in names.items()}
    if twice := set(chosen.get("y", ())) & set(chosen.get("x", ())):
        raise RegfuncsError(f"{quote(labels[min(twice)])} is both --y and --x. Leave it out of --x.")
    if models:
        # Given by name, weights and a filter are left out of a model's ".".
        by_label = {parameter.name for parameter in ranges(tool) if parameter.argument.takes_label}
        for name, places in chosen.items():
            request.arguments[name] = (
                labels[places[0]] if name in by_label else FileColumns(frame.select(places))
            )
        if options.curve:
            request.arguments[CURVE_TABLE] = FileColumns(frame)
        else:
            request.arguments |= {"y": [[text] for text in models], "x": FileColumns(frame)}
    else:
        for name in MAIN_RANGES:
            if tool.takes(name) and name not in chosen:
                chosen[name], reasons = _other_columns(frame, chosen, name)
                request.notes += reasons
        if (by := read.get("by")) and names_groups(by):  # The group column goes with the values.
            values = chosen["x" if "x" in chosen else ranges(tool)[0].name]
            values += {group_column(labels, by)[0]} - set(values)
        request.arguments |= {name: FileColumns(frame.select(chosen[name])) for name in chosen}
    request.columns = {p.name: [labels[j] for j in chosen[p.name]] for p in ranges(tool) if p.name in chosen}
    return request


def _new_rows(typed: Sequence[str], options: Namespace) -> FileColumns | Rows:
    # A path that is too long, as typed rows may be, makes Path.is_file raise.
    if not any(os.path.isfile(text) or _FILE_NAME.search(text) for text in typed):  # noqa: PTH113
        return _typed_rows(typed, options)
    if len(typed) > 1:
        raise RegfuncsError(f"{option(NEW_ROWS)} is given more than once. Name one file.")
    table = read_table(typed[0], encoding=options.encoding, decimal=options.decimal, date_order=options.dates)
    return FileColumns(table.frame)


def _typed_rows(typed: Sequence[str], options: Namespace) -> Rows:
    """Commas part the cells, as spaces do between plain numbers, and semicolons part the rows."""

    def settled(text: str) -> str | float:
        """Text stays for the reader of cells, unless it has two readings and the command line settles them."""
        found = readings(name_key(text))
        return found.get(".", found.get(options.dates, text)) if len(found) > 1 else text

    lines = [line.strip() for line in ";".join(typed).split(";") if line.strip()]
    lines = [re.sub(r"\s*,\s*|\s+", ",", line) if _PLAIN.fullmatch(line) else line for line in lines]
    rows = [list(map(settled, next(csv.reader([line], skipinitialspace=True)))) for line in lines]
    return rows if len(set(map(len, rows))) == 1 else [[cell] for row in rows for cell in row]


def _typed_numbers(typed: Sequence[str], options: Namespace) -> Rows:
    rows = _typed_rows(typed, options)
    return rows if all(map(is_number, chain(*rows))) else []


def _require_one_model(tool: Tool, options: Namespace, names: dict[str, list[str]]) -> None:
    if not tool.takes("y"):
        return
    if options.model and names.keys() & {"y", "x"}:
        raise RegfuncsError("--model names its own columns. Leave out --y and --x.")
    if not options.model and "y" not in names:
        raise RegfuncsError('Name the column to explain with --y, or give --model such as "Price ~ Color".')
    if options.model and len(options.model) > 1 and not takes_several_models(tool):
        raise RegfuncsError("--model is given more than once. Give one, or use regfuncs compare.")
    for text in options.model or ():
        if not (tool.takes(START) and "=" in text):
            require_tilde(text)
    for name in COMPANIONS if tool.command == TABLE else ("y", *COMPANIONS):
        if len(names.get(name, ())) > 1:
            raise RegfuncsError(f"{option(name)} is given more than once. Name one column.")


def _names_in(models: Sequence[str]) -> list[str]:
    """Roughly, the columns of model text: enough to tell which table comes closest."""
    pieces = re.split(r"\w*\(|[-~=+*/:^,)`'\"]", "+".join(models))
    return [piece.strip() for piece in pieces if piece.strip(" .0123456789")] or list(models)


def _other_columns(frame: Frame, chosen: dict[str, list[int]], name: str) -> tuple[list[int], list[str]]:
    """The columns that no option names, less those that cannot be used. A tool skips words itself."""
    taken = {j for positions in chosen.values() for j in positions}
    others = {j: column for j, column in enumerate(frame.columns) if j not in taken}
    usable, reasons = default_predictors(others) if name == "x" else filled_columns(others)
    if not usable:
        sentences = ["The table has no other column to use.", *reasons, "Check --sheet and --range."]
        raise RegfuncsError(" ".join(sentences))
    return usable, reasons
