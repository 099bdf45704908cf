import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from regfuncs import Areas, CellError, call, limits
from tests.functions.toolpak.grids import (
    close,
    column,
    figure,
    first_column,
    refusal,
    row_of,
    side_by_side,
    text_of,
)

GROUPS = [[5.1, 4.9, 6.2, 5.7], [6.8, 7.1, 5.9, 7.7, 6.6, 7.3], [4.2, 5.8, 3.1]]
TABLE = [[3, 8, 4], [5, 7, 9], [6, 2, 1], [9, 4, 3]]


def with_labels(corner, labels, header=("A", "B", "C")):
    return [[corner, *header], *([label, *row] for label, row in zip(labels, TABLE, strict=True))]


def anova_block(grid):
    return [row[:7] for row in grid[first_column(grid).index("ANOVA") :][:7]]


def test_welch_test_agrees_with_statsmodels():
    expected = anova_oneway(GROUPS, use_var="unequal")
    found = row_of(call("RF_ANOVA1", side_by_side(*GROUPS)), "Unequal Variances")
    assert found == close([expected.statistic, *expected.df, expected.pvalue])


def test_effect_sizes_follow_from_f():
    f, result = stats.f_oneway(*GROUPS).statistic, call("RF_ANOVA1", side_by_side(*GROUPS))
    assert figure(result, "Eta Squared") == close(2 * f / (2 * f + 10))
    assert figure(result, "Omega Squared") == close(2 * (f - 1) / (2 * (f - 1) + 13))


def test_tukey_comparisons_agree_with_scipy():
    result, expected = call("RF_ANOVA1", side_by_side(*GROUPS), 0.1), stats.tukey_hsd(*GROUPS)
    interval = expected.confidence_interval(0.9)
    assert row_of(result, "Pair")[1:3] == ["Lower 90%", "Upper 90%"]
    for i, j in [(0, 1), (0, 2), (1, 2)]:
        difference, low, high, _, p, verdict = row_of(result, f"Column {i + 1} vs Column {j + 1}")
        wanted = [expected.statistic[i, j], interval.low[i, j], interval.high[i, j], expected.pvalue[i, j]]
        assert [difference, low, high, p] == close(wanted, 8)
        assert verdict == ("Yes" if wanted[-1] < 0.1 else "No")


def test_too_many_groups_for_tukey_get_a_note():
    data = np.random.default_rng(0).normal(size=(3, limits.TUKEY_GROUPS + 1)).tolist()
    result = call("RF_ANOVA1", data)
    assert "Pair" not in first_column(result)
    assert "at most 100 groups" in text_of(result)


def test_groups_may_lie_in_rows_or_be_named_beside_their_values():
    expected = anova_block(call("RF_ANOVA1", side_by_side(*GROUPS)))
    in_rows = call("RF_ANOVA1", side_by_side(*side_by_side(*GROUPS)), None, None, True)
    stacked = [[name, value] for name, group in zip("abc", GROUPS, strict=True) for value in group]
    named = call("RF_ANOVA1", [["Diet", "Gain"], *stacked[::2], [None, 9.9], *stacked[1::2]])
    assert anova_block(in_rows) == expected
    assert row_of(in_rows, "Row 2")[0] == row_of(named, "b")[0] == 6
    assert row_of(named, "Between Groups") == close(expected[2][1:])
    assert "1 row with no group name" in text_of(named)
    assert "Skipped" not in text_of(named)


def test_areas_of_different_lengths_are_separate_groups():
    expected = anova_block(call("RF_ANOVA1", side_by_side(*GROUPS)))
    assert anova_block(call("RF_ANOVA1", Areas(*map(column, GROUPS)))) == expected
    assert anova_block(call("RF_ANOVA1", Areas(*([group] for group in GROUPS)), None, None, True)) == expected


def test_a_layout_that_may_be_misread_gets_a_note():
    assert "set by_rows" in text_of(call("RF_ANOVA1", with_labels("", "wxyz")[1:]))
    assert "numbers the groups" in text_of(call("RF_ANOVA1", side_by_side([1, 1, 1, 2, 2, 2], GROUPS[1])))


