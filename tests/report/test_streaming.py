"""The streamed cells against those that XlsxWriter's public calls write."""

from copy import copy

import numpy as np
import openpyxl
import pytest
from xlsxwriter import Workbook

from regfuncs.cells.values import NA, CellError
from regfuncs.output.tables import Table
from regfuncs.report import streaming
from regfuncs.report.sheet import build_sheet
from tests.report.examples import random_model, regress
from tests.report.test_cells import LOOKS_LIKE_CODE
from tests.report.workbooks import first_sheet, written

TABLES = {
    "every kind of cell": lambda: (
        Table()
        .add([["kind", "value"], *([text, text] for text in [*LOOKS_LIKE_CODE, " 価格 😀 ", "word " * 40])])
        .add([[1, -2.5, 1e-300, True, False, None, NA, np.inf]], header=False)
        .add_notes(["word " * 50])
    ),
    "a regression": lambda: regress(*random_model(1, rows=250))[0],
}


def written_by_public_calls(table, path):
    with Workbook(path) as book:
        layout, _, _ = build_sheet(book, table.name, table, ())
        (sheet,) = book.worksheets()
        for strip in layout.strips:
            style = book.add_format(strip.style.properties())
            for row, cell in enumerate(strip.cells, strip.row):
                if isinstance(cell, CellError):  # There is no call for an error value alone.
                    sheet.write_formula(row, strip.column, f"={cell}", style, cell.code)
                elif isinstance(cell, str) and cell:
                    sheet.write_string(row, strip.column, cell, style)
                else:
                    sheet.write(row, strip.column, cell, style)
    return openpyxl.load_workbook(path, data_only=True).worksheets[0]


def look(cell):
    """With a number cut to the 16 digits that XlsxWriter keeps."""
    parts = cell.font, cell.fill, cell.border, cell.alignment
    value = float(f"{cell.value:.16g}") if type(cell.value) is float else cell.value
    return cell.coordinate, value, cell.data_type, cell.number_format, *(copy(part) for part in parts)


@pytest.mark.parametrize("name", TABLES)
def test_streaming_gives_the_cells_that_xlsxwriters_public_calls_give(tmp_path, monkeypatch, name):
    monkeypatch.setattr(streaming, "CHUNK_CELLS", 1)  # So that the regression takes several chunks.
    table = TABLES[name]()
    ours, theirs = first_sheet(written(tmp_path, table)), written_by_public_calls(table, tmp_path / "x.xlsx")
    assert ours.dimensions == theirs.dimensions and ours.max_row >= table.height
    for number, (our_row, their_row) in enumerate(zip(ours, theirs, strict=True), 1):
        assert list(map(look, our_row)) == list(map(look, their_row))
        assert ours.row_dimensions[number].height == theirs.row_dimensions[number].height
