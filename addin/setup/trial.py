"""The doctor's trial of the add-in in a real Excel: one that it starts itself, apart from the user's."""

import math
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import regfuncs
from regfuncs.errors import quote

from .system import on_windows

DIAMONDS = {
    "Color": [7, 3, 5, 8, 9, 5, 4, 2, 8, 6, 9],
    "Quality": [5, 7, 8, 1, 3, 4, 0, 6, 7, 4, 2],
    "Price": [65, 38, 51, 38, 55, 43, 25, 33, 71, 51, 49],
}
_Y, _X = "C1:C12", "A1:B12"
_Y_VALUES, _X_VALUES = "C2:C12", "A2:B12"
FORMULAS = {
    "RF_LINEST": (_Y_VALUES, _X_VALUES, True, True),
    "RF_TREND": (_Y_VALUES, _X_VALUES),
    "REGSTATS": (_Y, _X),
    "BICCOMPARE": (_Y, "A1:A12", _X),
}
_SUMMARY_ROWS = 19  # Down to the last coefficient.
_CURE = (
    "Under File > Options > Trust Center, allow add-ins and macros from trusted locations; "
    "docs/install.md lists other causes."
)


def excel_is_present() -> bool:
    if sys.platform == "win32":
        import winreg

        try:
            return bool(winreg.QueryValue(winreg.HKEY_CLASSES_ROOT, r"Excel.Application\CLSID"))
        except OSError:
            return False
    return Path("/Applications/Microsoft Excel.app").exists()


def trial_fault(addin: Path) -> str | None:
    from ..guarded_xlwings import xw

    try:
        # Visible, so that a question from Excel is not left waiting unseen.
        with xw.App(visible=True, add_book=False) as app:
            if on_windows():  # Started by a program, Excel skips its startup folder.
                app.api.Workbooks.Open(str(addin))
            book = app.books.add()
            try:
                return _compare(app, book, addin.name)
            finally:
                book.close()
    except Exception as error:  # COM and AppleScript each have errors of their own.
        return f"Excel answered {quote(error, 200)}. {_CURE}"


def _compare(app: Any, book: Any, addin_name: str) -> str | None:
    data = book.sheets[0]
    data.range("A1").value = [list(DIAMONDS), *map(list, zip(*DIAMONDS.values(), strict=True))]
    row, results = 1, {}
    for name, arguments in FORMULAS.items():
        values = [data.range(one).options(ndim=2).value if isinstance(one, str) else one for one in arguments]
        expected = results[name] = regfuncs.call(name, *values)
        if on_windows():
            cells = data.range((row, 5)).resize(len(expected), len(expected[0]))
            cells.formula_array = f"={name}({','.join(str(each).upper() for each in arguments)})"
            app.calculate()
            if fault := _difference(f"The formula {name}", cells, expected):
                return fault
            row += len(expected) + 1

    app.macro(f"{addin_name}!Regress")(data.range(_Y), data.range(_X), False, True, 95, "Trial")
    summary = results["REGSTATS"][:_SUMMARY_ROWS]
    cells = book.sheets["Trial"].range("A1").resize(len(summary), len(summary[0]))
    return _difference("The macro Regress", cells, summary)


def _difference(what: str, cells: Any, expected: Sequence[Sequence[Any]]) -> str | None:
    found = cells.options(ndim=2, err_to_str=True).value
    for got, wanted in zip(chain(*found), chain(*expected), strict=True):
        if type(wanted) in (int, float) and not (type(got) is float and math.isclose(got, wanted)):
            shown = " ".join(str(cell) for cell in found[0][:2] if cell is not None)
            return f"{what} gave {quote(got)} for {wanted:.6g}, and begins {quote(shown, 255)}. {_CURE}"
    return None
