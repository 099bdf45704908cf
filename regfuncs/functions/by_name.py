"""Options by name: a last argument such as "confidence=90; missing=-999"."""

import re
from collections.abc import Sequence, Set
from difflib import get_close_matches
from typing import Annotated, Any

from ..cells.grids import Range
from ..errors import RegfuncsError, quote
from .arguments import Parameter, argument_of, single_cell

_HELP = 'Any optional arguments by name, such as "labels=TRUE; missing=-999".'
OPTIONS = Parameter("options", argument_of(Annotated[str, "Options", _HELP]))

_NAMED = re.compile(r"\s*([^\W\d][\w -]*?)\s*([=:])(.*)", re.DOTALL)
_PAIR = re.compile(r'(?:"[^"]*"|[^;])+')  # A value in quotes may hold a semicolon.


def options_in(value: Any, slot: Parameter, parameters: Sequence[Parameter]) -> list[tuple[str, str]] | None:
    """The names and values in the argument for `slot`, or None if it is just that argument."""
    if slot is parameters[0] or (slot.required and slot.argument.kind == "text"):
        return None
    if slot is OPTIONS:
        value = str(single_cell(value, slot.name) or "")
    value = value.cell if isinstance(value, Range) else value
    while isinstance(value, list | tuple) and len(value) == 1:  # A cell, as a range of one row.
        value = value[0]
    if not isinstance(value, str):
        return None
    if slot is not OPTIONS and not _is_meant_as_options(value, slot, parameters):
        return None
    return [_pair(typed, parameters) for typed in _PAIR.findall(value) if typed.strip()]


def _is_meant_as_options(typed: str, slot: Parameter, parameters: Sequence[Parameter]) -> bool:
    """Where a label may stand, `n=5` may be one. A mistyped option's name is not."""
    match = _NAMED.match(typed)
    if not match:
        return False
    if slot.argument.holds_pairs:  # Any label may come first, even x or Weight.
        return any(match[1] == parameter.name and not parameter.required for parameter in parameters)
    names = [parameter.name for parameter in parameters]
    takes_text = slot.argument.kind == "text" or slot.argument.takes_label
    return not takes_text or (match[2] == "=" and bool(get_close_matches(_key(match[1]), names, cutoff=0.75)))


def _pair(typed: str, parameters: Sequence[Parameter]) -> tuple[str, str]:
    match = _NAMED.match(typed)
    if match and match[2] == "=":
        refuse_family({_key(match[1])}, parameters)
    if not match or match[2] != "=" or _key(match[1]) not in (parameter.name for parameter in parameters):
        known = ", ".join(parameter.name for parameter in parameters if not parameter.required)
        raise RegfuncsError(
            f"{quote(typed, 30)} is no option. Write name=value, with one of: {known}.", "#NAME?"
        )
    value = match[3].strip()
    if not value:
        raise RegfuncsError(f"The option {quote(typed, 30)} has no value. Give one, or remove it.")
    return _key(match[1]), value[1:-1] if re.fullmatch('"[^"]*"', value) else value


def refuse_family(given: Set[str], parameters: Sequence[Parameter]) -> None:
    names = {parameter.name for parameter in parameters}
    if names & {"y", "curve"} and (asked := given & {"family", "event", "exposure"} - names):
        raise RegfuncsError(
            f"This is for least squares only, so it takes no {min(asked)}. For a logistic or Poisson model, use "
            "LOGITSTATS, REGRESID, REGPREDICT or BICCOMPARE.",
            "#NAME?",
        )


def _key(name: str) -> str:
    """The Function Wizard shows const as const_, and the command line se_type as se-type."""
    return re.sub("[ -]", "_", name.casefold()).rstrip("_")
