"""A term is one term in tables, hypotheses and look-ups, however it is spelled."""

import numpy as np
import pytest
import statsmodels.api as sm

import regfuncs
from tests.designs import cells

MACRO = sm.datasets.macrodata.load_pandas().data
TEXT = "infl ~ lag(unemp) + lag(log(m1),4) + poly(tbilrate,2) + I(realcons/pop) + I(cpi-4)^2"
COLUMNS = [
    MACRO.unemp.shift(),
    np.log(MACRO.m1).shift(4),
    MACRO.tbilrate,
    MACRO.tbilrate**2,
    MACRO.realcons / MACRO["pop"],
    (MACRO.cpi - 4) ** 2,
]
PEER = sm.OLS(MACRO.infl.values, sm.add_constant(np.column_stack(COLUMNS)), missing="drop").fit()


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("lag(unemp, 1)", 1),
        ("lag(log(m1),4)", 2),
        ("lag(ln(m1), 4)", 2),
        ("I(tbilrate^2)", 4),
        ("I(realcons / pop)", 5),
        ("I(cpi-4)^2", 6),
    ],
)
def test_a_coefficient_is_found_as_model_text_spells_it(name, position):
    fit, expected = regfuncs.fit(TEXT, MACRO), PEER.params[position]
    assert fit.value("Coefficient", name) == pytest.approx(expected)
    assert fit.test(f"2*{name} = 1").cells()[1][1] == pytest.approx(2 * expected - 1)


@pytest.mark.parametrize(
    "name", ["lag(unemp, 2)", "diff(unemp)", "lag(unemp, 1):cpi", "I(tbilrate^3)", "poly(tbilrate, 2)"]
)
def test_another_term_is_not_taken_for_it(name):
    fit = regfuncs.fit(TEXT, MACRO)
    with pytest.raises(regfuncs.RegfuncsError):
        fit.value("Coefficient", name)
    with pytest.raises(regfuncs.RegfuncsError, match="no coefficient"):
        fit.test(f"{name} = 0")


def test_a_table_has_one_row_for_two_spellings():
    texts = [["infl ~ lag(unemp) + ln(m1)"], ["infl ~ lag(unemp, 1) + log(m1) + pop"]]
    names = [row[0] for row in regfuncs.call("REGTABLE", texts, cells(MACRO))]
    assert names[1:10:2] == ["Intercept", "lag(unemp)", "ln(m1)", "pop", "Observations"]


def test_a_variable_in_brackets_takes_a_power():
    peer = sm.OLS(MACRO.infl, sm.add_constant(np.log(MACRO.m1) ** 2)).fit()
    assert regfuncs.fit("infl ~ (log(m1))^2", MACRO).coef == pytest.approx(peer.params.tolist())


def test_times_that_repeat_are_no_responses():
    table = MACRO[["year", "quarter", "infl", "unemp", "m1"]].assign(Date=36_526.0 + MACRO.index % 29)
    assert regfuncs.call("REGTABLE", ". ~ m1", cells(table))[0] == ["Term", "infl", "unemp"]


def test_a_comparison_in_model_text_has_a_cure():
    with pytest.raises(regfuncs.RegfuncsError, match="add a column of 0 and 1"):
        regfuncs.fit("infl ~ I(unemp > 6)", MACRO)
