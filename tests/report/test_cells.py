import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from regfuncs import RegfuncsError, limits
from regfuncs.cells.values import NA
from regfuncs.functions import TOOLS
from regfuncs.output.tables import Percent, PValue, Table
from regfuncs.report import write_report
from tests.report.workbooks import first_sheet, texts, written, xml_parts

LOOKS_LIKE_CODE = [
    "=1+1",
    "@x",
    "{=A1}",
    "+A1",
    "http://example.com/a",
    "Sales!A1",
    "#N/A",
    "007",
    "<b>&amp;",
]


def test_every_kind_of_cell_is_read_back_as_itself(tmp_path):
    table = Table().add([[0.1 + 0.2, 3, True, " a ", None, NA, float("nan")]], header=False)
    cells = first_sheet(written(tmp_path, table))[1]
    assert [cell.value for cell in cells] == [0.1 + 0.2, 3, True, " a ", None, "#N/A", "#NUM!"]
    assert [cell.data_type for cell in cells[-2:]] == ["e", "e"]


def test_long_columns_keep_every_digit_and_their_rows(tmp_path):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(3, 70_000)) * 10.0 ** rng.integers(-300, 300, size=(3, 70_000))
    table = Table().add_columns(["a", "b"], values[:2]).add_columns(["c"], values[2:], row=0, column=2)
    rows = (
        CalamineWorkbook.from_path(written(tmp_path, table))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows == [["a", "b", "c"], *values.T.tolist()]


@pytest.mark.parametrize("text", LOOKS_LIKE_CODE)
def test_text_that_looks_like_a_formula_or_link_stays_text(tmp_path, text):
    table = Table().add([[text], [text]]).add_text(text, "title").add_notes([text], gap=0)
    path = written(tmp_path, table, record=[text])
    cells = [cell for cell in first_sheet(path)["A"] if cell.value is not None]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(text, "s", None)] * 5
    assert not texts(xml_parts(path, "xl/worksheets/sheet")[0], "f")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text(st.characters(codec="utf-8"), min_size=1) | st.just("_x0041_\x00\r\n"))
def test_any_text_survives_in_a_cell_and_gives_a_valid_sheet_name(tmp_path_factory, text):
    path = written(tmp_path_factory.mktemp("text"), Table(text).add([[text, 1]]), Table(text).add([[1]]))
    book = CalamineWorkbook.from_path(path)
    assert book.get_sheet_by_index(0, load_merged_cells=False).to_python()[0][0] == text
    assert len({name.casefold() for name in book.sheet_names}) == 2


def test_sheet_names_obey_excels_rules(tmp_path):
    wanted = ["a/b:c", "History", "'quoted'", "", "x" * 40, "X" * 40]
    sheets = write_report([Table(name).add([[1]]) for name in wanted], tmp_path / "r.xlsx")
    names = ["a b c", "History (2)", "quoted", "Output", "x" * 30 + "…", "X" * 26 + "… (2)"]
    assert [sheet.name for sheet in sheets] == openpyxl.load_workbook(tmp_path / "r.xlsx").sheetnames == names


def test_a_block_may_lie_in_cells_that_another_leaves_empty(tmp_path):
    table = Table().add([["inner"]], row=1, column=1).add([["a", "b"], ["c"]], row=0)
    assert list(first_sheet(written(tmp_path, table)).values) == [("a", "b"), ("c", "inner")]


def test_rows_past_the_end_of_a_sheet_continue_under_the_same_header(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SHEET_ROWS", 10)
    table = Table("Long", function="F").add_text("Title", "title").add_columns(["n"], [np.arange(20)])
    sheets = write_report([table.add_notes(["End"])], tmp_path / "r.xlsx")
    columns = [[cell.value for cell in sheet["A"]] for sheet in openpyxl.load_workbook(tmp_path / "r.xlsx")]
    assert columns == [["Title", "n", *range(8)], ["n", *range(8, 17)], ["n", 17, 18, 19, None, "End"]]
    assert [(s.name, s.table.height, s.table.function) for s in sheets] == [
        ("Long", 10, None),
        ("Long (2)", 10, None),
        ("Long (3)", 6, None),
    ]


def test_more_columns_than_a_sheet_has_are_refused(tmp_path):
    with pytest.raises(RegfuncsError, match="16,384"):
        written(tmp_path, Table().add([[1]], column=limits.SHEET_COLUMNS))


@pytest.mark.parametrize(
    ("value", "code"),
    [
        (1.5, "#,##0.0000"),
        (0.00123, "#,##0.000000"),
        (1.5e-9, "0.0000E+00"),
        (123456.789, "#,##0.00"),
        (1.5e150, "0.0000E+00"),
        (11, "General"),
        (PValue(1e-30), '[=0]"<1E-300";[<0.0001]0.00E+00;0.000000'),
        (Percent(0.25), "0.00%"),
    ],
)
def test_each_named_quantity_is_formatted_for_its_size(tmp_path, value, code):
    table = Table().add([["this", value], ["other", 0.5]], header=False)
    assert first_sheet(written(tmp_path, table))["B1"].number_format == code


def test_columns_fit_labels_and_numbers_but_not_notes(tmp_path):
    table = Table().add([["", "b"], ["A label of thirty characters..", -123456789.5]])
    plain = first_sheet(written(tmp_path, table)).column_dimensions
    noted = first_sheet(written(tmp_path, table.add_notes(["word " * 50]))).column_dimensions
    assert plain["A"].width == noted["A"].width > 26
    assert plain["B"].width >= len("-123,456,789.50")


def test_long_prose_wraps_unless_a_formula_may_spill_there(tmp_path):
    table = Table().add([["a", 1]]).add_notes(["word " * 50])
    sheet = first_sheet(written(tmp_path, table))
    assert sheet["A3"].alignment.wrap_text and sheet.row_dimensions[3].height > 30
    assert len(sheet.merged_cells.ranges) == 1
    table.function = "REGSTATS"
    assert not first_sheet(written(tmp_path, table)).merged_cells.ranges


def test_the_record_is_clear_of_the_columns_that_a_formula_may_spill_into(tmp_path):
    table = Table(function="REGSTATS").add([["a", "b"], [1, 2]])
    (sheet,) = write_report([table], tmp_path / "r.xlsx", record=["y: A1:A9"])
    assert first_sheet(tmp_path / "r.xlsx")["D1"].value == "y: A1:A9"
    assert sheet.table == table
    assert sheet.used_columns >= 4


def test_a_tools_table_is_laid_out_for_a_formula_only_on_request():
    tool, arguments = TOOLS["describe"], {"data": [1, 3, 2]}
    assert tool.run(arguments)[0].function is None
    assert tool.run(arguments, live=True)[0].function == "RF_DESCRIBE"
