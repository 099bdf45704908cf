"""What a formula in a cell asks of Python, by any route. vba/RfCells.bas is the other end."""

from typing import Any

import regfuncs
from regfuncs.cells.values import Cell, CellError
from regfuncs.errors import explain
from regfuncs.functions.catalogue import EXCEL_TWINS, FUNCTIONS

from .wire import read_arguments, write_result


def cell_result(name: str, *packed: Any) -> list[list[Any]]:
    function = FUNCTIONS[name]
    try:
        arguments = read_arguments(packed, keep_blank=function.category == EXCEL_TWINS)
        return write_result(regfuncs.call(name, *arguments))
    except Exception as error:
        row: list[Cell] = [CellError("#VALUE!"), explain(error)]
        return write_result([row[:1] if function.bare_errors else row])
