"""Runs a cell formula that is one call of a regfuncs function, with constants and ranges as its arguments."""

import re
from collections.abc import Callable
from typing import Any

import regfuncs
from regfuncs.cells.values import Cell
from regfuncs.functions import FUNCTIONS

from .data import Rows

_CALL = re.compile(r"=(\w+)\((.*)\)")
_ARGUMENT = re.compile(r'"[^"]*"|[^,]+')


def is_ours(formula: str) -> bool:
    call = _CALL.fullmatch(formula)
    return call is not None and call[1] in FUNCTIONS


def run(formula: str, read_range: Callable[[str], Rows]) -> list[list[Cell]]:
    def value(argument: str) -> Any:
        if argument.startswith('"'):
            return argument[1:-1]
        if argument in ("TRUE", "FALSE"):
            return argument == "TRUE"
        return read_range(argument) if argument[0].isalpha() else float(argument)

    [(name, arguments)] = _CALL.findall(formula)
    return regfuncs.call(name, *map(value, _ARGUMENT.findall(arguments)))
