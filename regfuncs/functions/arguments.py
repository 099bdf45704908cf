"""How a function declares an argument, and how each kind is read from cells.

An argument is `Annotated[type, label, help, *traits]`. Its type says what kind it is.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal, TypeAlias, get_args

import numpy as np

from ..cells.grids import Range
from ..cells.objects import as_range
from ..cells.text import typed_number
from ..cells.values import CellError, spelled
from ..errors import RegfuncsError, quote


@dataclass(frozen=True)
class Argument:
    """How an argument is read, and how dialogs, help and the command line present it."""

    kind: Literal["range", "flag", "number", "text", "choice"]
    label: str
    help: str
    read: Callable[[Any, str], Any]  # Takes the value and its name. Returns None for the default.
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


Trait: TypeAlias = dict[str, Any]  # Fields of an Argument.
BY_NAME, OR_LABEL, SETTING = {"by_name": True}, {"takes_label": True}, {"is_setting": True}
PAIRS = {"kind": "text", "holds_pairs": True}


def argument_of(annotated: Any) -> Argument:
    declared, label, help, *traits = get_args(annotated)
    kind, *_ = get_args(declared) or [declared]  # The first of `bool | None`.
    of_kind = _KINDS.get(kind, {"kind": "text", "read": _read_text})
    return Argument(label=label, help=help, **reduce(or_, traits, of_kind))


def read_as(annotated: Any, value: Any, name: str) -> Any:
    """Read a value as a parameter of this `Annotated` type would be."""
    return argument_of(annotated).read(value, name)


def read_by(read: Callable[[Any, str], Any], choices: Mapping[str, Any] | None = None) -> Trait:
    return {"read": read} | ({"kind": "choice", "choices": choices} if choices else {})


def must_be(words: str, test: Callable[[float], bool], kind: type = float) -> Trait:
    """A number that passes `test`, which `words` describe: "above 0"."""

    def read(value: Any, name: str) -> float | None:
        result = _read_number(value, name)
        if result is not None and not test(result):
            raise RegfuncsError(f"{name} is {result:g}, but it must be {words}.", "#NUM!")
        return None if result is None else kind(result)

    return {"kind": "number", "read": read}


def whole(least: int = 1, most: int = 2**53) -> Trait:
    span = f"from {least:,} to {most:,}" if most < 2**53 else f"of at least {least:,}"
    return must_be(f"a whole number {span}", lambda v: least <= v <= most and v % 1 == 0, int)


def one_of(choices: Mapping[str, Any], aliases: Mapping[str, Any] | None = None) -> Trait:
    """One of `choices`, typed as its key or its value. Case, spaces and punctuation do not matter."""
    known = {squeezed(spelled(value)): value for value in choices.values()}
    known |= {squeezed(key): value for key, value in {**choices, **(aliases or {})}.items()}

    def read(value: Any, name: str) -> Any:
        if not (typed := _read_text(value, name)):
            return None
        if (key := squeezed(typed) if typed[0].isalpha() else typed) not in known:
            listed = ", ".join(map(spelled, choices.values()))
            raise RegfuncsError(f"{name} is {quote(typed)}. Use one of: {listed}.")
        return known[key]

    return read_by(read, choices)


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


def _read_text(value: Any, name: str) -> str | None:
    return spelled(single_cell(value, name)) or None


def read_flag(value: Any, name: str) -> bool | None:
    typed = _read_text(value, name)
    if typed and typed.casefold() not in ("true", "1", "false", "0"):
        raise RegfuncsError(f"{name} is {quote(typed)}, but it must be TRUE or FALSE.")
    return typed.casefold() in ("true", "1") if typed else None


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


_KINDS: dict[type, Trait] = {
    Range: {"kind": "range", "read": as_range},
    bool: {"kind": "flag", "read": read_flag},
    float: {"kind": "number", "read": _read_number},
    int: whole(),
}
FRACTION = must_be("between 0 and 1", lambda v: 0 < v < 1)
POSITIVE = must_be("above 0", lambda v: v > 0)

Confidence = Annotated[
    float, "Confidence level", "Confidence level, as 0.95 or 95.", read_by(_read_confidence)
]
Seed = Annotated[
    int, "Random seed", "The same seed always gives the same result. Change it to redraw.", whole(least=0)
]
