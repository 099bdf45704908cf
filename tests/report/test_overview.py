import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

from regfuncs.output.words.findings import findings
from regfuncs.output.words.prose import equation
from tests.report.examples import PRICE, random_model, regress
from tests.report.workbooks import written


def lines(table):
    return [row[0] for row in table.cells()]


@pytest.mark.parametrize("columns", [1, 3, 40])
def test_the_report_opens_on_an_overview_that_fits_a_screen_and_a_page(tmp_path, columns):
    tables = regress(*random_model(1, 90, columns))
    book = openpyxl.load_workbook(written(tmp_path, *tables, record=["Data: here"]))
    sheet = book.active
    assert (book.sheetnames[0], sheet.title) == ("Regression", "Overview")
    assert [one.title for one in book if one.sheet_view.tabSelected] == ["Overview"]
    assert sheet.sheet_properties.pageSetUpPr.fitToPage and "," not in sheet.print_area
    assert sheet.page_setup.fitToHeight in (None, 1)
    first, second = (chart.anchor for chart in sheet._charts)
    widths = {
        j: one.width * 7 for one in sheet.column_dimensions.values() for j in range(one.min, one.max + 1)
    }
    assert first._from.row == 0 and sum(widths.get(j, 64) for j in range(1, second.to.col + 2)) < 1300
    model, shown = (
        tables[0].result.model,
        [line for cell in sheet["A"] for line in str(cell.value).split("\n")],
    )
    assert {*findings(model, 0.95), equation(model), "Data: here"} <= set(shown)
    assert any("first 15 of 41" in str(text) for text in shown) == (columns == 40)


def test_the_overview_warns_of_each_fault_once_and_of_rows_left_out():
    x = [float(i) for i in range(40)]
    tables = regress([None, *(value**2 for value in x[1:])], x)
    verdicts = [row[4] for row in next(t for t in tables if t.name == "Checks").cells()]
    faults = [text.removeprefix("Warning: ").lower() for text in verdicts if text.startswith("Warning")]
    warnings = [block.rows[0][0].lower() for block in tables[-1].blocks if block.role == "warning"]
    assert len(warnings) > 1 and warnings == list(dict.fromkeys(faults))
    assert "1 row was left out because of missing values." in lines(tables[-1])


def test_charts_start_at_the_top_beside_short_sentences_too(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path, *regress(*random_model(3, effect=0)))).active
    assert sheet._charts[0].anchor._from.row == 0


def test_each_check_that_could_not_be_made_has_its_own_reason():
    shown = lines(regress([6.6, 5.8, 7.7, 8.8, 8.5, 7.0, 5.3, 12.5], [8.0] * 7 + [19.0])[-1])
    untested = [line.partition(":")[0] for line in shown if line.startswith("Not tested")]
    assert untested == ["Not tested for linearity", "Not tested for outliers"]


def test_unchecked_assumptions_are_not_called_sound():
    assert "No check of the assumptions found a fault." in lines(regress()[-1])
    assert "The assumptions were not checked." in lines(regress(checks=False)[-1])


@pytest.mark.parametrize("options", [{"live": True}, {"write_up": False}])
def test_a_live_report_or_one_without_words_has_no_overview(options):
    assert not any(table.is_overview for table in regress(**options))


def test_cooks_distance_moves_nothing_on_the_regression_sheet(tmp_path):
    sheet = openpyxl.load_workbook(written(tmp_path, *regress(PRICE)))["Regression"]
    found = [sheet[cell].value for cell in ("J25", "K25", "L1")]
    assert found == ["Studentized Residuals", "Cook's Distance", "Fitted equation"]


def test_whole_terms_have_their_p_values_and_the_parts_of_an_interaction_a_caution():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(60, 4)), columns=list("yabc")).assign(g=list("pqr") * 20)
    overview = regress("y ~ a*b + c + g", data)[-1]
    peer, whole = anova_lm(smf.ols("y ~ a*b + c + g", data).fit(), typ=2)["PR(>F)"], overview.to_frame()
    assert dict(zip(whole.Term, whole["P-value"], strict=True)) == pytest.approx(
        {"g": peer["g"], "a:b": peer["a:b"], "a, overall": peer["a"], "b, overall": peer["b"]}
    )
    assert any(note.startswith("A row of a or b holds only where") for note in overview.notes)
    assert "Whole terms" not in lines(regress()[-1])


def test_the_sentences_of_a_finding_share_a_cell(tmp_path):
    tables = regress()
    sheet = openpyxl.load_workbook(written(tmp_path, *tables)).active
    assert sheet["A3"].value == "\n".join(findings(tables[0].result.model, 0.95))


def test_p_values_have_three_places_unless_that_would_hide_the_verdict(tmp_path):
    def formats(**options):
        sheet = openpyxl.load_workbook(written(tmp_path, *regress(**options))).active
        return [cell.number_format for cell in sheet["E"] if isinstance(cell.value, float)]

    brief = '[<0.001]"<.001";[>0.999]">.999";.000'
    assert formats() == [brief] * 3
    assert [code == brief for code in formats(confidence=99.99)] == [
        True,
        False,
        True,
    ]  # Color's is below .001.
