"""Tail probabilities against mpmath, and the studentized range against scipy."""

import mpmath
import numpy as np
import pytest
from scipy import stats

from regfuncs.stats import distributions
from regfuncs.stats.samples.studentized_range import range_critical, range_upper_tail
from tests.functions.toolpak.grids import close

TAILS = [0.4, 0.025, 1e-10, 1e-80, 1e-150, 1e-250, 1e-300]


def exact_f_tail(f, df1, df2):
    with mpmath.workdps(50):
        return float(mpmath.betainc(df2 / 2, df1 / 2, 0, df2 / (df2 + df1 * mpmath.mpf(f)), regularized=True))


@pytest.mark.parametrize("df", [1, 2, 3, 7.5, 30, 1000])
def test_t_keeps_its_digits_far_into_the_tail(df):
    t = distributions.t_critical(TAILS, df)
    exact = np.array([exact_f_tail(mpmath.mpf(one) ** 2, 1, df) for one in t])
    assert exact / 2 == close(TAILS, 11)
    assert distributions.t_two_tailed(-t, df) == close(exact, 11)


@pytest.mark.parametrize("df1", [1, 3, 20, 60])
@pytest.mark.parametrize("df2", [2, 5, 30, 1000])
def test_f_keeps_its_digits_far_into_the_tail(df1, df2):
    for p in TAILS:
        f = distributions.f_critical(p, df1, df2)
        exact = exact_f_tail(f, df1, df2)
        assert exact == close(p, 10)
        assert distributions.f_upper_tail(f, df1, df2) == close(exact, 11)


@pytest.mark.parametrize(("x", "df"), [(0.5, 1), (30, 4), (1350, 1), (1500, 40), (4000, 1000)])
def test_chi_square_keeps_its_digits_far_into_the_tail(x, df):
    exact = float(mpmath.gammainc(df / 2, x / 2, regularized=True))
    assert distributions.chi2_upper_tail(x, df) == close(exact, 11)


@pytest.mark.parametrize("p", TAILS)
def test_normal_keeps_its_digits_far_into_the_tail(p):
    z = distributions.normal_critical(p)
    assert [distributions.normal_upper_tail(z), float(mpmath.ncdf(-z))] == close([p, p])


def test_infinite_statistics_have_probability_zero_and_undefined_ones_none():
    statistics = np.array([0, np.inf, np.nan])
    np.testing.assert_array_equal(distributions.t_two_tailed(statistics, 5), [1, 0, np.nan])
    np.testing.assert_array_equal(distributions.f_upper_tail(statistics, 2, 5), [1, 0, np.nan])


@pytest.mark.parametrize("groups", [3, 10, 100])
@pytest.mark.parametrize("df", [1, 5, 1000])
def test_studentized_range_agrees_with_scipy(groups, df):
    q = np.array([0, 2, 5, 9, range_critical(0.05, groups, df)])
    expected = stats.studentized_range.sf(q, groups, df)
    assert range_upper_tail(q, groups, df) == pytest.approx(expected, abs=1e-10)
    assert expected[-1] == close(0.05, 9)


@pytest.mark.parametrize("df", [1, 7, 1_000_000])
def test_range_of_two_groups_is_the_t_distribution_far_into_the_tail(df):
    q = np.array([1.0, 10, 45])
    assert range_upper_tail(q, 2, df) == close(2 * stats.t.sf(q / np.sqrt(2), df))
