"""Cells, formulas with their cached results, and how they look."""

import math
import textwrap
from dataclasses import dataclass, replace
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range
from xlsxwriter.worksheet import CellErrorTuple

from regfuncs import CellError
from regfuncs.output.blocks import Day
from regfuncs.report import printing
from regfuncs.report.styles import DIGIT_PIXELS, GREY, INK, NAVY, RULE, WHITE, number_format

from .data import Rows

LABEL_WIDTH, NUMBER_WIDTH, LINE_POINTS = 34, 14, 15
GREEN = "#1E6B41"
NAME_ERROR = 5  # ERROR.TYPE of #NAME?

_HEADER = {"bold": True, "font_color": WHITE, "text_wrap": True}
_RULED = {"bottom": 1, "bottom_color": RULE}
LOOKS: dict[str, dict[str, Any]] = {
    "plain": {},
    "bold": {"bold": True},
    "title": {"bold": True, "font_size": 18, "font_color": NAVY},
    "heading": {"bold": True, "font_size": 13, "font_color": NAVY},
    "prose": {"text_wrap": True, "valign": "top"},
    "note": {"italic": True, "font_size": 10, "font_color": GREY},
    "code": {
        "font_name": "Consolas",
        "font_size": 9,
        "font_color": GREY,
        "text_wrap": True,
        "indent": 1,
        "quote_prefix": True,
    },
    "cell": _RULED,
    "as printed": _RULED,
    "link": _RULED | {"font_color": "#2F6DB5", "underline": 1},
    "input": _RULED | {"bg_color": "#FFF7DB"},
    "check": _RULED | {"bold": True, "align": "center"},
    "ours": _HEADER | {"bg_color": NAVY},
    "native": _HEADER | {"bg_color": GREEN},
    "expected": _HEADER | {"bg_color": "#6B7280"},
    "header": {"bold": True, "bg_color": "#E9EDF4", "text_wrap": True},
}


@dataclass(frozen=True)
class Area:
    """As a string, its address on its own sheet."""

    sheet: str
    top: int
    left: int
    height: int = 1
    width: int = 1

    def __str__(self) -> str:
        return xl_range(*self.corners)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.top, self.left, self.top + self.height - 1, self.left + self.width - 1

    @property
    def body(self) -> "Area":
        return replace(self, top=self.top + 1, height=self.height - 1)

    def column(self, j: int, width: int = 1) -> "Area":
        return replace(self, left=self.left + j, width=width)

    def cell(self, i: int, j: int = 0) -> "Area":
        return Area(self.sheet, self.top + i, self.left + j)


