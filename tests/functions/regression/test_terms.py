"""Whole terms: what must not change with the coding, the digits kept, and how `at` is read."""

import re

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regfuncs
from regfuncs import CellError, call, evaluate
from regfuncs.output.words.findings import findings
from regfuncs.output.words.prose import results_paragraph

MODELS = [
    "A*B",
    "A*B*x",
    "A*(x + x^2) + B",
    "A + A:B",
    "0 + A + B",
    "0 + A*B + x",
    "A:B + x",
    "A:x + B:x",
    "x*A + G",
]
A_LEVELS = np.array(["ant", "bee", "cow", "doe"])


def sample(seed, rows=70):
    rng = np.random.default_rng(seed)
    a, b = rng.choice(4, rows, p=[0.4, 0.25, 0.2, 0.15]), rng.choice(3, rows)
    if seed % 2:  # An empty cell.
        b[(a == 0) & (b == 0)] = 1
    x = rng.uniform(1, 9, rows)
    y = rng.normal(0, 0.6, (4, 3))[a, b] + rng.normal(0, 0.2, 4)[a] * x + rng.normal(size=rows)
    columns = {"A": A_LEVELS[a], "B": np.array(["red", "tan", "white"])[b], "x": x, "y": y}
    return pd.DataFrame(columns | {"G": np.where(a < 2, "small", "large")})  # G is decided by A.


@np.errstate(all="ignore")
def verdicts(text, data, se_type):
    fit = regfuncs.fit(f"y ~ {text}", data, se_type=se_type)
    figures = []
    for kind in (1, 2, 3):
        rows = call("REGANOVA", f"y ~ {text}", data, kind, *([f"se_type={se_type}"] if se_type else []))
        figures += [cell for row in rows for cell in row if isinstance(cell, int | float)]
    effects = fit.effects("A").to_frame()
    for column in ("Estimate", "Standard Error", "P-value"):
        figures += sorted(abs(cell) for cell in effects[column] if isinstance(cell, float))
    said = re.findall(
        r"was (?:not )?(?:a )?significant|p [<=>] \.\d+|no test", results_paragraph(fit.model, 0.95)
    )
    return figures, said, [re.findall(r"[\d.]+%?", sentence) for sentence in findings(fit.model, 0.95)]


@pytest.mark.parametrize("text", MODELS)
@pytest.mark.parametrize("seed", range(4))
def test_renaming_or_reordering_categories_changes_no_verdict(text, seed):
    data, se_type = sample(seed), "HC1" if seed > 1 else None
    figures, said, found = verdicts(text, data, se_type)
    renamed = data.replace({"ant": "zebra", "cow": "ape", "red": "yellow", "small": "dwarf"})
    rebased = text.replace("A", "C(A, doe)").replace("B", "C(B, tan)")
    for other_text, other in [(text, renamed.sample(frac=1, random_state=seed)), (rebased, data)]:
        other_figures, other_said, other_found = verdicts(other_text, other, se_type)
        assert other_figures == pytest.approx(figures, rel=1e-7, abs=1e-11)
        assert other_said == said
        assert list(map(sorted, other_found)) == list(map(sorted, found))


def test_with_no_intercept_type_2_still_compares_the_categories():
    data = sample(0)
    plain, without = (evaluate("REGANOVA", text, data).to_frame() for text in ("y ~ A + B", "y ~ 0 + A + B"))
    assert list(without.F[:2]) == pytest.approx(list(plain.F[:2]))
    assert "tested for being 0 in every category" in " ".join(evaluate("REGANOVA", "y ~ 0 + A", data).notes)


@pytest.mark.parametrize(
    ("text", "kind", "noted"),
    [("A*x", 3, "A"), ("A*x", 2, None), ("A*center(x)", 3, None), ("x + x^2", 2, "x"), ("x + x^2", 1, None)],
)
def test_a_test_at_the_zero_of_a_number_is_noted(text, kind, noted):
    notes = " ".join(evaluate("REGANOVA", f"y ~ {text}", sample(0), kind).notes)
    assert re.findall(r'"(\w+)" is tested where "x" is 0', notes) == [noted] * bool(noted)


@mpmath.workdps(120)
def test_a_polynomial_in_years_keeps_its_digits():
    year, group = np.tile(np.arange(1990.0, 2020), 2), np.repeat([0, 1], 30)
    y = np.sin(year / 5) * (1 + group / 3) + np.random.default_rng(1).normal(0, 0.1, 60)
    data = pd.DataFrame({"t": year, "g": np.array(["a", "b"])[group], "y": y})
    fit = regfuncs.fit("y ~ g*(t + t^2 + t^3 + t^4 + t^5)", data)

    def exact(columns):
        x = mpmath.matrix(
            [[int(t) ** k * int(g) ** m for k, m in columns] for t, g in zip(year, group, strict=True)]
        )
        inverse, response = (x.T * x) ** -1, mpmath.matrix(y.tolist())
        coef = inverse * x.T * response
        return coef, inverse, mpmath.norm(response - x * coef) ** 2

    columns = [(0, 0), (0, 1), *((k, m) for m in (0, 1) for k in range(1, 6))]
    sse = [exact(columns[:size])[2] for size in range(1, 13)]
    assert list(fit.anova(1).to_frame().SS[:11]) == pytest.approx(-np.diff(sse).astype(float), rel=1e-10)
    overall = exact([columns[0], *columns[2:7]])[2] - sse[6]
    assert fit.anova().to_frame().SS[0] == pytest.approx(float(overall), rel=1e-10)
    coef, inverse, _ = exact(columns)
    row = mpmath.matrix([k * 2004 ** max(k - 1, 0) for k, _ in columns])
    expected = [(row.T * coef)[0], mpmath.sqrt((row.T * inverse * row)[0] * sse[-1] / 48)]
    found = fit.effects("t", "g = b; t = 2004").cells()[1][2:4]
    assert found == pytest.approx(np.array(expected, float), rel=1e-11)


