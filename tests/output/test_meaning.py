"""What the paragraph and the findings say that a model means."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regfuncs
from regfuncs.output.words.findings import findings
from regfuncs.output.words.prose import results_paragraph
from tests.report.examples import DIAMONDS

RANDOM = np.random.default_rng(8)
DATA = pd.DataFrame(
    {"x": RANDOM.uniform(1, 9, 80), "z": RANDOM.uniform(1, 9, 80), "noise": RANDOM.normal(size=80)}
)
DATA["g"] = RANDOM.choice(["new", "old"], 80)
DATA["y"] = 10 + DATA.x + 3 * (DATA.g == "old") + RANDOM.normal(size=80)
DATA["hill"] = 30 - (DATA.x - 5) ** 2 + RANDOM.normal(0, 0.2, 80)
DATA["product"] = DATA.x * DATA.z + RANDOM.normal(size=80)
DATA["income"] = 10_000 * DATA.x


def words(text, data=DATA):
    model = regfuncs.fit(text, data).model
    return results_paragraph(model, 0.95), findings(model, 0.95)


def slope(formula):
    return smf.ols(formula, DATA).fit().params.iloc[-1]


def test_the_diamonds_are_put_in_their_own_words():
    paragraph, found = words("Price ~ Color + Quality", DIAMONDS)
    assert found[0] == "Each increase of 1 in Color goes with 4.90 more Price, other things equal."
    assert found[0] in paragraph and "85.1%" in found[-1]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("log(y) ~ x", f"Each increase of 1 in x goes with {np.expm1(slope('np.log(y) ~ x')):.1%} more y."),
        ("log10(y) ~ x", f"Each increase of 1 in x goes with {np.expm1(slope('np.log(y) ~ x')):.1%} more y."),
        ("y ~ log10(x)", f"Each doubling of x goes with {slope('y ~ np.log2(x)'):.2f} more y."),
        (
            "log(y) ~ log(x)",
            f"Each 1% rise in x goes with {1.01 ** slope('np.log(y) ~ np.log(x)') - 1:.2%} more y.",
        ),
        ("y ~ income", f"Each increase of 10,000 in income goes with {slope('y ~ x'):.2f} more y."),
        ("y ~ C(g, old)", f"Having g old rather than new goes with {slope('y ~ g'):.2f} more y."),
    ],
)
def test_a_coefficient_is_told_in_the_units_of_the_data(text, sentence):
    paragraph, found = words(text)
    assert sentence in paragraph and found[0] == sentence


def test_a_polynomial_is_judged_whole_and_has_no_beta():
    paragraph, found = words("hill ~ x + x^2")
    peer = smf.ols("hill ~ x + I(x**2)", DATA).fit()
    assert f"x (as x and x^2) was a significant predictor, F(2, 77) = {peer.fvalue:,.2f}" in paragraph
    assert "β" not in paragraph and "rises until about 5 and then falls" in found[0]


def test_a_product_comes_first_and_has_no_beta():
    paragraph, found = words("product ~ x*z")
    assert paragraph.index("The interaction of x and z was significant") < paragraph.index("Taken overall, x")
    assert "β" not in paragraph and found[0].startswith("x and z have to be read together")


def test_what_could_be_chance_is_given_no_meaning():
    paragraph, found = words("noise ~ x + z")
    assert smf.ols("noise ~ x + z", DATA).fit().pvalues[1:].min() > 0.05
    assert "goes with" not in paragraph + "".join(found) and "no clear link" in found[0]


@pytest.mark.parametrize(
    ("y", "x", "saying"),
    [
        ([2, 4, 6, 8], [1, 2, 3, 4], "exactly"),
        ([2, 5], [1, 2], "too few rows"),
        ([3, 3, 3, 3], [1, 2, 3, 5], "nothing to explain"),
        ("Price ~ 1", DIAMONDS, "no predictors"),
    ],
)
def test_a_fit_that_cannot_be_tested_finds_nothing(y, x, saying):
    with np.errstate(all="ignore"):
        first, _ = findings(regfuncs.fit(y, x).model, 0.95)
    assert saying in first
