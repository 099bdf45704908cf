"""Worksheet functions: read the inputs, call the statistics, lay out a table."""

import importlib
import pkgutil
from typing import Any

from ..cells.grids import collector_paused
from ..cells.values import Cell, CellError
from ..errors import OUT_OF_MEMORY, RegfuncsError, quote
from ..output.tables import Table
from .catalogue import FUNCTIONS, TOOLS, Function

__all__ = ["FUNCTIONS", "TOOLS", "call", "evaluate"]

# Importing a module declares its functions, so adding one touches no other file.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)


def evaluate(name: str, /, *positional: Any, **named: Any) -> Table:
    """Run a worksheet function and return its table. A refusal is raised as RegfuncsError."""
    return _find(name).evaluate(*positional, **named)


def call(name: str, /, *arguments: Any) -> list[list[Cell]]:
    """What a cell formula runs. Returns rows of cells; a refusal is an error value and a sentence."""
    function = None
    try:
        function = _find(name)
        with collector_paused():
            return function.evaluate(*arguments).cells()
    except RegfuncsError as error:
        refusal = error
    except MemoryError:
        refusal = RegfuncsError(OUT_OF_MEMORY, "#NUM!")
    row = [CellError(refusal.code), str(refusal)]
    return Table().add([row[:1] if function and function.bare_errors else row]).cells()


def _find(name: str) -> Function:
    if name.upper() not in FUNCTIONS:
        raise RegfuncsError(f"regfuncs has no function {quote(name)}. Check its spelling.", "#NAME?")
    return FUNCTIONS[name.upper()]
