import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regfuncs import evaluate
from regfuncs.functions import TOOLS
from regfuncs.output.journal import estimate_figures

from .examples import DIAMONDS
from .workbooks import first_sheet, written

MODELS = ["Price ~ Color", "Price ~ Color + Quality"]


def sheet_of(folder, live=False, **arguments):
    return first_sheet(written(folder, *TOOLS["table"].run(arguments, live=live)))


@pytest.mark.parametrize("se_type", [None, "HC3"])
def test_numbers_get_their_stars_and_parentheses_by_format(tmp_path, se_type):
    sheet = sheet_of(tmp_path, y=MODELS, x=DIAMONDS, se_type=se_type)
    data = pd.DataFrame(DIAMONDS[1:], columns=DIAMONDS[0])
    for column, text in enumerate(MODELS, 2):
        peer = smf.ols(text, data).fit(cov_type=se_type or "nonrobust", use_t=True)
        for k, (coef, stderr, p) in enumerate(zip(peer.params, peer.bse, peer.pvalues, strict=True)):
            above, below = sheet.cell(2 + 2 * k, column), sheet.cell(3 + 2 * k, column)
            assert (above.value, below.value) == pytest.approx((coef, stderr))
            assert above.number_format.count("*") == sum([p < 0.05, p < 0.01, p < 0.001])
            assert "(" in below.number_format and "*" not in below.number_format
    notes = " ".join(filter(None, (cell.value for cell in sheet["A"])))
    assert "in parentheses" in notes and "** p < .01" in notes and (se_type or "classical") in notes


def test_there_are_only_horizontal_rules_on_one_page_with_nothing_merged(tmp_path):
    sheet = sheet_of(tmp_path, y=MODELS, x=DIAMONDS)
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert not sheet.merged_cells.ranges and sheet.max_column == 3
    assert not any(cell.border.left.style or cell.border.right.style or cell.fill.fill_type for cell in cells)
    assert [cell.row for cell in cells if cell.border.bottom.style] == [1] * 3 + [7] * 3 + [18] * 3
    assert sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToHeight in (None, 1)


def test_a_live_table_has_no_stars_to_go_stale(tmp_path):
    sheet = sheet_of(tmp_path, live=True, y=MODELS, x=DIAMONDS)
    assert not any("*" in f"{cell.value}{cell.number_format}" for row in sheet.iter_rows() for cell in row)


def test_a_wide_table_repeats_its_terms_on_each_page(tmp_path):
    values = np.random.default_rng(1).normal(size=(40, 31))
    sheet = sheet_of(tmp_path, y=values[:, 1:], x=values[:, 0])
    assert sheet.print_title_cols == "$A:$A" and sheet.print_area.count("!") in (2, 3)


def test_a_label_like_a_formula_stays_text(tmp_path):
    rows = [["=1+1", "@x", "Price"], *DIAMONDS[1:]]
    sheet = first_sheet(written(tmp_path, evaluate("REGTABLE", [r[:2] for r in rows], [r[2:] for r in rows])))
    assert (sheet["B1"].value, sheet["B1"].data_type) == ("=1+1", "s")


def test_figures_of_any_size_show_their_digits():
    rng = np.random.default_rng(2)
    for size, t in zip(10 ** rng.uniform(-15, 15, 500), 10 ** rng.uniform(-1, 3, 500), strict=True):
        [pair] = estimate_figures([(float(size), float(size / t), 0.5)])
        coef, stderr = (float(str(figure).strip("()").replace(",", "")) for figure in pair)
        assert stderr == pytest.approx(size / t, rel=0.05, abs=0) and len(str(pair[0])) <= 14
        assert coef == pytest.approx(size, rel=0.005, abs=0.05 * size / t)
