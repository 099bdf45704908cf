"""REGTEST: how a hypothesis is read, its figures against statsmodels, and its words."""

import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

import regfuncs
from regfuncs import CellError, RegfuncsError, call

RANDOM = np.random.default_rng(5)
LABELS = ["a", "b", "c", "x", "weights", "Infant Mort", "Price ($)", "Mkt-RF", "R&D; p=1", "2019"]
DATA = pd.DataFrame(RANDOM.uniform(1, 9, (90, len(LABELS))), columns=LABELS)
DATA["Region"] = RANDOM.choice(["East", "North (far)", "18-24"], 90)
DATA["y"] = DATA.a + DATA.b + RANDOM.normal(size=90)
MODEL = "y ~ . + log(x + 1) + x^2 + a:b"
FIT = regfuncs.fit(MODEL, DATA)
PEER = sm.OLS(DATA.y, sm.add_constant(FIT.model.x)).fit()


def row(multiples):
    assert set(multiples) <= set(FIT.names)
    return [multiples.get(name, 0) for name in FIT.names]


@pytest.mark.parametrize("name", [name for name in FIT.names if name != "2019"])
def test_each_name_of_regcoef_is_understood(name):
    found = FIT.test(f"{name} = 0").cells()[1]
    assert found[1:3] == approx([PEER.params.iloc[j := FIT.names.index(name)], PEER.bse.iloc[j]])
    assert found[6] == approx(PEER.pvalues.iloc[j])


@pytest.mark.parametrize(
    ("text", "multiples", "target"),
    [
        ("A == b", {"a": 1, "b": -1}, 0),
        ("a - b", {"a": 1, "b": -1}, 0),
        ("1 = a+b;", {"a": -1, "b": -1}, -1),
        ("(a + b)/2 = 1/3 - -c", {"a": 0.5, "b": 0.5, "c": -1}, 1 / 3),
        ("2a − 3 (b - 1e-1) = c*.5", {"a": 2, "b": -3, "c": -0.5}, -0.3),
        ("infant  mort-Mkt-RF = 2 Price ($)", {"Infant Mort": 1, "Mkt-RF": -1, "Price ($)": -2}, 0),
        ("LOG( x+1 ) + 2*x ^ 2 = b : a", {"log(x + 1)": 1, "x^2": 2, "a:b": -1}, 0),
        ("(Intercept) + `2019` = 02019", {"Intercept": 1, "2019": 1}, 2019),
        ("region[north (far)] = Region [East]", {"Region[North (far)]": 1, "Region[East]": -1}, 0),
    ],
)
def test_ways_to_write_a_restriction(text, multiples, target):
    expected = PEER.t_test((row(multiples), target))
    figures = [expected.effect - target, expected.sd, expected.tvalue**2, 1, PEER.df_resid, expected.pvalue]
    assert FIT.test(text).cells()[1][1:] == approx([np.asarray(one).item() for one in figures])


@pytest.mark.parametrize(
    "text",
    ["a = b = c", "a = b\nb = c", ["a = b", None, "c = a"], "a = b; b = c; 0.1*a + 0.2*b = 0.3*c; b = a"],
)
def test_the_joint_test_counts_each_restriction_once(text):
    table, expected = FIT.test(text), PEER.f_test([row({"a": 1, "b": -1}), row({"b": 1, "c": -1})])
    assert list(table.to_frame().iloc[-1, 3:]) == approx(
        [expected.fvalue, 2, PEER.df_resid, expected.pvalue], 1e-9, 0
    )
    assert sum("adds no df" in note for note in table.notes) == 2 * ("0.1" in text)