def test_a_gap_costs_only_its_own_cell_and_an_empty_column_is_no_group():
    gappy = side_by_side([5.1, "NA", 4.9, None, 6.2, 5.7], [], GROUPS[1], [*GROUPS[2], CellError("#N/A")])
    result = call("RF_ANOVA1", gappy)
    assert row_of(result, "Between Groups")[3:5] == close(list(stats.f_oneway(*GROUPS)))
    assert "5 blank or missing cells" in text_of(result)
    assert 'Skipped "Column 2"' in text_of(result)


def test_a_group_of_one_has_no_variance_but_is_tested():
    result = call("RF_ANOVA1", side_by_side(GROUPS[0], [9.0]))
    assert row_of(result, "Column 2") == [1, 9, 9, CellError("#DIV/0!")]
    assert row_of(result, "Between Groups")[3] == close(stats.f_oneway(GROUPS[0], [9.0]).statistic)
    assert "Welch's test is not shown" in text_of(result)


@pytest.mark.parametrize(
    ("name", "data", "effect"),
    [
        ("RF_ANOVA1", [[0.1, 0.7]] * 3, "Between Groups"),
        ("RF_ANOVA2", [[1, 2, 5], [3, 4, 7], [8, 9, 12]], "Rows"),
    ],
)
def test_an_exact_fit_has_no_f(name, data, effect):
    result = call(name, data)
    assert row_of(result, effect)[3:5] == [CellError("#NUM!")] * 2
    assert "No variation is left" in text_of(result)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (with_labels("Shop", "wxyz"), ()),
        (with_labels(None, [10, 20, 30, 45]), ()),
        (with_labels(None, "wxyz", [1, 2, 3]), ()),
        (with_labels("Dose", [10, 20, 30, 45], [1, 2, 3]), (None, None, True)),
        ([[1, 2, 3], *TABLE], (None, None, True, False)),
        ([[label, *row] for label, row in zip("wxyz", TABLE, strict=True)], ()),
        ([["A", "B", "C"], *TABLE], ()),
    ],
)
def test_labels_of_a_two_factor_table_are_never_taken_for_data(data, options):
    assert anova_block(call("RF_ANOVA2", data, *options)) == anova_block(call("RF_ANOVA2", TABLE))


@pytest.mark.parametrize(
    "labels",
    [
        ["lo", None, "hi", None],
        ["lo", "lo", "hi", "hi"],
        [None, "lo", None, "hi"],
        [5, None, 10, None],
        [5, 5, 10, 10],
    ],
)
def test_samples_may_be_labelled_once_or_on_every_row(labels):
    result = call("RF_ANOVA2", with_labels("Dose", labels), 2)
    assert anova_block(result) == anova_block(call("RF_ANOVA2", TABLE, 2))
    assert (result[3][0], result[9][0]) in [("lo", "hi"), ("5", "10")]


def test_the_totals_of_a_two_factor_table_are_left_out():
    rows = [[*row, sum(row)] for row in TABLE]
    result = call("RF_ANOVA2", [["A", "B", "C", "Total"], *rows, np.sum(rows, axis=0).tolist()])
    assert anova_block(result) == anova_block(call("RF_ANOVA2", TABLE))
    assert 'average of the others: "Total"' in text_of(result)


def test_an_unbalanced_table_is_refused_with_the_cell_named():
    data = with_labels("Shop", "wxyz")
    data[3][2] = None
    assert 'row 4, column 3 of data ("B")' in refusal(call("RF_ANOVA2", data))
    assert "lacks row 4" in refusal(call("RF_ANOVA2", [*TABLE[:3], [None] * 3], 2))
    assert '"hi" in row 3, column 1' in refusal(
        call("RF_ANOVA2", with_labels("", ["lo", "hi", None, None]), 2)
    )
    assert "do not divide into samples of 3" in refusal(call("RF_ANOVA2", TABLE, 3))


def test_a_column_of_typing_errors_is_not_dropped_from_a_two_factor_table():
    data = [["A", "B", "C"], [1, "x", 3], [4, "y", 6], [8, "z", 7]]
    assert "column 2 of data" in refusal(call("RF_ANOVA2", data))


def test_rows_per_sample_that_splits_a_labelled_sample_is_refused():
    data = [[label, *row] for label, row in zip("aaaabbbb", TABLE * 2, strict=True)]
    assert '"a" goes on in row 3' in refusal(call("RF_ANOVA2", data, 2))
