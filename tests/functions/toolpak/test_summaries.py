"""Descriptive statistics, correlation, histograms and ranks."""

import numpy as np
import pytest
from scipy import stats

from regfuncs import CellError, call, evaluate, limits
from tests.functions.toolpak.grids import close, column, figure, first_column, refusal, side_by_side, text_of

DIV0 = CellError("#DIV/0!")
X = np.random.default_rng(3).normal(size=(12, 3))


def test_each_variable_is_described_in_its_own_two_columns():
    result = call(
        "RF_DESCRIBE", [["a", "Name", "b"], [4, "p", 1], [9, "q", None], [2, "r", 6], [7, "s", 8]], 99.5, 2, 1
    )
    assert result[0] == ["a", "", "b", ""]
    assert result[14:17] == [
        ["Count", 4, "Count", 3],
        ["Largest(2)", 7, "Largest(2)", 6],
        ["Smallest(1)", 2, "Smallest(1)", 1],
    ]
    assert figure(result, "Confidence Level(99.5%)") == close(
        stats.t.isf(0.0025, 3) * stats.sem([4, 9, 2, 7])
    )
    assert 'Skipped "Name"' in text_of(result)


def test_statistics_that_need_more_values_are_excels_errors():
    single, constant = call("RF_DESCRIBE", 5), call("RF_DESCRIBE", column([0.1] * 7))
    assert [figure(single, label) for label in ("Mean", "Mode", "Sample Variance")] == [
        5,
        CellError("#N/A"),
        DIV0,
    ]
    assert [figure(constant, label) for label in ("Mean", "Sample Variance", "Skewness")] == [0.1, 0, DIV0]


def test_correlation_p_values_agree_with_scipy():
    result = call("RF_CORREL", X.tolist())
    for i, j in [(1, 0), (2, 0), (2, 1)]:
        assert [result[1 + i][1 + j], result[7 + i][1 + j]] == close(list(stats.pearsonr(X[:, i], X[:, j])))


@pytest.mark.parametrize("seed", range(10))
def test_each_pair_uses_its_own_complete_rows_and_shows_how_many(seed):
    rng = np.random.default_rng(seed)
    data = rng.normal(size=(30, 4))
    data[:8, 0] += 1e9 * (seed % 2)  # Far from the rows that the first two columns share.
    data[:8, 1] = data[rng.random(data.shape) < 0.2] = np.nan
    correlations, covariances = call("RF_CORREL", data), call("RF_COVAR", data)
    for i, j in zip(*np.tril_indices(4, -1), strict=True):
        a, b = data[~np.isnan(data[:, [i, j]]).any(axis=1)][:, [i, j]].T
        assert [correlations[row + i][1 + j] for row in (1, 8)] == close(list(stats.pearsonr(a, b)))
        assert covariances[1 + i][1 + j] == close(np.cov(a, b, bias=True)[0, 1])
        assert correlations[15 + i][1 + j] == covariances[8 + i][1 + j] == len(a)


def test_a_constant_has_no_correlation():
    result = call("RF_CORREL", side_by_side(X[:, 0], [0.1] * 12))
    assert result[1:3] == [["Column 1", 1, ""], ["Column 2", DIV0, DIV0]]


def test_bins_are_sorted_and_include_their_upper_edge():
    result = call("RF_HISTOGRAM", [[1, 2], [2, 3], [None, 9]], [[3, 1, 2, 3]])
    assert result[1:5] == [[1, 1], [2, 2], [3, 1], ["More", 1]]
    assert "ascending order" in text_of(result)


def test_a_last_bin_that_equals_the_sum_of_the_others_is_kept():
    result = call("RF_HISTOGRAM", column([5, 70]), column([10, 20, 30, 40, 100]))
    assert first_column(result) == ["Bin", 10, 20, 30, 40, 100, "More"]


def test_automatic_edges_are_the_decimals_that_they_show():
    result = call("RF_HISTOGRAM", column([-0.1, 0, 0, 0.1, 0.1, 0.1, 0.2, 0.2, 0.2]))
    assert result[1:] == [[-0.1, 1], [0, 2], [0.1, 3], ["More", 3]]


def test_too_many_bins_are_refused():
    assert "limit is 100,000" in refusal(call("RF_HISTOGRAM", 1, column(range(limits.BINS + 1))))


def test_the_chart_of_a_pareto_histogram_shows_the_sorted_bins():
    [chart] = evaluate("RF_HISTOGRAM", [1, 2, 2, 2, 3, 3], [1, 2], True, True).charts
    counts, shares = chart.series
    assert (counts.x, counts.y.tolist(), counts.y_cell) == (["2", "More", "1"], [3, 2, 1], (1, 4))
    assert shares.y == close([3 / 6, 5 / 6, 1])


def test_percent_ranks_are_those_of_microsofts_example():
    # Knowledge Base article Q129436, which shows PERCENTRANK with ties.
    result = call("RF_RANK", column([1, 0.75, 0.5, 0.25] * 2))
    assert result[0] == ["Point", "Column1", "Rank", "Percent"]
    assert result[1::2] == [[1, 1, 1, 0.857], [2, 0.75, 3, 0.571], [3, 0.5, 5, 0.285], [4, 0.25, 7, 0]]


def test_ranks_agree_with_scipy_and_points_count_the_gaps():
    values = np.random.default_rng(4).integers(20, size=60)
    result = call("RF_RANK", side_by_side([7], [None, *values.tolist()]))
    assert result[1][:4] == [1, 7, 1, 1]
    ranks = stats.rankdata(-values, "min")
    expected = sorted(zip(ranks, range(2, 62), values, strict=True))
    assert [(rank, point, value) for *_, point, value, rank, _ in result[1:61]] == expected