@pytest.mark.parametrize("seed", range(10))
def test_random_restrictions_on_columns_of_any_size(seed):
    rng = np.random.default_rng(seed)
    x, y, ids = rng.normal(size=(60, 4)), rng.normal(size=60), np.arange(60) % 12
    units, rows, targets = 10.0 ** rng.integers(-30, 30, 4), rng.normal(size=(3, 4)), rng.normal(size=3)
    text = [
        " + ".join(f"{m:.17g} * X Variable {j}" for j, m in enumerate(one * units, 1)) + f" = {target:.17g}"
        for one, target in zip(rows, targets, strict=True)
    ]
    peer = sm.OLS(y, x).fit(cov_type="cluster", cov_kwds={"groups": ids}, use_t=True).f_test((rows, targets))
    found = regfuncs.fit(y, x * units, False, cluster=ids).test(text).cells()[4]
    assert found[3:] == approx([peer.fvalue, 3, 11, peer.pvalue], 1e-9, 0)


@pytest.mark.parametrize("name", ["x", "weights"])
@pytest.mark.parametrize("options", [(), ("confidence=90",)])
def test_a_hypothesis_is_never_taken_for_options(name, options):
    found = call("REGTEST", MODEL, DATA, f"{name}=0", *options)
    assert found[1][6] == approx(PEER.pvalues.iloc[FIT.names.index(name)])
    assert f"at the {10 if options else 5}% level" in found[3][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a = 0; b = a; b = 1", '"b = 1" contradicts'),
        ("a = a", '"a = a" says nothing'),
        ("a*b = 1", '"a*b" is not linear'),
        ("c = a/b", '"a/b" is not linear'),
        ("a^2 = 1", '"a^2" is not linear'),
        ("log(a) = 0", 'no coefficient "log(a)"'),
        ("Infant Mortality = 0", 'no coefficient "Infant Mortality"'),
        ("Region = 0", 'as in "Region[East]"'),
        ("Region[18-24] = 0", "write 0 for the baseline"),
        ("2019 = 0", "could be a number"),
        ("a >= b", "Only equality"),
        ("a = 0,5", "decimal point"),
        ("a = 0, b = 0", "semicolons"),
        ("a = ", "at its end"),
        (" ; ", "needs a coefficient"),
        ("a/(1 - 1) = 0", "divides by zero"),
        ("1e200*1e200*a = 0", "too large"),
        ("(" * 500 + "a", "levels of brackets"),
        ("__import__('os').getcwd() = 0", "no coefficient"),
    ],
)
def test_refusals_name_the_cause(text, words):
    with pytest.raises(RegfuncsError) as refusal:
        FIT.test(text)
    assert words in str(refusal.value) and len(str(refusal.value)) <= 255


def test_any_text_gives_a_result_or_a_refusal():
    rng, pieces = random.Random(1), [*"ab=+-*/();0 2.^`[]\n,", "x^2", "1e200", "1e-200", "=", " = b"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            assert FIT.test(text).cells()[0][0] == "Hypothesis"
        except RegfuncsError as refusal:
            assert len(str(refusal)) <= 255


def test_only_what_collinear_columns_leave_estimable_is_tested():
    fit = regfuncs.fit("y ~ a + b + total", DATA.assign(total=DATA.a + DATA.b))
    expected = sm.OLS(DATA.y, sm.add_constant(DATA[["a", "b"]])).fit().f_test("a = 1, b = 1.1")
    assert fit.test("a + total = 1; b + total = 1.1").cells()[3][6] == approx(expected.pvalue)
    for name in ("a", "b", "total"):
        with pytest.raises(RegfuncsError, match=f'"{name} = 0" cannot be tested'):
            fit.test(f"{name} = 0")


def test_verdicts():
    assert FIT.test("a = 0").notes[0].startswith('The data rejects "a = 0" at the 5% level (p < .001)')
    assert "does not prove" in FIT.test(f"a = {PEER.params.iloc[1]}").notes[0]
    assert "at least one of them is false" in FIT.test("a = 0; c = 0").notes[0]
    few = regfuncs.fit("y ~ a + b + c", DATA, cluster="Region").test("a = b = c = 0")
    assert few.cells()[4][6] == CellError("#NUM!") and "at most 2 restrictions" in few.notes[0]
    exact = regfuncs.fit(DATA.a / 3 + DATA.b, DATA[["a", "b"]]).test("a = b")
    assert exact.cells()[1][6] == CellError("#NUM!") and exact.notes[0].startswith("There is no test")
