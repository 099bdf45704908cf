import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.weightstats import zconfint

from regfuncs import CellError, call
from tests.functions.toolpak.grids import close, column, figure, refusal, row_of, text_of

A = np.array([12.1, 14.3, 9.8, 11.7, 15.2, 13.3, 10.9])
B = np.array([10.2, 16.9, 4.1, 9.9, 12.5, 7.7, 8.4])


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_t_and_its_interval_agree_with_scipy(kind):
    def test(first):
        return stats.ttest_rel(first, B) if kind == 1 else stats.ttest_ind(first, B, equal_var=kind == 2)

    result, shifted = call("RF_TTEST", column(A), column(B), kind, 1.5, 0.01), test(A - 1.5)
    assert figure(result, "t Stat") == close(shifted.statistic)
    assert figure(result, "Exact P two-tail" if kind == 3 else "P(T<=t) two-tail") == close(shifted.pvalue)
    assert row_of(result, "Lower 99%") + row_of(result, "Upper 99%") == close(
        test(A).confidence_interval(0.99)
    )
    spread = (A - B).std(ddof=1) if kind == 1 else np.sqrt((A.var(ddof=1) + B.var(ddof=1)) / 2)
    assert figure(result, "Cohen's d") == close((A.mean() - B.mean() - 1.5) / spread)


def test_unequal_variances_round_df_and_give_the_exact_one_below():
    result, expected = (
        call("RF_TTEST", column(A), column(B[:5]), 3),
        stats.ttest_ind(A, B[:5], equal_var=False),
    )
    assert figure(result, "df") == round(expected.df)
    assert figure(result, "P(T<=t) two-tail") == close(2 * stats.t.sf(expected.statistic, round(expected.df)))
    assert figure(result, "Exact df") == close(expected.df)


def test_a_paired_test_drops_the_pair_and_an_unpaired_one_the_cell():
    x1, x2 = column([None, *A[1:]]), column([*B[:6], None])
    paired, unpaired = call("RF_TTEST", x1, x2, 1), call("RF_TTEST", x1, x2, 2)
    assert figure(paired, "t Stat") == close(stats.ttest_rel(A[1:6], B[1:6]).statistic)
    assert "2 pairs" in text_of(paired)
    assert figure(unpaired, "t Stat") == close(stats.ttest_ind(A[1:], B[:6]).statistic)


def test_samples_may_lie_in_rows():
    assert call("RF_TTEST", [["a", *A]], [["b", *B]], 1) == call(
        "RF_TTEST", column(["a", *A]), column(["b", *B]), 1
    )


def test_f_below_one_uses_the_lower_tail():
    result, f = call("RF_FTEST", column(A), column(B[:5])), A.var(ddof=1) / B[:5].var(ddof=1)
    found = [
        figure(result, label) for label in ("F", "P(F<=f) one-tail", "F Critical one-tail", "P two-tail")
    ]
    assert found == close([f, stats.f.cdf(f, 6, 4), stats.f.ppf(0.05, 6, 4), 2 * stats.f.cdf(f, 6, 4)])


def test_z_interval_agrees_with_statsmodels():
    result = call("RF_ZTEST", column(A), column(B), A.var(ddof=1), B.var(ddof=1))
    assert row_of(result, "Lower 95%") + row_of(result, "Upper 95%") == close(zconfint(A, B))


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_samples_that_do_not_vary_have_no_t(kind):
    result = call("RF_TTEST", column([0.1] * 3), column([0.7] * 3), kind)
    assert figure(result, "t Stat") == figure(result, "P(T<=t) two-tail") == CellError("#NUM!")
    assert "do not vary" in text_of(result)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((column(A), column(B[:5]), 1), "x1 has 7 rows but x2 has 5"),
        ((column(A), [[1.0]], 3), '"Variable 2" has only one value'),
        (([[1.0]], [[2.0]], 2), "only one value"),
        (([[1, 2], [3, 5]], column(B), 2), "x1 has 2 columns"),
        ((column(A), column([1, "12O0", 3]), 2), '"12O0" in row 2'),
        ((column(A), column(B), 4), "Use one of: 1, 2, 3"),
        ((column(A), column(B), 2, 0, 5), "between 0 and 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    assert cause in refusal(call("RF_TTEST", *arguments))
