"""REGTABLE against R's lm, anova and waldtest, and against statsmodels."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from regfuncs import CellError, RegfuncsError, call, evaluate
from regfuncs.functions import TOOLS
from tests.r import run_r

NA = CellError("#N/A")
STEPS = [
    "prestige ~ education",
    "prestige ~ education + log(income)",
    "prestige ~ education*type + log(income)",
]
CASES = [
    {"data": "Prestige", "r": STEPS, "nested": [2, 3]},
    {"data": "Prestige", "r": STEPS, "nested": [2, 3], "se_type": "HC3"},
    {"data": "Prestige", "r": STEPS, "nested": [2, 3], "se_type": "HC1", "weights": "census"},
    {"data": "mtcars", "r": ["mpg ~ 1", "mpg ~ wt", "mpg ~ hp + qsec", "mpg ~ hp"], "nested": [2]},
    {
        "data": "mtcars",
        "r": ["mpg ~ cyl", "mpg ~ factor(cyl) + wt"],
        "nested": [2],
        "weights": "qsec",
    },
    {"data": "mtcars", "r": ["mpg ~ wt", "mpg ~ wt + hp"], "nested": [2], "by": "cyl"},
    {
        "data": "longley",
        "r": ["Employed ~ GNP", "Employed ~ GNP + Unemployed"],
        "nested": [2],
        "se_type": "NW2",
    },
    {"data": "airquality", "r": ["Ozone ~ Wind", "Ozone ~ Wind + Solar.R", "Temp ~ Wind"], "nested": [2]},
    {"data": "airquality", "r": ["Ozone ~ Wind", "Solar.R ~ Wind"], "by": "Month", "se_type": "HC2"},
    {"data": "airquality", "r": ["Ozone ~ Wind", "Ozone ~ Wind*Temp"], "nested": [2], "cluster": "Day"},
]


def columns_of(table):
    """By header: the coefficient and error of each term, and each statistic. Empty cells are left out."""
    header, *rows = table.blocks[0].rows
    end = [row[0] for row in rows].index("Observations")
    pairs = list(zip(rows[:end:2], rows[1:end:2], strict=True))
    assert header[0] == "Term" and all(below[0] == "" for _, below in pairs)
    return {
        label: (
            {row[0]: (row[j], below[j]) for row, below in pairs if row[j] != ""},
            {row[0]: row[j] for row in rows[end:] if row[j] != ""},
        )
        for j, label in enumerate(header[1:], 1)
    }


def table(y, x, **options):
    result = evaluate("REGTABLE", y, x, **options)
    return columns_of(result), " ".join(result.notes)


def assert_fits(terms, peer):
    expected = np.column_stack([peer.params, peer.bse])
    assert np.array(list(terms.values())) == approx(expected, rel=1e-9)


@pytest.fixture(scope="module")
def from_r():
    return run_r(Path(__file__).with_name("model_table.R"), CASES)


@pytest.fixture
def data():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(rng.normal(size=(60, 5)), columns=["A", "B", "C", "m", "z"])
    return frame.assign(g=["north", "south", "east"] * 20, kind=rng.choice(list("pqr"), 60))


@pytest.mark.parametrize("number", range(len(CASES)))
def test_every_figure_matches_r(from_r, number):
    case, expected = CASES[number], from_r[number]
    options = {name: case[name] for name in ("by", "se_type", "weights", "cluster") if name in case}
    columns, notes = table(case["r"], pd.DataFrame(expected["data"]), **options)
    for (terms, figures), peer in zip(columns.values(), expected["columns"], strict=True):
        ours = {re.sub(r"[][]", "", name): pair for name, pair in terms.items()}
        theirs = {
            re.sub(r"^\((.*)\)|factor\((.*)\)", r"\1\2", name): approx((coef, peer["stderr"][name]), rel=1e-8)
            for name, coef in peer["coef"].items()
        }
        assert ours == theirs
        shared = {name: value for name, value in figures.items() if name not in ("F", "Significance F")}
        assert shared == approx(peer["figures"], rel=1e-8, abs=1e-300)
    assert ("Wald" in notes) == (bool({"se_type", "cluster"} & case.keys()) and "nested" in case)


@pytest.mark.parametrize("seed", range(8))
def test_a_robust_change_depends_on_the_span_and_not_on_the_names(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(40, 4)), columns=list("yabc"))
    data["a"] = np.round(data.a * 64) * 2.0 ** rng.integers(-20, 20)
    data["b"] = np.round(data.b * 64)
    data["total"] = data.a + data.b
    figures = table(["y ~ total", "y ~ a + b + c"], data, se_type="HC1")[0]["Model 2"][1]
    peer = smf.ols("y ~ a + b + c", data).fit(cov_type="HC1").f_test("a = b, c = 0")
    assert (figures["F Change"], figures["P-value of Change"]) == approx((peer.fvalue, peer.pvalue), rel=1e-6)


def test_each_response_keeps_its_own_rows_however_it_is_named(data):
    data.loc[:9, "A"] = data.loc[50:54, "B"] = np.nan
    prices = data[["A", "B", "C", "m"]].assign(Date=45000.0 + 7 * np.arange(60), Sector="tech")
    for y, x in [
        (data[["A", "B", "C"]], data[["m"]]),
        ("A, B, C ~ m", data),
        ("A + B + C ~ .", data[["A", "B", "C", "m"]]),
        (["A ~ m", "B ~ m", "C ~ m"], data),
        (". ~ m", prices),
    ]:
        columns, notes = table(y, x)
        assert [figures["Observations"] for _, figures in columns.values()] == [50, 55, 60]
        for name in "ABC":
            assert_fits(columns[name][0], smf.ols(f"{name} ~ m", data).fit())
        assert '10 rows were left out because of missing values (in "A")' in notes


def test_responses_share_coded_predictors_only_where_they_share_rows(data):
    data.loc[:9, ["A", "B"]] = data.loc[50:, "C"] = np.nan
    columns, _ = table("A, B, C ~ center(m) + z^2", data)
    for name in "ABC":
        peer = smf.ols(f"{name} ~ center(m) + I(z**2)", data.dropna(subset=name)).fit()
        assert np.array(list(columns[name][0].values())) == approx(np.column_stack([peer.params, peer.bse]))


def test_responses_may_be_transformed_and_their_labels_may_hold_commas(data):
    data = data.rename(columns={"A": "Apple, Inc.", "B": "B+"})
    assert list(table("Apple, Inc., B+, exp(C + 1) ~ m", data)[0]) == ["Apple, Inc.", "B+", "exp(C + 1)"]
    assert list(table("exp(.) ~ m + z", data)[0]) == ["exp(Apple, Inc.)", "exp(B+)", "exp(C)"]
    assert list(table(data.iloc[:, :2].to_numpy(), data.m.to_numpy())[0]) == ["Y 1", "Y 2"]


def test_the_group_column_is_no_predictor(data):
    for y, x in [("A ~ .", data[["A", "m", "g"]]), (data["A"], data[["g", "m"]])]:
        columns, _ = table(y, x, by="g")
        assert list(columns) == ["north", "south", "east"]
        for name, rows in data.groupby("g"):
            assert_fits(columns[name][0], smf.ols("A ~ m", rows).fit())


def test_a_group_that_is_too_small_keeps_its_column_and_is_named(data):
    data.loc[:1, "g"], data.loc[2, "g"] = "tiny", None
    columns, notes = table("A ~ m", data, by="g")
    assert columns["tiny"] == ({}, {"Observations": 2, "R Square": NA})
    assert 'Not fitted: "tiny"' in notes and "1 row with no group name" in notes
    assert_fits(columns["north"][0], smf.ols("A ~ m", data[data.g == "north"]).fit())
    with pytest.raises(RegfuncsError, match="No model could be fitted.*more rows than coefficients"):
        table("A ~ m", data, by="z")


def test_a_group_that_the_filter_leaves_out_has_no_column(data):
    assert list(table("A ~ m", data, by="g", include=data.g != "south")[0]) == ["north", "east"]


def test_dates_name_their_groups(data):
    data["Day"] = pd.to_datetime(["2024-01-31", "2024-02-29"] * 30)
    assert list(table("A ~ m", data, by="Day")[0]) == ["2024-01-31", "2024-02-29"]


def test_an_aliased_term_is_no_estimate(data):
    data.loc[data.g == "east", "z"] = 3.0
    columns, notes = table("A ~ m + z", data, by="g")
    assert columns["east"][0].pop("z") == (NA, "") and 'Dropped as collinear: "z"' in notes
    assert_fits(columns["east"][0], smf.ols("A ~ m", data[data.g == "east"]).fit())


def test_a_row_means_the_same_in_every_column(data):
    data.loc[(data.g == "north") & (data.kind == "p"), "kind"] = "q"
    columns, _ = table("A ~ kind", data, by="g")
    assert list(columns["north"][0]) == ["Intercept", "kind[r] (vs q)"]
    assert list(columns["south"][0]) == ["Intercept", "kind[q]", "kind[r]"]
    columns, _ = table(["A ~ m*z", "A ~ z*m + B"], data)
    assert "m:z" in columns["Model 2"][0]


def test_r_squares_about_different_points_have_no_change(data):
    figures = table(["A ~ m - 1", "A ~ m + z"], data)[0]["Model 2"][1]
    f_statistic = smf.ols("A ~ m + z", data).fit().f_test("Intercept = 0, z = 0").fvalue
    assert "R Square Change" not in figures and figures["F Change"] == approx(f_statistic)


def test_a_clusters_own_dummy_gets_no_stars(data):
    data["A"] += 5 * (data.g == "south")
    shown = str(evaluate("REGTABLE", "A ~ m + g", data, cluster="g"))
    [line] = [line for line in shown.splitlines() if line.startswith("g[south]")]
    assert "*" not in line and "only 3 clusters" in " ".join(shown.split())


def test_an_exact_fit_has_no_stars(data):
    assert "*" not in str(evaluate("REGTABLE", data.m * 0.1 + 0.7, data.m.rename("x"))).split("Note.")[0]


@pytest.mark.parametrize(
    "text, options, words",
    [
        ("A, Bee ~ m", None, 'no column "Bee"'),
        (". ~ .", None, "both sides"),
        ("A ~ m", "by=Region", 'no column "Region"'),
        ("A, m ~ m", None, "both sides"),
    ],
)
def test_a_slip_is_refused(data, text, options, words):
    [[error, sentence]] = call("REGTABLE", text, data, options)
    assert isinstance(error, CellError) and words in sentence


def test_compare_models_ends_with_the_table(data):
    models = ["A ~ m", "A ~ m + kind"]
    last = TOOLS["compare"].run({"y": models, "x": data, "splits": 5})[-1]
    assert (last.name, last.cells()) == ("Model table", call("REGTABLE", models, data))
