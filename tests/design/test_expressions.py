"""Arithmetic and polynomials in model text."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regfuncs import RegfuncsError, call, fit
from regfuncs.cli import main
from regfuncs.output.words.prose import results_paragraph
from tests.designs import cells, close
from tests.r import run_r

_rng = np.random.default_rng(13)
_ALL = pd.DataFrame({name: _rng.uniform(1, 3, 65).round(6) for name in "yabc"})
_ALL["g"] = _rng.choice(["red", "blue", "green"], 65)
DATA, NEW = _ALL[:60], _ALL[60:]
MODELS = {
    "I(y - c) ~ I(a - c)": None,
    "log(y/c) ~ I(1/a) + log(b/c) + I(2*a*b - c^2)": None,
    "y ~ I((a - 4)^2) + I(-b^2) + I(2^c) + I(a^b)": None,
    "y ~ sin(2*pi*a) + cos(b) + abs(c - 2)": None,
    "y ~ scale(a)*g + scale(log(b/c))": None,
    "y ~ (a + b + c)^2": None,
    "y ~ (a + b + g)^3": None,
    "y ~ poly(a, 3) + b": "y ~ poly(a, 3, raw = TRUE) + b",
    "y ~ poly(log(a), degree = 2, raw = TRUE)*g": None,
    "y ~ g*poly(a/b, 2) + poly(c, 2)": "y ~ g*poly(a/b, 2, raw = TRUE) + poly(c, 2, raw = TRUE)",
    "y ~ poly(a, 2)*poly(b, 3)": "y ~ poly(a, 2, raw = TRUE)*poly(b, 3, raw = TRUE)",
}


def refusal(text, data=DATA):
    with pytest.raises(RegfuncsError) as caught:
        fit(text, data)
    assert len(str(caught.value)) <= 255
    return str(caught.value)


def column(rows, header):
    return [row[rows[0].index(header)] for row in rows[1:]]


def test_coefficients_predictions_and_whole_term_tests_match_r():
    given = {"data": DATA.to_dict("list"), "new": NEW.to_dict("list")}
    models = [theirs or ours for ours, theirs in MODELS.items()]
    results = run_r(Path(__file__).with_name("expressions.R"), given | {"models": models})
    for text, expected in zip(MODELS, results, strict=True):
        model = fit(text, DATA)
        assert np.sort(model.coef) == close(np.sort(expected["coef"]), 1e-7), text
        assert list(model.predict(NEW).to_frame()["Prediction"]) == close(expected["predicted"], 1e-7), text
        for kind in (2, 3):
            wanted = expected[f"type{kind}"]
            found = column(call("REGANOVA", text, cells(DATA), kind), "F")[: len(wanted)]
            assert found == close(wanted, 1e-7), (text, kind)


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("y ~ 1/a", "I(1/a)"),
        ("y ~ b + (a-4)^2", "I(a - 4)^2"),
        ("y ~ (a + 1)^2", "I(a + 1)^2"),
        ("y ~ (a - b)^2", "I(a - b)^2"),
        ("y ~ a - b", "I(a - b)"),
        ("y ~ a + 4", "I(a + 4)"),
        ("y ~ c + 2*a", "I(2*a)"),
        ("y ~ a^b", "I(a^b)"),
        ("y ~ (a + b)/2", "I((a + b)/2)"),
        ("y ~ (b + 1/a):g", "I(1/a)"),
        ("y - c ~ a", "I(y - c)"),
        ("y/c ~ a", "I(y/c)"),
    ],
)
def test_arithmetic_outside_a_function_is_refused_with_the_way_to_write_it(typed, cure):
    assert f'"{cure}"' in refusal(typed)
    assert len(fit(f"c ~ {cure}", DATA).coef) == 2


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("y ~ I(a^b^c)", "two readings"),
        ("y ~ I(1/(a - a))", "undefined"),
        ("y ~ I(2 + 3)", "constant"),
        ("y ~ I(a*g)", "holds words"),
        ("y ~ log(poly(a, 2))", "outermost"),
        ("poly(y, 2) ~ a", "one column"),
        ("y ~ poly(a)", "poly(x, 3)"),
        ("y ~ lag(a, -1)", "1 or more"),
        ("y ~ month(a)", "needs dates"),
        ("y ~ I(" + "a + " * 5000 + "b)", "limit"),
        ("y ~ I" + "(" * 5000 + "a" + ")" * 5000, "limit"),
        ("y ~ I(__import__('os'))", "neither"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_arithmetic_is_refused_with_its_cause(text, said):
    assert said in refusal(text)


def test_a_label_wins_over_the_arithmetic_that_it_looks_like():
    data = DATA.assign(**{"a/b": DATA.c, "lag(a)": DATA.c, "pi": DATA.c})
    for text in ("y ~ a/b", "y ~ I(a/b)", "y ~ lag(a)", "y ~ I(pi*1)"):
        assert fit(text, data).coef == close(fit("y ~ c", DATA).coef)
    assert fit("y ~ I(`a`/`b`)", data).coef == close(fit("y ~ I(a/b)", DATA).coef)


def random_text(rng, names, depth):
    if not depth:
        return rng.choice([f"`{name}`" for name in names] + ["2.00", "0.5", "pi()"])
    left, right = (random_text(rng, names, rng.integers(depth)) for _ in "lr")
    forms = [
        "({})+({})",
        "({})-({})",
        "({})*({})",
        "({})/({})",
        "-({})^2",
        "(-({}))^2",
        "abs({})^-0.5",
        "cos({})",
    ]
    return rng.choice([*forms, "abs({})^({})", "center({})", "-({})*({})"]).format(left, right)


@pytest.mark.parametrize(
    "names", [("a", "b", "c"), ("a", "b", "a/b"), ("2", "a - 2", "a"), ("pi", "cos(x)", "x")]
)
def test_random_arithmetic_has_numpys_values_and_its_name_is_the_same_model(names):
    rng, data = np.random.default_rng(5), DATA.drop(columns="g").set_axis(["y", *names], axis=1)
    scope = {f"v{j}": data[name].to_numpy() for j, name in enumerate(names)}
    scope |= {"cos": np.cos, "pi": lambda: np.pi, "center": lambda values: values - np.mean(values)}
    checked = 0
    for _ in range(60):
        text = random_text(rng, names, 3)
        python = re.sub("`(.*?)`", lambda name: f"v{names.index(name[1])}", text).replace("^", "**")
        with np.errstate(all="ignore"):
            values = eval(python, scope) if "`" in text and "center(2" not in text else np.zeros(1)  # noqa: S307
        if not 1e-6 < np.std(values) < 1e6:
            continue
        design = fit(f"y ~ I({text})", data).model.design
        assert design.data.x[:, 0] == pytest.approx(values, rel=1e-9, abs=1e-12), text
        assert fit(f"y ~ {design.label}", data).model.design.data.x == close(design.data.x), text
        checked += 1
    assert checked > 30


@pytest.mark.parametrize(
    ("text", "curve"),
    [
        ("poly(a, 3)", lambda a: [a, a**2, a**3]),
        ("a + I(1/a) + sin(2*a)", lambda a: [a, 1 / a, np.sin(2 * a)]),
        ("I(a^a) + scale(a)", lambda a: [a**a, (a - DATA.a.mean()) / DATA.a.std()]),
    ],
)
def test_a_slope_goes_through_all_the_arithmetic_on_its_column(text, curve):
    slope = (fit(f"y ~ {text}", DATA).coef[1:] @ curve(1.7 + 1e-30j)).imag / 1e-30
    assert call("REGEFFECTS", f"y ~ {text}", cells(DATA), "a", "a = 1.7")[1][2] == close(slope)


def test_a_column_that_other_arithmetic_holds_has_no_effect_of_its_own():
    assert "cannot change" in call("REGEFFECTS", "y ~ a + b + I(a*b)", cells(DATA), "a")[0][1]


@pytest.mark.parametrize("degree", range(2, 21, 2))
def test_a_polynomial_in_years_is_accurate_or_refused_with_a_cure_that_is(degree):
    data = pd.DataFrame({"Year": 1960.0 + np.arange(60), "y": DATA.y})
    text = f"poly(Year, {degree})"
    if degree > 10:
        text = f"poly(center(Year), {degree})"
        assert text in refusal(f"y ~ poly(Year, {degree})", data)
    expected = np.polynomial.Chebyshev.fit(data.Year, data.y, degree)(data.Year)
    assert fit(f"y ~ {text}", data).model.fitted == close(expected, 1e-9)


def test_a_search_takes_a_polynomial_whole():
    names = column(call("BICSEARCH", "y ~ poly(a, 3) + b", cells(DATA)), "Model")[:4]
    assert set(names) == {"Intercept only", "b", "poly(a, 3)", "poly(a, 3) + b"}


@pytest.mark.parametrize(
    "text", [*MODELS, "y ~ poly(a, 4)", "y ~ a + b + I(a*b)", "diff(y) ~ trend()*g + lag(a)"]
)
def test_the_whole_report_is_written(text, tmp_path, capsys):
    DATA.to_csv(tmp_path / "data.csv", index=False)
    report = str(tmp_path / "report.xlsx")
    assert main(["regress", str(tmp_path / "data.csv"), "--model", text, "--json", "-o", report]) == 0
    assert list(json.loads(capsys.readouterr().out)["coefficients"].values()) == close(fit(text, DATA).coef)


def test_a_polynomial_is_told_as_its_powers_are():
    data = DATA.assign(y=(DATA.a - 2) ** 2 + DATA.y / 10)
    for text in ("y ~ poly(a, 2) + b", "y ~ a + a^2 + b"):
        said = " ".join(results_paragraph(fit(text, data).model, 0.95).split())
        assert (
            "The highest power, a^2, was significant" in said and "falls until about 2 and then rises" in said
        )
