"""The xlwings functions that the add-in calls on Windows: one for each worksheet function, and `request`.

They take and return raw values, because xlwings' own conversions turn blanks and errors into None or numbers.
"""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import regfuncs
from regfuncs.cells.values import Cell, CellError
from regfuncs.functions.catalogue import EXCEL_TWINS, FUNCTIONS, Function

from .guarded_xlwings import xw
from .runtime.faults import explain
from .runtime.wire import read_arguments, write_result


def _xlwings_function(name: str, doc: str, arguments: Mapping[str, str], run: Callable[..., list]) -> Any:
    def udf(*values: Any) -> list:
        # xlwings flattens a result of one row, but unwraps a 1 x 1 result without looking inside.
        return [[run(*values)]]

    udf.__name__, udf.__doc__ = name, doc
    udf.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(key, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None) for key in arguments]
    )
    for key, help_text in arguments.items():
        xw.arg(key, "raw", doc=help_text)(udf)
    return xw.func(xw.ret("raw")(udf))


def _worksheet_function(name: str, function: Function) -> Any:
    def run(*packed: Any) -> list[list[Any]]:
        try:
            arguments = read_arguments(packed, keep_blank=function.category == EXCEL_TWINS)
            return write_result(regfuncs.call(name, *arguments))
        except Exception as error:
            row: list[Cell] = [CellError("#VALUE!"), explain(error)]
            return write_result([row[:1] if function.bare_errors else row])

    arguments = {parameter.name: parameter.argument.help for parameter in function.slots}
    return _xlwings_function(name, function.summary, arguments, run)


def _answer(name: str, arguments: Any) -> list[list[str]]:
    from .runtime.requests import answer

    return answer(name, arguments)


request = _xlwings_function(
    "request",
    "Answer the ribbon or a macro.",
    {"name": "What is asked.", "arguments": "Its values."},
    _answer,
)
globals().update({name: _worksheet_function(name, function) for name, function in FUNCTIONS.items()})
