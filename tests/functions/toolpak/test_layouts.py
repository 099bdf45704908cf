"""Tables as people lay them out: with margins, numbered rows, or labels down the side."""

import pytest
from scipy import stats

from regfuncs import CellError, call
from regfuncs.cells.grids import Areas

from .grids import close, column, figure, first_column, row_of, side_by_side, text_of

A, B, C = [1, 2, 7], [2, 4, 7.5], [3, 4, 1]
TOTAL, AVERAGE = ["Total", 6, 10, 15.5], ["Average", 2, 3.3, 5.2]
GROUPS = [["a", *A], ["b", *B], ["c", *C]]


@pytest.mark.parametrize("margins", [[TOTAL], [AVERAGE], [TOTAL, AVERAGE]])
def test_a_column_of_totals_or_averages_is_not_a_group(margins):
    plain, data = side_by_side(*GROUPS), side_by_side(*GROUPS, *margins)
    grid = call("RF_ANOVA1", data)
    assert row_of(grid, "Between Groups")[3] == close(stats.f_oneway(A, B, C).statistic)
    assert "Left out as the total or average" in text_of(grid)
    assert row_of(call("RF_ANOVA2", data), "Columns") == row_of(call("RF_ANOVA2", plain), "Columns")
    assert figure(call("RF_HISTOGRAM", data, 5), "More") == 2


def test_a_column_that_is_only_called_a_total_is_a_group():
    grid = call("RF_ANOVA1", side_by_side(*GROUPS, ["Total knee", 6, 10, 12]))
    assert figure(grid, "Total knee") == 3


def test_subjects_names_do_not_hide_the_names_of_groups():
    data = side_by_side(["Name", *"pqrs"], ["Group", *"aabb"], ["Score", 1, 2, 4, 6])
    assert row_of(call("RF_ANOVA1", data), "Between Groups")[3] == close(9.8)


def test_labels_down_the_side_of_a_wide_block_turn_it():
    grid = call("RF_CORREL", GROUPS[:2])
    assert figure(grid, "b") == close(stats.pearsonr(A, B).statistic) and "Each row was" in text_of(grid)
    assert "b" not in first_column(call("RF_CORREL", GROUPS[:2], None, False))


def test_labelled_areas_of_different_lengths_are_described_apart():
    grid = call("RF_DESCRIBE", Areas(column(["a", 1, 2, 6]), column(["b", 5, 6, 9, 12])))
    assert row_of(grid, "Mean") == [3, "Mean", 8]


def test_differences_that_vary_only_by_rounding_have_no_t():
    grid = call("RF_TTEST", column([0.1, 0.2, 0.4]), column([0.2, 0.3, 0.5]), 1)
    assert figure(grid, "t Stat") == CellError("#NUM!") and "do not vary" in text_of(grid)
