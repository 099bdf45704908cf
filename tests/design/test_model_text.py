"""Model text, categories, weights and filters."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

from regfuncs import CellError, RegfuncsError, call, fit
from regfuncs.design.text.parser import parse_model
from tests.designs import cells, close

NA = CellError("#N/A")
_rng = np.random.default_rng(8)
DATA = pd.DataFrame({name: _rng.uniform(1, 3, 60) for name in "yab"})
DATA = DATA.assign(
    g=_rng.choice(["red", "blue", "green"], 60),
    h=_rng.choice(["no", "yes"], 60),
    k=_rng.choice([1, 2, 10], 60),
)
TABLE = cells(DATA)


def refusal(*arguments, name="REGCOEF"):
    ((error, sentence),) = call(name, *arguments)
    assert isinstance(error, CellError)
    return sentence


@pytest.mark.parametrize(
    ("ours", "patsy"),
    [
        ("y ~ a + b", None),
        ("y ~ a*b", None),
        ("y ~ a*g", None),
        ("y ~ g + a:g", None),
        ("y ~ g*h + a", None),
        ("y ~ 0 + g + h", None),
        ("y ~ a + b - 1", None),
        ("y ~ a*b*h - a:b:h", None),
        ("y ~ (a + b):h + h", None),
        ("y ~ C(k) + a", None),
        ("Y~A+ B ", "y ~ a + b"),
        ("y ~ . - g", "y ~ a + b + h + k"),
        ("y ~ a + a^2 + I(b**3)", "y ~ a + I(a**2) + I(b**3)"),
        ("y ~ a^-1 + b^0.5", "y ~ I(1 / a) + I(b**0.5)"),
        (
            "log(y) ~ sqrt(a) + exp(b) + log(k + 1)^2",
            "np.log(y) ~ np.sqrt(a) + np.exp(b) + I(np.log(k + 1) ** 2)",
        ),
        ("y ~ C(k, 10)", "y ~ C(k, Treatment(10))"),
        ('y ~ C(g, baseline="RED")', "y ~ C(g, Treatment('red'))"),
    ],
)
def test_model_text_gives_the_coefficients_of_the_same_formula_in_statsmodels(ours, patsy):
    found, peer = fit(ours, TABLE), smf.ols(patsy or ours, DATA).fit()
    assert np.sort(found.coef) == close(np.sort(peer.params))
    assert found.predict(TABLE[:6]).to_frame()["Prediction"].to_numpy() == close(peer.fittedvalues[:5])


def test_terms_are_named_and_the_baseline_is_stated():
    found = fit("y ~ g*log(a)", TABLE)
    assert found.names == ["Intercept", "g[green]", "g[red]", "log(a)", "g[green]:log(a)", "g[red]:log(a)"]
    assert found.notes == ['The categories of "g" are compared with the baseline "blue".']


@pytest.mark.parametrize(
    "label", ["Infant Mort", "Price (USD)", "Year-end", "a:b", "x^2", "log", "2019", "1", "C", "No."]
)
def test_labels_work_as_typed_or_in_backticks(label):
    table = [["y", label, "Year"], *DATA[["y", "a", "b"]].values.tolist()]
    expected = smf.ols("y ~ a + np.log(a) + b", DATA).fit().params
    for typed in (label, f"`{label}`"):
        assert fit(f"y ~ {typed} + log({typed}) + Year", table).coef == close(expected)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y ~ a + gg", 'Did you mean "g"'),
        ("y ~ a +", "at its end"),
        ("y ~ a / b", "I(a/b)"),
        ("y ~ a - b", "no term"),
        ("y ~ a*a", "a^2"),
        ("y ~ (a + b)^0.5", "I(a + b)^0.5"),
        ("y ~ y + a", "both sides"),
        ("g ~ a", "holds words"),
        ("y ~ log(g)", "needs numbers"),
        ("y ~ log(a - 2)", "undefined"),
        ("y ~ C(g, pink)", 'no category "pink"'),
        ("y ~ a^99", "power"),
        ("y ~ __import__('os').getcwd()", "neither"),
        ("y ~ " + "(" * 500 + "a" + ")" * 500, "levels of brackets"),
        ("y ~ " + "*".join(f"a^{power}" for power in range(1, 31)), "limit"),
        ("y ~ a" + " + a" * 10_000, "characters"),
        ("y", "model text such as"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_model_text_is_refused_with_its_cause(text, said):
    assert said in refusal(text, TABLE)


PIECES = [*"yabgk~+-*:^().,`\"' 012", "log(", "C(", "sqrt(", "1e999", "\n", "é"]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map(lambda p: "y~" + "".join(p)))
def test_the_parser_accepts_or_clearly_refuses_any_text(text):
    try:
        assert parse_model(text, list(DATA), lambda *_: ([1, 2, 3], [])).response.name
    except RegfuncsError as error:
        assert str(error).endswith((".", "?")) and len(str(error)) <= 255


def test_an_identifier_is_skipped_by_dot_and_refused_by_name():
    table = cells(DATA[["y", "a"]].assign(Name=[f"n{i}" for i in range(60)]))
    found = fit("y ~ .", table)
    assert found.names == ["Intercept", "a"] and '"Name"' in found.notes[0]
    assert fit("y ~ . - Name", table).notes == []
    assert "identifier" in refusal("y ~ a + Name", table)
    assert "identifier" in refusal([row[:1] for row in table], [row[1:] for row in table])


def test_stray_text_matters_only_in_the_rows_and_columns_used():
    table = cells(DATA.assign(keep=DATA.index != 4))
    table[5][2] = "12O0"
    assert '"12O0"' in refusal("y ~ a + b", table)
    assert fit("y ~ a", table).observations == 60
    assert fit("y ~ a + b", table, include="keep").coef == close(
        smf.ols("y ~ a + b", DATA.drop(4)).fit().params
    )


def test_weights_and_filters_may_be_named_and_are_then_no_predictors():
    data = DATA[["y", "a", "k"]].assign(keep=DATA.b > 2)
    found = fit("y ~ .", data, weights="k", include="keep")
    assert found.coef == close(smf.wls("y ~ a", data[data.keep], weights=data.k[data.keep]).fit().params)
    assert found.notes == [f"{(~data.keep).sum()} rows were left out by the row filter."]


def test_bad_weights_and_filters_are_refused_with_their_row():
    assert "-1 in row 3" in refusal(cells(DATA.y), cells(DATA.a), None, None, [["w"], [1], [-1], *[[1]] * 58])
    assert "include has" in refusal("y ~ a", TABLE, None, None, None, None, "b")
    assert "No rows are left" in refusal("y ~ a", TABLE, None, None, [[0]] * 60)


def test_new_rows_replay_the_coding_and_keep_their_places():
    model, peer = fit("y ~ a + g", TABLE), smf.ols("y ~ a + g", DATA).fit()
    found = model.predict([[2.0, " RED "], [None, "blue"], [9.0, "green"]]).cells()
    expected = peer.predict(pd.DataFrame({"a": [2, 9], "g": ["red", "green"]}))
    assert [found[1][0], found[3][0]] == close(expected)
    assert [row[-1] for row in found[1:4]] == [False, NA, True]


def test_new_rows_that_do_not_fit_the_model_are_refused():
    assert '"pink"' in refusal("y ~ a + g", TABLE, [[2.0, "pink"]], name="REGPREDICT")
    assert "needs 2" in refusal("y ~ a + b", TABLE, [[1.0, 2.0, 3.0]], name="REGPREDICT")
    assert 'labelled "b"' in refusal("y ~ a + b", TABLE, [["a", "c"], [1.0, 2.0]], name="REGPREDICT")
    assert "empty" in refusal("y ~ a", TABLE, [[None]], name="REGPREDICT")
    assert "ambiguous" in refusal("y ~ b + a", TABLE, [[1.0, 2.0]], name="REGPREDICT")


def test_an_unusual_combination_of_usual_values_is_an_extrapolation():
    model = fit(DATA.y, np.column_stack([DATA.a, DATA.a + DATA.b / 20]))
    assert model.predict([[2.0, 2.1], [1.5, 2.5]]).to_frame()["Extrapolation"].tolist() == [False, True]


@pytest.mark.parametrize("text", ["y ~ a + g", "y ~ .", "b ~ a"])
def test_a_table_may_lie_in_rows(text):
    across = list(zip(*TABLE, strict=True))
    expected = smf.ols(text.replace(".", "a + b + g + h + k"), DATA).fit().params
    assert np.sort(fit(text, across).coef) == close(np.sort(expected))


def test_a_new_row_as_wide_as_the_table_is_read_as_one_of_its_rows():
    table = cells(DATA[["y", "a", "b"]])
    found = fit("y ~ b", table).predict([table[1]]).to_frame()["Prediction"]
    assert found.to_numpy() == close(smf.ols("y ~ b", DATA).fit().fittedvalues[:1])


def test_the_column_that_costs_most_rows_is_named():
    sparse = DATA.assign(b=DATA.b.where(DATA.index < 20))
    assert fit("y ~ a + b", sparse).notes[1] == '"b" has the most gaps: 40.'
    assert '"X Variable 2" has the most gaps' in refusal([[1], [2], [4]], [[1, None], [3, None], [2, None]])
