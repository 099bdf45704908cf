"""REGSTATS against the Regression outputs that the ToolPak saved."""

import numpy as np
import pytest
import statsmodels.api as sm

from regfuncs import CellError, call
from tests.reference import saved_cases

NA, NUM = CellError("#N/A"), CellError("#NUM!")
CONSTANT_IS_ZERO = {"tp161"}
DROPPED_COLUMN = {"tp127", "tp178", "tp181", "tp182"}
NO_RESIDUAL_DF = {"tp130", "tp172"}


def cases(ids=None):
    exceptions = CONSTANT_IS_ZERO | DROPPED_COLUMN | NO_RESIDUAL_DF
    wanted = (lambda name: name in ids) if ids else (lambda name: name not in exceptions)
    found = saved_cases(
        "excel_toolpak.jsonl", lambda case: case["tool"] == "Regression" and wanted(case["id"])
    )
    return pytest.mark.parametrize("case", found)


def summary(case):
    data, options = case["input"], case["options"]
    return call(
        "REGSTATS",
        [[v] for v in data["y"]],
        data["x"],
        not options["constant_is_zero"],
        options["confidence"],
    )


def assert_matches(case, result, but=lambda i, j: False):
    for i, row in enumerate(case["grid"][: 17 + len(case["input"]["x"][0])]):
        for j, saved in enumerate(row):
            if saved is None or but(i, j) or (i >= 16 and j == 0):  # Users retype the names of terms.
                continue
            if isinstance(saved, str):
                assert result[i][j] == saved.replace(",", "."), (i, j)
            else:
                tiny = 0 if (i, j) == (11, 5) or j == 4 else 1e-12
                assert result[i][j] == (
                    saved if isinstance(saved, CellError) else pytest.approx(saved, 1e-7, tiny)
                ), (i, j)


def notes(result):
    return " ".join(row[0] for row in result[17:] if row[1] == "")


@cases()
def test_summary_matches_the_toolpak_cell_for_cell(case):
    assert_matches(case, summary(case))


@cases(CONSTANT_IS_ZERO)
def test_without_a_constant_adjusted_r_square_and_significance_use_the_right_df(case):
    result, peer = summary(case), sm.OLS(case["input"]["y"], case["input"]["x"]).fit()
    assert_matches(case, result, but=lambda i, j: (i, j) in {(5, 1), (11, 5)})
    assert [result[5][1], result[11][5]] == pytest.approx([peer.rsquared_adj, peer.f_pvalue], 1e-9, 0)


@cases(DROPPED_COLUMN)
def test_a_dropped_column_is_named_and_does_not_count_in_the_df(case):
    result, x = summary(case), np.array(case["input"]["x"], float)
    rows = result[17 : 17 + x.shape[1]]
    (dropped,) = [j for j, row in enumerate(rows) if row[1:5] == [0, 0, NA, NA]]
    kept = np.delete(x, dropped, axis=1)
    peer = sm.OLS(case["input"]["y"], sm.add_constant(kept - kept.mean(axis=0))).fit(method="qr")

    assert_matches(
        case, result, but=lambda i, j: i >= 16 or (i, j) in {(5, 1), (11, 1), (11, 3), (11, 5), (13, 1)}
    )
    assert [result[i][1] for i in (11, 12, 13)] == [peer.df_model, peer.df_resid, len(x) - 1]
    assert [result[5][1], result[11][5]] == pytest.approx([peer.rsquared_adj, peer.f_pvalue], 1e-7, 0)
    expected = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues])[1:]
    assert np.array([row[1:5] for row in rows if row is not rows[dropped]]) == pytest.approx(
        expected, 1e-7, 0
    )
    assert f'collinear: "X Variable {dropped + 1}"' in notes(result)


@cases(NO_RESIDUAL_DF)
def test_without_residual_df_errors_and_tests_are_error_values_with_a_note(case):
    result = summary(case)

    def undefined(i, j):
        return (i, j) in {(5, 1), (6, 1), (12, 3)} or (i >= 16 and j >= 2)

    assert_matches(case, result, but=undefined)
    terms = 17 + len(case["input"]["x"][0])
    assert {result[i][j] for i in range(terms) for j in range(9) if undefined(i, j)} == {NUM}
    assert "no residual degrees of freedom" in notes(result)
