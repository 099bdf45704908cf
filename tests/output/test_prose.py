import re

import numpy as np
import pytest
import statsmodels.api as sm

from regfuncs.output.words.wording import p_value
from tests.report.examples import DIAMONDS, random_model, regress


def prose(*data, **options):
    (_, equation), (_, paragraph) = regress(*data, **options)[0].sidebar
    return equation, paragraph


def test_the_diamond_example_is_reported_without_its_sources_slips():
    equation, paragraph = prose()
    assert equation == "Predicted Price = 1.7514 + 4.8953 × Color + 3.7584 × Quality"
    assert "explained 85.1% of the variance, R² = .85, adjusted R² = .81" in paragraph
    assert "F(2, 8) = 22.79, p < .001" in paragraph
    assert "b = 4.90, SE = 0.82, 95% CI [3.00, 6.79], β = 0.86, t(8) = 5.97, p < .001" in paragraph
    assert "β = 0.72, t(8) = 4.97, p = .001" in paragraph


def test_a_fit_that_is_not_significant_says_so():
    y, x = random_model(1, columns=1, effect=0)
    peer = sm.OLS(y, sm.add_constant(x)).fit()
    assert peer.f_pvalue > 0.05
    paragraph = prose(y, x)[1]
    assert paragraph.startswith("Simple linear regression") and "held constant" not in paragraph
    assert "but was not statistically significant" in paragraph and "was not a significant" in paragraph
    assert f"F(1, 38) = {peer.fvalue:.2f}, p = {peer.f_pvalue:.3f}".replace("p = 0.", "p = .") in paragraph


def test_significance_is_judged_at_the_level_of_the_confidence_limits():
    paragraph = prose(confidence=99.9)[1]
    assert "at the .001 level" in paragraph and "Quality was not a significant" in paragraph


def test_without_an_intercept_r_square_is_no_share_of_the_variance():
    equation, paragraph = prose(const=False)
    assert re.fullmatch(r"Predicted Price = [\d.]+ × Color \+ [\d.]+ × Quality", equation)
    assert "without an intercept" in paragraph and "uncentred R²" in paragraph and "F(2, 9)" in paragraph
    assert "of the variance" not in paragraph and "β" not in paragraph


def test_robust_errors_are_named_and_used_for_the_overall_test():
    y, x = random_model(2)
    peer = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3", use_t=True)
    paragraph = prose(y, x, se_type="HC3")[1]
    assert "(HC3) standard errors" in paragraph
    assert (
        f"robust F(3, 36) = {peer.fvalue:.2f}" in paragraph and f"t(36) = {peer.tvalues[1]:.2f}" in paragraph
    )


def test_of_many_predictors_only_the_significant_are_described():
    y, x = random_model(3, rows=200, columns=12, effect=0)
    y += x[:, 4]
    count = (sm.OLS(y, sm.add_constant(x)).fit().pvalues[1:] < 0.05).sum()
    paragraph = prose(y, x)[1]
    assert "whether 12 variables predicted" in paragraph
    assert re.search(f"{count} of the 12 w[a-z]+ significant: X Variable 5, b = ", paragraph)
    assert paragraph.count(" b = ") == count


@pytest.mark.parametrize(
    ("y", "x", "saying"),
    [
        ([2, 4, 6, 8], [1, 2, 3, 4], "fit is exact"),
        ([2, 5], [1, 2], "cannot be tested"),
        ([3, 3, 3, 3], [1, 2, 3, 5], "no variance to explain"),
        ("Price ~ 1", DIAMONDS, "nothing to test"),
    ],
)
def test_a_fit_that_cannot_be_tested_reports_no_test(y, x, saying):
    paragraph = prose(y, x)[1]
    assert saying in paragraph and "significant" not in paragraph


def test_the_equation_has_the_digits_to_reproduce_a_polynomial_in_years():
    year = np.arange(1990.0, 2021)
    y = (year - 2005) ** 3 / 100 + np.random.default_rng(4).normal(size=31)
    x = np.column_stack([year, year**2, year**3])
    terms = re.findall(r"(−?)\s?([\d.]+(?:E[-+]\d+)?)(?: × X Variable \d)?", prose(y, x)[0])
    coef = [-float(size) if sign else float(size) for sign, size in terms]
    fitted = np.polynomial.Polynomial.fit(year, y, 3)(year)
    np.testing.assert_allclose(sm.add_constant(x) @ coef, fitted, atol=0.01)


@pytest.mark.parametrize(
    ("p", "alpha", "text"),
    [
        (0.0004, 0.05, "p < .001"),
        (0.04996, 0.05, "p = .04996"),
        (0.0503, 0.05, "p = .050"),
        (0.9999, 0.05, "p > .999"),
        (0.0004, 0.0001, "p = .0004"),
        (0.00001, 0.0001, "p < .0001"),
    ],
)
def test_a_p_value_is_never_rounded_across_the_significance_level(p, alpha, text):
    assert p_value(p, 1 - (1 - alpha)) == text
