"""The xlwings functions that the add-in calls on Windows: one for each worksheet function, and `request`.

They take and return raw values, because xlwings' own conversions turn blanks and errors into None or numbers.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from regfuncs.functions import FUNCTIONS

from .guarded_xlwings import xw
from .runtime.cells import cell_result


def _declare(name: str, arguments: Sequence[str], run: Callable[..., list]) -> None:
    def udf(*values: Any) -> list:
        # xlwings flattens a result of one row, but unwraps a 1 x 1 result without looking inside.
        return [[run(*values)]]

    udf.__name__ = name
    udf.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [inspect.Parameter(key, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=None) for key in arguments]
    )
    for key in arguments:
        xw.arg(key, "raw")(udf)
    globals()[name] = xw.func(xw.ret("raw")(udf))


def _answer(name: str, arguments: Any) -> list[list[str]]:
    from .runtime.requests import answer

    return answer(name, arguments)


_declare("request", ["name", "arguments"], _answer)
for _name, _function in FUNCTIONS.items():
    _declare(_name, [slot.name for slot in _function.slots], partial(cell_result, _name))