PEOPLE = sample(2).rename(columns={"x": "Weight"}).assign(x=np.arange(70.0) % 7)


@pytest.mark.parametrize(
    "at",
    [
        "Weight = 3, 5",
        "weight=3,5",
        "3, 5",
        "at=Weight = 3, 5",
        [["Weight"], [3], [5]],
        [[3, 5]],
        [["Weight = 3"], ["Weight = 5"]],
        pd.DataFrame({"Weight": [3, 5]}),
        np.array([3, 5]),
    ],
    ids=str,
)
def test_at_may_be_text_or_a_range(at):
    peer = smf.ols("y ~ x*Weight", PEOPLE).fit().params
    rows = call("REGEFFECTS", "y ~ x*Weight", PEOPLE, "x", at)
    assert [row[:3] for row in rows[1:3]] == [
        ["x", f"Weight = {value}", pytest.approx(peer["x"] + value * peer["x:Weight"])] for value in (3, 5)
    ]


def test_at_may_name_x_and_options_may_stand_in_its_place():
    assert call("REGEFFECTS", "y ~ x*Weight", PEOPLE, "Weight", "x = 2")[1][1] == "x = 2"
    assert call("REGEFFECTS", "y ~ x*Weight", PEOPLE, "Weight", "confidence=90")[0][6] == "Lower 90%"
    table = regfuncs.fit("y ~ A*B + x", PEOPLE).effects("A", {"A": ["doe", "ant"], "B": "tan"})
    assert list(table.to_frame().Predictor) == ["A[doe]", "A[ant]", "A[doe] - A[ant]"]


@pytest.mark.parametrize(
    ("predictor", "at", "saying"),
    [
        ("y", None, 'no predictor "y". Use one of: "A", "x"'),
        ("x", "A = elk", 'no category "elk"'),
        ("A", "x = much", "needs a number"),
        ("A", "x = ", "needs a number"),
        ("A", "x = 1,000", "one number or two"),
        ("A", "Height = 3", 'no predictor "Height"'),
        ("x", 3, "does not say which predictor"),
        ("A", "x = " + ", ".join(map(str, range(1001))), "the limit is 10,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_choice_is_refused_with_its_cure(predictor, at, saying):
    ((error, sentence),) = call("REGEFFECTS", "y ~ A*log(x)", sample(0), predictor, at)
    assert isinstance(error, CellError) and saying in sentence


def test_a_value_where_the_model_is_undefined_has_no_estimate():
    table = evaluate("REGEFFECTS", "y ~ log(x)", sample(0), "x", "x = -1, 2")
    assert [row[2] == CellError("#N/A") for row in table.cells()[1:3]] == [True, False]
    assert any("x = -1 is outside the data" in note for note in table.notes)


def test_dates_are_typed_and_shown_as_dates():
    data = sample(0).assign(Day=pd.date_range("2024-01-01", periods=70))
    peer = smf.ols("y ~ x*t", data.assign(t=np.arange(70) - 31)).fit()
    row = call("REGEFFECTS", "y ~ x*Day", data, "x", "Day = 2024-02-01")[1]
    assert row[1:4] == ["Day = 2024-02-01", pytest.approx(peer.params["x"]), pytest.approx(peer.bse["x"])]


def test_a_shifted_logarithm_is_undone():
    data = sample(0).assign(n=np.arange(70) % 9)
    frame = evaluate("REGEFFECTS", "log10(n + 1) ~ A", data, "A").to_frame()
    geometric = np.exp(np.log(data.n + 1).groupby(data.A).mean())
    assert list(frame.Unlogged[:5]) == pytest.approx([*(geometric - 1), geometric["ant"] / geometric["bee"]])


def test_a_single_category_leaves_the_slope_as_it_was():
    data = sample(0).assign(A="ant")
    slope = evaluate("REGEFFECTS", "y ~ A*x", data, "x").cells()[1][2]
    assert slope == pytest.approx(smf.ols("y ~ x", data).fit().params["x"])


def test_the_mean_of_a_single_row_has_no_robust_error():
    data = sample(0)
    data.loc[0, "A"] = "aardvark"
    table = evaluate("REGEFFECTS", "y ~ A", data, "A", se_type="HC1")
    assert table.cells()[1][2:4] == [pytest.approx(data.y[0]), CellError("#NUM!")]
    assert "Use classical errors" in table.notes[-1]
    assert "fitting 1 row exactly" in " ".join(evaluate("REGANOVA", "y ~ A", data, se_type="HC1").notes)
