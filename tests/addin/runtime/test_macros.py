"""Calls as Excel's recorder writes them for ATPVBAEN.XLAM."""

import pytest
from pyopenvba.interpreter import VBARuntimeError
from pytest import approx
from regfuncs_addin.runtime.macros import MACROS

from ..diamonds import COLOR, R_SQUARE, TABLE
from ..object_model import charts

REGRESS = 'Application.Run "Regress", ActiveSheet.Range("$C$1:$C$12"), ActiveSheet.Range("$A$1:$B$12"), '
A, B, ALL = 'Range("A1:A12")', 'Range("B1:B12")', 'Range("A1:C12")'
CALLS = {
    "Anova1": f'{ALL}, "Out", "C", True, 0.05',
    "Anova2": 'Range("E1:G5"), "Out", 2, 0.05',
    "Anova3": 'Range("A2:C12"), "Out", False, 0.05',
    "Descr": f'{ALL}, "Out", "C", True, True, 1, 1, 95',
    "Expon": f'{A}, "Out", 0.3, True, True, True',
    "Fourier": 'Range("A2:A9"), "Out", False, False',
    "Ftestv": f'{A}, {B}, "Out", True, 0.05',
    "Histogram": f'{A}, "Out", , False, True, True, True',
    "Mcorrel": f'{ALL}, "Out", "C", True',
    "Mcovar": f'{ALL}, "Out", "C", True',
    "Moveavg": f'{A}, "Out", 3, False, True, True',
    "Pttestm": f'{A}, {B}, "Out", True, 0.05, 0',
    "Pttestv": f'{A}, {B}, "Out", True, 0.05, 0',
    "Random": '"Out", 2, 10, 2, 7, 0, 1',
    "RankPerc": f'{A}, "Out", "C", True',
    "Regress": f'{A}, {B}, False, True, , "Out"',
    "Sample": f'{A}, "Out", "P", 2, True',
    "Ttestm": f'{A}, {B}, "Out", True, 0.05, 0',
    "zTestm": f'{A}, {B}, "Out", True, 0.05, 0, 4, 5',
}


@pytest.fixture
def excel(excel):
    excel.put(TABLE)
    return excel


def test_regress_writes_the_toolpaks_layout_at_a_range_and_leaves_the_selection(excel):
    excel.vba(REGRESS + 'False, True, 95, ActiveSheet.Range("$F$2"), True, False, True, False, , False')
    assert (excel.messages, excel.sheet_names) == ([], ["Sheet1"])
    assert excel.cells("F6:G6") == [["R Square", approx(R_SQUARE)]]
    assert excel.cells("F19:G19") == [["Color", approx(COLOR)]]
    assert excel.cells("F24:G24")[0][0] == "RESIDUAL OUTPUT"
    assert len(charts(excel.book.sheets_[0])) >= 2
    assert excel.app.evaluate("Selection.Address") == "$A$1"


def test_the_output_argument_chooses_a_named_sheet_any_sheet_or_a_workbook(excel):
    excel.vba(REGRESS + 'False, True, , "Fit"', "Sheets(1).Activate", REGRESS + 'False, True, , ""')
    assert excel.sheet_names[:2] == ["Sheet1", "Fit"] and len(excel.sheet_names) == 3
    excel.vba("Sheets(1).Activate", REGRESS + "False, True")
    assert excel.app.workbook is not excel.book
    assert excel.cells("A5:B5", excel.app.workbook.sheets_[0]) == [["R Square", approx(R_SQUARE)]]


def test_constant_true_means_that_it_is_zero(excel):
    excel.vba(REGRESS + 'True, True, , "Fit"')
    assert excel.cells("A17:B17", excel.book.sheets_[1]) == [["Intercept", 0]]


def test_a_macros_own_settings_come_back(excel):
    excel.vba(
        'Application.ScreenUpdating = False: Application.StatusBar = "Mine"', REGRESS + 'False, True, , ""'
    )
    assert excel.app.evaluate("Array(Application.ScreenUpdating, Application.StatusBar)") == [False, "Mine"]


def test_false_for_the_output_means_a_new_workbook(excel):
    excel.vba(REGRESS + "False, True, , False")
    assert excel.app.workbook is not excel.book


def test_regress_ignores_the_ranges_for_residual_and_probability_output(excel):
    excel.vba(REGRESS + 'False, True, , Range("F1"), True, , , , Range("F30"), True, Range("K30")')
    assert excel.cells("F23:G23")[0][0] == "RESIDUAL OUTPUT"


@pytest.mark.parametrize(("sizes", "shape"), [(", ", (4, 3)), ("2, ", (4, 2)), (", 6", (6, 3))])
def test_random_takes_an_omitted_size_from_its_output_range(excel, sizes, shape):
    excel.vba(f'Application.Run "Random", Range("F1:H4"), {sizes}, 1, 7, 0, 1')
    filled = [sum(type(cell) is float for cell in row) for row in excel.cells("F1:K9")]
    assert [count for count in filled if count] == [shape[1]] * shape[0]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (REGRESS + ", , , 7", "Pass a range"),
        ("Regress", "y is missing"),
        (REGRESS + ', True, , "sheet1"', "is taken"),
        (REGRESS + ', True, , "a/b"', "not one that Excel allows"),
    ],
)
def test_a_bad_call_stops_the_users_macro_with_one_sentence(excel, temporary, call, words):
    with pytest.raises(VBARuntimeError, match=words):
        excel.vba(call, "Worksheets.Add")
    assert (excel.messages, excel.sheet_names, list(temporary.iterdir())) == ([], ["Sheet1"], [])
    assert excel.app.evaluate("Array(Application.DisplayAlerts, Application.StatusBar)") == [True, False]


def test_declining_to_overwrite_stops_the_users_macro(excel):
    excel.put([["mine"]], "G1")
    excel.answer("Cancel")
    with pytest.raises(VBARuntimeError, match="cancelled"):
        excel.vba(REGRESS + 'False, True, , Range("F1")')
    assert excel.cells("F1:G1") == [[None, "mine"]]


@pytest.mark.parametrize("name", [macro.name for macro in MACROS.values()])
def test_every_macro_brings_a_report(excel, name):
    excel.put([[None, "p", "q"], ["u", 1, 2], [None, 3, 5], ["v", 4, 4], [None, 9, 7]], "E1")
    excel.vba(f'Application.Run "{name}", {CALLS[name]}')
    assert excel.messages == []
    assert any(cell for row in excel.cells("A1:C6", excel.book.sheet_named("Out")) for cell in row)
