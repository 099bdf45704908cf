"""The options of a command line become a tool's arguments: columns of a file, and typed values."""

import math
import re
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import limits
from ..cells.columns import Column, Frame
from ..cells.names import find_column, listed
from ..cells.ranges import COMPANIONS
from ..design.parser import require_tilde, suits
from ..errors import RegfuncsError, quote
from ..files.reading import FileTable, Wanted, read_table
from ..functions.arguments import Parameter
from ..functions.catalogue import Tool
from .options import MAIN_RANGES, MODELS, NEW_ROWS, has_parameter, option, parameters, ranges, takes_values


@dataclass
class Request:
    arguments: dict[str, Any] = field(default_factory=dict)
    source: FileTable | None = None
    columns: dict[str, list[str]] = field(default_factory=dict)  # The names that each range came to.
    notes: list[str] = field(default_factory=list)


def read_request(tool: Tool, options: Namespace) -> Request:
    request = Request()
    for parameter in parameters(tool):
        value = getattr(options, parameter.name)
        if value is not None and parameter.argument.kind != "range":
            parameter.argument.read(value, option(parameter.name))  # A slip is refused before a long read.
            request.arguments[parameter.name] = value
    names: dict[str, list[str]] = {}
    for parameter in ranges(tool):
        typed = getattr(options, parameter.name)
        if typed and (rows := _typed_values(parameter, typed)):
            request.arguments[parameter.name] = rows
        elif typed and parameter.name == NEW_ROWS:
            request.arguments[NEW_ROWS] = _new_rows(typed, options)
        elif typed:
            names[parameter.name] = typed
    _require_one_model(tool, options, names)
    if options.file is None:
        if names:
            name, (typed, *_) = next(iter(names.items()))
            raise RegfuncsError(
                f"{option(name)} is {quote(typed)}. Type numbers, or give a file with that column."
            )
        return request

    request.source = read_table(
        options.file,
        wanted=_wanted([name for typed in names.values() for name in typed], options.model),
        sheet=options.sheet,
        block=options.range,
        encoding=options.encoding,
        decimal=options.decimal,
        date_order=options.dates,
        labels=options.labels,
    )
    frame = request.source.frame
    labels = frame.names("")
    chosen = {name: [find_column(labels, text) for text in typed] for name, typed in names.items()}
    if twice := set(chosen.get("y", ())) & set(chosen.get("x", ())):
        raise RegfuncsError(f"{quote(labels[min(twice)])} is both --y and --x. Leave it out of --x.")
    if options.model:
        # Given by name, weights and a filter are left out of a model's ".".
        request.arguments |= {name: labels[chosen[name][0]] for name in chosen}
        request.arguments |= {"y": [[text] for text in options.model], "x": frame}
    else:
        for name in MAIN_RANGES:
            if has_parameter(tool, name) and name not in chosen:
                chosen[name] = _other_columns(frame, chosen, name == "x", request.notes)
        request.arguments |= {name: frame.select(positions) for name, positions in chosen.items()}
    request.columns = {p.name: [labels[j] for j in chosen[p.name]] for p in ranges(tool) if p.name in chosen}
    return request


def _new_rows(typed: Sequence[str], options: Namespace) -> Frame:
    if len(typed) > 1:
        raise RegfuncsError(f"{option(NEW_ROWS)} is given more than once. Name one file.")
    return read_table(
        Path(typed[0]), encoding=options.encoding, decimal=options.decimal, date_order=options.dates
    ).frame


def _typed_values(parameter: Parameter, typed: Sequence[str]) -> list[list[float]] | None:
    """Rows of numbers, if that is what was typed. Commas part the numbers, and semicolons the rows."""
    if not takes_values(parameter):
        return None
    try:
        rows = [
            [float(cell) for cell in re.split(r"\s*,\s*|\s+", row.strip())]
            for row in ";".join(typed).split(";")
        ]
    except ValueError:
        return None
    if not all(math.isfinite(cell) for row in rows for cell in row):
        return None
    return rows if len(set(map(len, rows))) == 1 else [[cell] for row in rows for cell in row]


def _require_one_model(tool: Tool, options: Namespace, names: dict[str, list[str]]) -> None:
    if not has_parameter(tool, "y"):
        return
    if options.model and names.keys() & {"y", "x"}:
        raise RegfuncsError("--model names its own columns. Leave out --y and --x.")
    if not options.model and "y" not in names:
        raise RegfuncsError('Name the column to explain with --y, or give --model such as "Price ~ Color".')
    if options.model and len(options.model) > 1 and not has_parameter(tool, MODELS):
        raise RegfuncsError("--model is given more than once. Give one, or use regfuncs compare.")
    for text in options.model or ():
        require_tilde(text)
    for name in ("y", *COMPANIONS):
        if len(names.get(name, ())) > 1:
            raise RegfuncsError(f"{option(name)} is given more than once. Name one column.")


def _wanted(names: list[str], models: Sequence[str] | None) -> Wanted:
    return (lambda labels: all(suits(text, labels) for text in models)) if models else names


def _other_columns(
    frame: Frame, chosen: dict[str, list[int]], predictors: bool, notes: list[str]
) -> list[int]:
    """The columns that no option names, less those that cannot be used. A tool skips words itself."""
    taken = {j for positions in chosen.values() for j in positions}
    usable: list[int] = []
    skipped: dict[str, list[str]] = {}
    for j, column in enumerate(frame.columns):
        if j in taken:
            continue
        if reason := _why_unusable(column, predictors):
            skipped.setdefault(reason, []).append(column.name)
        else:
            usable.append(j)
    reasons = [f"Skipped {listed(names)}: {reason}." for reason, names in skipped.items()]
    if not usable:
        raise RegfuncsError(
            " ".join(["The table has no other column to use.", *reasons, "Check --sheet and --range."])
        )
    notes += reasons
    return usable


def _why_unusable(column: Column, predictor: bool) -> str | None:
    if column.is_empty:
        return "no values"
    if predictor and column.is_identifier:
        return "an identifier, whose words all differ, cannot be a predictor"
    if predictor and len(column.levels or ()) > limits.CATEGORIES:
        return f"more than {limits.CATEGORIES:,} categories"
    return None
