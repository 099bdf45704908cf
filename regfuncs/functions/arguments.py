"""The kinds of argument that a function can declare, and how each is read from cells."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import numpy as np

from ..cells.objects import as_range
from ..cells.text import typed_number
from ..cells.values import CellError, spelled
from ..errors import RegfuncsError, quote


@dataclass(frozen=True)
class Argument:
    """Annotates a parameter with how it is read and how dialogs, help and the command line present it.

    `read(value, name)` returns None for "use the default".
    """

    kind: Literal["range", "flag", "number", "text", "choice"]
    label: str
    help: str
    read: Callable[[Any, str], Any]
    choices: Mapping[str, Any] = field(default_factory=dict)
    takes_label: bool = False  # Whether a column's label may stand for the range.
    is_setting: bool = False  # Whether the range holds values such as bins, and not columns of the data.
    holds_pairs: bool = False  # Whether its own text is of the form label = value.
    by_name: bool = False  # Whether it has no place of its own between a formula's commas.


@dataclass(frozen=True)
class Parameter:
    name: str
    argument: Argument
    required: bool = False
    default: Any = None
    is_shared: bool = False  # Whether the function gets it as a field of its `options`.


def by_name(argument: Argument) -> Argument:
    return replace(argument, by_name=True)


def read_as(annotated: Any, value: Any, name: str) -> Any:
    """Read a value as a parameter of this `Annotated` type would be."""
    return annotated.__metadata__[-1].read(value, name)


def cell_range(label: str, help: str, *, takes_label: bool = False, is_setting: bool = False) -> Argument:
    return Argument("range", label, help, as_range, takes_label=takes_label, is_setting=is_setting)


def flag(label: str, help: str) -> Argument:
    return Argument("flag", label, help, _read_flag)


def text(label: str, help: str) -> Argument:
    def read(value: Any, name: str) -> str | None:
        cell = single_cell(value, name)
        return None if cell is None else spelled(cell)

    return Argument("text", label, help, read)


def number(
    label: str, help: str, *, must: str = "", test: Callable[[float], bool] = math.isfinite
) -> Argument:
    """A number that passes `test`, which `must` puts in words: "above 0"."""

    def read(value: Any, name: str) -> float | None:
        result = _read_number(value, name)
        if result is not None and not test(result):
            raise RegfuncsError(f"{name} is {result:g}, but it must be {must}.", "#NUM!")
        return result

    return Argument("number", label, help, read)


def whole_number(label: str, help: str, *, least: int = 1, most: int = 2**53) -> Argument:
    span = f"from {least:,} to {most:,}" if most < 2**53 else f"of at least {least:,}"
    checked = number(
        label, help, must=f"a whole number {span}", test=lambda v: least <= v <= most and v % 1 == 0
    )

    def read(value: Any, name: str) -> int | None:
        result = checked.read(value, name)
        return None if result is None else int(result)

    return Argument("number", label, help, read)


def choice(
    label: str, help: str, choices: Mapping[str, Any], aliases: Mapping[str, Any] | None = None
) -> Argument:
    """One of `choices`, typed as its key or its value. Case, spaces and punctuation do not matter."""
    known = {squeezed(spelled(value)): value for value in choices.values()}
    known |= {squeezed(key): value for key, value in {**choices, **(aliases or {})}.items()}

    def read(value: Any, name: str) -> Any:
        cell = single_cell(value, name)
        if cell is None:
            return None
        key = squeezed(cell) if isinstance(cell, str) and cell.strip()[0].isalpha() else spelled(cell).strip()
        if key not in known:
            listed = ", ".join(spelled(value) for value in choices.values())
            raise RegfuncsError(f"{name} is {quote(spelled(cell))}. Use one of: {listed}.")
        return known[key]

    return Argument("choice", label, help, read, choices)


def squeezed(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def single_cell(value: Any, name: str) -> Any:
    """The one cell of a scalar argument, or None if it is blank."""
    if isinstance(value, np.generic):
        value = value.item()
    if not isinstance(value, str | int | float | CellError):
        source = as_range(value, name)
        if not source.is_one_cell:
            raise RegfuncsError(
                f"{name} must be a single value, not a range. Check the order of the arguments."
            )
        value = source.cell
    if isinstance(value, CellError):
        raise RegfuncsError(f"{name} is the error {value}. Correct the cell that it comes from.")
    return None if isinstance(value, str) and not value.strip() else value


def _read_flag(value: Any, name: str) -> bool | None:
    cell = single_cell(value, name)
    if cell is None:
        return None
    result = {"true": True, "1": True, "false": False, "0": False}.get(spelled(cell).strip().casefold())
    if result is None:
        raise RegfuncsError(f"{name} is {quote(spelled(cell))}, but it must be TRUE or FALSE.")
    return result


def _read_number(value: Any, name: str) -> float | None:
    cell = single_cell(value, name)
    if cell is None:
        return None
    is_number = type(cell) in (int, float) and abs(cell) < 1.79e308  # TRUE in a number's place is refused.
    result = float(cell) if is_number else typed_number(cell) if isinstance(cell, str) else None
    if result is None:
        raise RegfuncsError(f"{name} is {quote(spelled(cell))}, but it must be a number.")
    return result


def _read_confidence(value: Any, name: str) -> float | None:
    level = _read_number(value, name)
    if level is not None and not (0 < level < 100 and level != 1):
        raise RegfuncsError(f"{name} is {level:g}. Give a level below 100%, such as 0.95 or 95.", "#NUM!")
    return level / 100 if level is not None and level > 1 else level


Confidence = Annotated[
    float, Argument("number", "Confidence level", "Confidence level, as 0.95 or 95.", _read_confidence)
]
Seed = Annotated[
    int,
    whole_number("Random seed", "The same seed always gives the same result. Change it to redraw.", least=0),
]
