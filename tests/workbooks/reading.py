"""A workbook's formulas, saved values and checks, read from the file with openpyxl."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils import range_boundaries
from openpyxl.utils.datetime import to_excel

from tests.reference import ROOT
from workbooks import EXAMPLES
from workbooks.source.formulas import is_ours

COMMITTED = ROOT / "workbooks"
each_workbook = pytest.mark.parametrize("name", EXAMPLES)

_COMPARED = re.compile(r"ABS\(([A-Z\d:]+)-([A-Z\d:]+)\)<=(\S+?)\*ABS\(\2\)\+(\S+?)\)")


def positions(address):
    """Rows of (row, column), counted from 0."""
    left, top, right, bottom = range_boundaries(address)
    return [[(i, j) for j in range(left - 1, right)] for i in range(top - 1, bottom)]


@dataclass(frozen=True)
class Formula:
    sheet: str
    address: str  # The whole range, for an array formula.
    text: str

    @property
    def cells(self):
        return [(self.sheet, *position) for row in positions(self.address) for position in row]


@dataclass(frozen=True)
class Check:
    """A range of results, the range of expected values that a check cell compares it with, and how closely."""

    cell: Formula
    results: str
    expected: str
    relative: float
    absolute: float

    @property
    def is_rounded(self):
        return not self.relative

    def faults(self, results, expected):
        """Both map (sheet, row, column) to a value. Labels count too; a blank expects nothing."""
        ranges = (Formula(self.cell.sheet, address, "").cells for address in (self.results, self.expected))
        return [
            (here, results.get(here), expected[there])
            for here, there in zip(*ranges, strict=True)
            if there in expected
            and not same(results.get(here), expected[there], self.relative, self.absolute)
        ]


def same(got, wanted, relative=1e-9, absolute=1e-11):
    if isinstance(wanted, int | float):
        return isinstance(got, int | float) and abs(got - wanted) <= relative * abs(wanted) + absolute
    return str(got) == wanted


class Workbook:
    def __init__(self, path):
        self.values = {
            place: to_excel(cell.value) if isinstance(cell.value, datetime) else cell.value
            for place, cell in _cells(path, data_only=True)
            if cell.value != ""
        }
        self.formulas = [
            Formula(
                place[0], getattr(cell.value, "ref", cell.coordinate), getattr(cell.value, "text", cell.value)
            )
            for place, cell in _cells(path, data_only=False)
            if cell.data_type == "f"
        ]
        self.ours = [formula for formula in self.formulas if is_ours(formula.text)]
        self.checks = [
            Check(formula, results, expected, float(relative), float(absolute))
            for formula in self.formulas
            for results, expected, relative, absolute in _COMPARED.findall(formula.text)
        ]

    def rows(self, sheet, reference):
        name, _, address = reference.rpartition("!")
        return [
            [self.values.get((name or sheet, *position)) for position in row] for row in positions(address)
        ]


def _cells(path, data_only):
    for sheet in openpyxl.load_workbook(path, data_only=data_only):
        for row in sheet.iter_rows():
            for cell in row:
                if cell.value is not None:
                    yield (sheet.title, cell.row - 1, cell.column - 1), cell


@cache
def committed(name):
    return Workbook(COMMITTED / f"{name}.xlsx")


def copy_without_results(name, folder: Path):
    """Formulas alone, so that a saved result cannot pass for a recalculated one."""
    book = openpyxl.load_workbook(
        COMMITTED / f"{name}.xlsx"
    )  # This drops the result in each formula's first cell.
    for formula in committed(name).formulas:
        for sheet, row, column in formula.cells[1:]:
            book[sheet].cell(row + 1, column + 1).value = None
    book.save(path := folder / f"{name}.xlsx")
    return path