class Sheet:
    """Remembers each value that it writes, so that later formulas can be run on them."""

    def __init__(self, workbook: Workbook, name: str) -> None:
        self.workbook, self.name = workbook, name
        self.worksheet = workbook.add_worksheet(name)
        self.values: dict[tuple[int, int], Any] = {}
        self.together: list[range] = []  # Runs of rows that no page may end within.
        self._formats: dict[tuple, Any] = {}
        self._lines: dict[int, int] = {}

    def format(self, look: str, **more: Any) -> Any:
        key = (look, *more.items())
        if key not in self._formats:
            self._formats[key] = self.workbook.add_format(
                {"font_color": INK, "valign": "vcenter"} | more | LOOKS[look]
            )
        return self._formats[key]

    def put(
        self,
        row: int,
        column: int,
        value: Any,
        look: str = "cell",
        formula: str = "",
        over: Area | None = None,
        *,
        words: bool = False,
    ) -> Area:
        """`value` is the cached result if there is a formula. With `over`, it is an array formula for that area."""
        value = self.values[row, column] = _rounded(value)
        style = self._style(value, look, column, words)
        if isinstance(value, str) and LOOKS[look].get("text_wrap"):
            self.make_room(row, len(textwrap.wrap(value, NUMBER_WIDTH + 1 if column else LABEL_WIDTH + 4)))
        if over:
            self.worksheet.write_array_formula(*over.corners, formula, style, value)
        elif formula:
            self.worksheet.write_formula(row, column, formula, style, value)
        elif isinstance(value, CellError):  # XlsxWriter has no public way to write one.
            self.worksheet.table[row][column] = CellErrorTuple(value.code, style, None)
        elif isinstance(value, str):
            self.worksheet.write_string(row, column, value, style)
        else:
            self.worksheet.write(row, column, value, style)
        return Area(self.name, row, column)

    def put_rows(self, top: int, left: int, rows: Rows, look: str = "cell", formula: str = "") -> Area:
        """A row of words alone is a header in that look, and the others are plain cells."""
        area = Area(self.name, top, left, len(rows), max(map(len, rows)))
        if len(rows) > 1:  # With the labels above it, and the check below.
            self.together.append(
                range(top - 1, top + (len(rows) + 1 if len(rows) <= printing.SHORT_TABLE else 3))
            )
        for i, row in enumerate(rows):
            row_look = _row_look(row, look)
            for j, value in enumerate([*row, *[None] * (area.width - len(row))]):
                # A header lines up with what is below it.
                content = (rows[i + 1][j : j + 1] if row_look != "cell" and i + 1 < len(rows) else ()) or [
                    value
                ]
                words = len(rows) > 1 and isinstance(content[0], str) and content[0] != ""
                anchor = area if formula and i == j == 0 else None
                self.put(top + i, left + j, value, row_look, formula if anchor else "", anchor, words=words)
        if formula:
            self.fade_without_addin(area)
        return area

    def fade_without_addin(self, area: Area) -> None:
        """A block of #NAME? would shout down the expected values beside it."""
        faint = self.workbook.add_format({"font_color": RULE, "bg_color": WHITE})
        rule = {"type": "formula", "criteria": f"=ERROR.TYPE({area.cell(0)})={NAME_ERROR}", "format": faint}
        self.worksheet.conditional_format(*area.corners, rule)

    def merge(self, area: Area, text: str, look: str, **more: Any) -> None:
        style = self.format(look, **more)
        if area.width > 1:
            self.worksheet.merge_range(*area.corners, "", style)
        self.worksheet.write_string(area.top, area.left, text, style)
        digits = area.width * NUMBER_WIDTH + (LABEL_WIDTH - NUMBER_WIDTH) * (area.left == 0)
        letters = digits * (1.0 if look == "code" else 1.15)
        self.make_room(area.top, sum(math.ceil(len(line) / letters) for line in text.splitlines()))

    def make_room(self, row: int, lines: int) -> None:
        """Excel fits no row to merged cells, nor to the results of formulas."""
        self._lines[row] = max(lines, self._lines.get(row, 1))
        if self._lines[row] > 1:
            self.worksheet.set_row(row, self._points(self._lines[row]))

    def top(self, row: int) -> int:
        """The pixels above a row."""
        return round(sum(self._points(self._lines.get(i, 1)) for i in range(row)) * 4 / 3)

    @staticmethod
    def left(column: int) -> int:
        return sum(DIGIT_PIXELS * (NUMBER_WIDTH if j else LABEL_WIDTH) + 5 for j in range(column))

    @staticmethod
    def _points(lines: int) -> int:
        return LINE_POINTS * lines + 2 * (lines > 1)

    def _style(self, value: Any, look: str, column: int, words: bool) -> Any:
        if type(value) is Day:
            return self.format(look, num_format=number_format(value, Day)[0], align="left")
        if isinstance(value, float) and look not in ("input", "as printed"):
            return self.format(look, num_format=number_format(abs(value), type(value))[0])
        if column and words:
            return self.format(look, align="left", indent=1)
        return self.format(look, align="right" if column else "left")


def _row_look(row: Any, look: str) -> str:
    filled = [value for value in row if value is not None and value != ""]
    if look in ("cell", "input"):
        return look
    if not all(isinstance(value, str) for value in filled):
        return "cell"
    return look if len(filled) > 1 else "bold"


def _rounded(value: Any) -> Any:
    """To 13 digits, because the last ones depend on the machine."""
    if isinstance(value, float):
        return type(value)(f"{value:.13g}") if abs(value) > 1e-13 else 0.0
    return value
