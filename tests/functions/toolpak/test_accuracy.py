"""13 correct digits against exact arithmetic on the stored values."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest

from regfuncs import call
from tests.functions.toolpak.grids import close, column, figure, first_column, row_of, side_by_side
from tests.reference import REFERENCE, needs_reference

ANOVA_SETS = ["AtmWtAg", "SiRstv", *(f"SmLs0{i}" for i in range(1, 10))]
UNIVARIATE_SETS = ["Lew", "Lottery", "Mavro", "Michelso", *(f"NumAcc{i}" for i in range(1, 5))]
SCALES = [1, 1e140, 1e-150]


def nist_rows(folder, name):
    lines = (REFERENCE / "nist" / folder / f"{name}.dat").read_text().splitlines()
    start = max(i for i, line in enumerate(lines) if line.startswith("Data:")) + 1
    return [[float(word) for word in line.split()] for line in lines[start:] if line.strip("- ")]


def exact(values):
    return [Fraction(value) for value in values]


def mean(values):
    return sum(values) / len(values)


def central_sum(values, power=2):
    centre = mean(values)
    return sum((value - centre) ** power for value in values)


def root(fraction):
    return float(mpmath.sqrt(mpmath.mpf(fraction.numerator) / fraction.denominator))


def digits13(*expected):
    """Below 1e-308 floats thin out, so the last term allows for their spacing."""
    return pytest.approx([float(value) for value in expected], rel=1e-13, abs=1e-322)


@needs_reference
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", ANOVA_SETS)
def test_nist_anova(name, scale):
    groups = {}
    for treatment, value in nist_rows("anova", name):
        groups.setdefault(treatment, []).append(value * scale)
    result = call("RF_ANOVA1", side_by_side(*groups.values()))
    samples = [exact(group) for group in groups.values()]
    whole = [value for sample in samples for value in sample]
    total, within = central_sum(whole), sum(map(central_sum, samples))
    df1, df2 = len(samples) - 1, len(whole) - len(samples)
    between = total - within
    assert row_of(result, "Between Groups")[:4] == digits13(
        between, df1, between / df1, between * df2 / df1 / within
    )
    assert row_of(result, "Within Groups") == digits13(within, df2, within / df2)
    assert row_of(result, "Total") + row_of(result, "Eta Squared") == digits13(
        total, df1 + df2, between / total
    )


@needs_reference
@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", UNIVARIATE_SETS)
def test_nist_univariate(name, scale):
    values = [value * scale for [value] in nist_rows("univariate", name)]
    result = call("RF_DESCRIBE", column(values))
    x, n = exact(values), len(values)
    variance = central_sum(x) / (n - 1)
    labels = ["Mean", "Sum", "Sample Variance", "Standard Deviation", "Standard Error"]
    expected = digits13(mean(x), sum(x), variance, root(variance), root(variance / n))
    assert [figure(result, label) for label in labels] == expected
    skewness = float(central_sum(x, 3) / variance * n / (n - 1) / (n - 2)) / root(variance)
    assert figure(result, "Skewness") == pytest.approx(skewness, rel=1e-13, abs=1e-15)


def test_a_sum_survives_cancellation():
    result = call("RF_DESCRIBE", column([1e20, 1, 2, -1e20, 4]))
    assert (figure(result, "Sum"), figure(result, "Mean")) == (7, 1.4)


@pytest.mark.parametrize("scale", [1, 1e150, 1e-150])
def test_two_sample_tests_keep_their_digits_under_a_large_offset(scale):
    x1, x2 = ((1e12 + np.random.default_rng(1).normal(size=(2, 30))) * scale).tolist()
    a, b = exact(x1), exact(x2)
    gap, ss_a, ss_b = mean(a) - mean(b), central_sum(a), central_sum(b)
    ss_pairs = central_sum([one - other for one, other in zip(a, b, strict=True)])
    t = [abs(figure(call("RF_TTEST", column(x1), column(x2), kind), "t Stat")) for kind in (1, 2, 3)]
    assert t == digits13(*(root(gap**2 * 30 * 29 / ss) for ss in (ss_pairs, ss_a + ss_b, ss_a + ss_b)))
    assert [figure(call("RF_FTEST", column(x1), column(x2)), "F")] == digits13(ss_a / ss_b)
    products = (ss_a + ss_b - ss_pairs) / 2
    assert [call("RF_COVAR", side_by_side(x1, x2))[2][1]] == digits13(products / 30)
    assert [abs(call("RF_CORREL", side_by_side(x1, x2))[2][1])] == digits13(root(products**2 / ss_a / ss_b))


def test_a_small_interaction_is_not_lost_among_large_main_effects():
    rng = np.random.default_rng(2)
    table = 1e10 * (rng.normal(size=(4, 1)).repeat(3, axis=0) + rng.normal(size=5)) + rng.normal(size=(12, 5))
    x = np.vectorize(Fraction)(table)
    total = central_sum(x.ravel())
    rows = total - sum(central_sum(x[i : i + 3].ravel()) for i in range(0, 12, 3))
    columns = total - sum(map(central_sum, x.T))
    within = sum(central_sum(x[i : i + 3, j]) for i in range(0, 12, 3) for j in range(5))
    result = call("RF_ANOVA2", table.tolist(), 3)
    found = [figure(result, label) for label in ("Sample", "Columns", "Interaction", "Within")]
    assert found == digits13(rows, columns, total - rows - columns - within, within)


def test_a_huge_value_does_not_spoil_later_moving_averages():
    result = call("RF_MOVAVG", column([1e18, 0.1, 0.2, 0.3, 0.7, 0.5]), 2)
    assert first_column(result)[2:] == close([0.15, 0.25, 0.5, 0.6], 15)


def test_rounding_does_not_build_up_over_a_long_interval():
    averages = first_column(call("RF_MOVAVG", column([0.1] * 100_000), 60_000))[59_999:]
    assert [min(averages), max(averages)] == close([0.1, 0.1], 15)
