"""The committed workbooks, with our formulas run through regfuncs.call."""

import csv
import zipfile
from functools import partial

import openpyxl
import pytest

from regfuncs.cli import main
from tests.reference import REFERENCE, needs_reference, saved_cases
from workbooks import EXAMPLES
from workbooks.source import write_workbooks
from workbooks.source.data import DIAMONDS, POVERTY
from workbooks.source.formulas import run
from workbooks.source.saved import SAVED

from .reading import COMMITTED, Workbook, committed, each_workbook, positions, same

TOOLPAK_CASES = dict(zip(["tp119", "tp120", "tp121"], SAVED, strict=True))


def our_results(book):
    results = {}
    for formula in book.ours:
        rows = run(formula.text, partial(book.rows, formula.sheet))
        assert list(map(len, rows)) == list(map(len, positions(formula.address))), formula
        results.update(zip(formula.cells, (cell for row in rows for cell in row), strict=True))
    return results


@each_workbook
def test_our_formulas_give_the_expected_values(name):
    book = committed(name)
    results = our_results(book)
    checks = [
        check for check in book.checks if (check.cell.sheet, *positions(check.results)[0][0]) in results
    ]
    assert [fault for check in checks for fault in check.faults(results, book.values)] == []
    # The random draws are checked through the mean squares that LibreOffice works out from them.
    assert len(checks) == sum("RF_RANDOM" not in formula.text for formula in book.ours) > 0


@each_workbook
def test_expected_values_are_constants_and_every_check_reads_agree(name):
    book = committed(name)
    calculated = {cell for formula in book.formulas for cell in formula.cells}
    for check in book.checks:
        expected = {(check.cell.sheet, *position) for row in positions(check.expected) for position in row}
        assert not expected & calculated
        assert any(isinstance(book.values.get(cell), int | float) for cell in expected)
        assert book.values[check.cell.cells[0]] == "Agree"


@each_workbook
def test_opening_keeps_the_saved_results_and_needs_no_dynamic_arrays(name):
    with zipfile.ZipFile(COMMITTED / f"{name}.xlsx") as archive:
        assert b"fullCalcOnLoad" not in archive.read("xl/workbook.xml")
        assert "xl/metadata.xml" not in archive.namelist()


def test_the_committed_files_are_what_the_script_writes(tmp_path):
    write_workbooks(tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {path.stem for path in COMMITTED.glob("*.xlsx")}
    for name in EXAMPLES:
        fresh, book = Workbook(tmp_path / f"{name}.xlsx"), committed(name)
        cure = f"{name}.xlsx is out of date; run python -m workbooks.source"
        assert (fresh.formulas, fresh.values.keys()) == (book.formulas, book.values.keys()), cure
        assert [cell for cell, value in fresh.values.items() if not same(book.values[cell], value)] == [], (
            cure
        )


@pytest.mark.parametrize(
    ("name", "response", "intercept"),
    [
        ("diamonds", "Price", "1.7514"),
        ("poverty", "Poverty", "0.4371"),
        ("model-comparison", "Poverty", "0.4371"),
    ],
)
def test_the_command_line_fits_the_first_sheet(name, response, intercept, capsys):
    assert not main(["regress", str(COMMITTED / f"{name}.xlsx"), "--y", response])
    assert intercept in capsys.readouterr().out


@needs_reference
@pytest.mark.parametrize(("name", "table"), [("diamonds", DIAMONDS), ("poverty", POVERTY)])
def test_the_data_keeps_its_stored_precision(name, table):
    lines = (REFERENCE / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    source = [[float(text) if text[0].isdigit() else text for text in row] for row in csv.reader(lines)]
    in_workbook = {place[1:]: value for place, value in committed(name).values.items() if place[0] == "Data"}
    assert list(map(list, table)) == source
    assert in_workbook == {(i, j): value for i, row in enumerate(source) for j, value in enumerate(row)}


@pytest.mark.parametrize("case", saved_cases("excel_toolpak.jsonl", lambda case: case["id"] in TOOLPAK_CASES))
def test_figures_credited_to_excel_are_those_that_it_saved(case):
    figures = SAVED[TOOLPAK_CASES[case["id"]]]
    theirs = [[cell for cell in row if isinstance(cell, int | float)] for row in case["grid"]]
    ours = [*([value] for value in figures.fit), *figures.anova, *figures.terms]
    ours += [[number, *row] for number, row in enumerate(figures.by_row, 1)]
    assert list(map(list, ours)) == [row for row in theirs if row][: len(ours)]


@each_workbook
def test_a_workbook_opens_on_about_and_its_lessons_print_in_landscape(name):
    book = openpyxl.load_workbook(COMMITTED / f"{name}.xlsx")
    assert (book.sheetnames[0], book.active.title) == ("Data", "About")
    assert {sheet.page_setup.orientation for sheet in book.worksheets[1:]} == {"landscape"}
