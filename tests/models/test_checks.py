"""Verdicts name the right row, and their advice fits the case."""

import numpy as np
import pandas as pd
import pytest

from regfuncs import Areas, evaluate, fit
from regfuncs.cells.grids import Grid
from regfuncs.functions import TOOLS
from regfuncs.stats.linear.influence import is_dominant
from tests.designs import cells


def sample(seed=0, rows=60):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["y", "a", "b"])
    return data.assign(year=2000.0 + np.arange(rows), g=rng.choice(list("pqr"), rows))


def verdict(check, *arguments, **options):
    frame = evaluate("REGCHECK", *arguments, **options).to_frame()
    return frame.Verdict[frame.Assumption == check].iloc[-1]


def test_a_verdict_names_the_sheets_row_and_the_observation():
    data = sample()[["y", "a"]]
    data.loc[[2, 40], "y"] = np.nan, 50
    table = cells(data)
    places = {
        "row 42 of the data": table,
        "row 51 of the sheet": Grid(table, (10, 3)),
        "column AR of the sheet": Grid(list(zip(*table, strict=True)), (10, 3)),
        "row 121 of the sheet": Areas(Grid(table[:20], (1, 1)), Grid(table[20:], (100, 1))),
        "row 46 of the sheet": Areas(Grid(cells(data.y), (5, 1)), Grid(cells(data.a), (5, 4))),
    }
    for place, source in places.items():
        assert f"{place} (observation 41)" in verdict("No outliers", "y ~ a", source)


@pytest.mark.parametrize("text", ["y ~ a + g", "y ~ a + C(g, q)", "y ~ 0 + g + a", "y ~ a + marked"])
def test_the_only_row_of_a_category_is_mentioned_without_a_warning(text):
    data = sample().assign(marked=np.arange(60) == 7)
    data.loc[7, "g"] = "alone"
    said = verdict("No dominant row", text, data)
    assert said.startswith("OK") and "one category has only row 8 " in said
    assert verdict("No outliers", text, data).startswith("OK")


def test_two_rows_that_hold_their_categorys_slope_are_a_warning():
    data = sample()
    data.loc[[7, 8], "g"] = "two"
    assert 'alone decides the effect of "a:g"' in verdict("No dominant row", "y ~ a*g", data)


@pytest.mark.parametrize("seed", range(5))
def test_a_row_that_all_but_holds_the_slope_is_a_warning(seed):
    data = sample(seed, 12)
    data.loc[3, "a"] = 100
    assert verdict("No dominant row", "y ~ a", data).startswith("Warning: row 4 ")


@pytest.mark.parametrize(("rows", "terms"), [(10, 1), (15, 3), (30, 2), (100, 5)])
def test_ordinary_data_seldom_has_a_dominant_row(rows, terms):
    rng = np.random.default_rng(rows)
    models = (fit(rng.normal(size=rows), rng.normal(size=(rows, terms))).model for _ in range(300))
    assert np.mean([is_dominant(model.fit, model.influence).any() for model in models]) < 0.08


def test_advice_leaves_out_what_is_in_use():
    data = sample(rows=200).assign(y=lambda d: d.y * np.exp(d.a), walk=lambda d: d.b.cumsum(), w=2.0)
    assert "(HC3) or weights" in verdict("Constant variance", "y ~ a", data)
    assert "weights" not in verdict("Constant variance", "y ~ a", data, weights="w")
    assert "use Newey-West" in verdict("Independence", "walk ~ a", data, se_type="HC3")
    assert "errors in use allow" in verdict("Independence", "walk ~ a", data, se_type="NW")
    said = verdict("Constant variance", "y ~ a", data, "se_type=HC1")
    assert "errors in use allow" in said and "HC3" not in said
    for live in (False, True):
        tables = TOOLS["regress"].run({"y": "y ~ a", "x": data, "se_type": "HC1", "live": live})
        assert said in list(next(table for table in tables if table.name == "Checks").to_frame().Verdict)


def test_a_response_of_0_and_1_is_sent_to_logistic_regression():
    said = evaluate("REGCHECK", "y ~ a", sample().assign(y=lambda d: d.y + d.a > 1)).to_frame()
    assert "logistic regression" in said.Verdict[2]
    assert not said.Verdict.str.contains("transform|HC3|logarithm").any()


@pytest.mark.parametrize("text", ["y ~ X + year2", "y ~ X*a", "y ~ X*g", "y ~ X*a*g"])
def test_centring_is_advised_where_it_is_the_cure(text):
    text = text.replace("year2", "X^2")
    assert '"center(year)"' in verdict("No collinearity", text.replace("X", "year"), sample())
    assert verdict("No collinearity", text.replace("X", "center(year)"), sample()).startswith("OK")


@pytest.mark.parametrize(
    "text", ["y ~ a*year + twin", "y ~ year^2 + year^3", "y ~ a + a:year", "y ~ g + coded"]
)
def test_centring_is_not_advised_where_it_would_not_help_or_would_change_the_fit(text):
    data = sample().assign(twin=lambda d: d.a + d.b / 20, coded=lambda d: (d.g == "q") + d.b / 50)
    assert "overlaps with the others" in verdict("No collinearity", text, data)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("model", ["a + G", "a*G", "year*G", "G*h + a", "a*G*h"])
def test_no_verdict_depends_on_a_baseline(model, seed):
    data = sample(seed, 240).assign(h=["u", "v"] * 120)
    data.loc[:3, "g"] = "a rare one"
    texts = [f"y ~ {model.replace('G', coded)}" for coded in ("g", "C(g, p)", "C(g, r)")]
    found = [evaluate("REGCHECK", text, data).to_frame() for text in texts]
    assert list(found[0].Verdict) == list(found[1].Verdict) == list(found[2].Verdict)
    if model == "a + G":
        assert found[0].Statistic[7] > 10 and found[0].Verdict[7].startswith("OK")


def test_the_summary_says_when_r_square_is_measured_about_zero():
    for text, said in {"y ~ a": False, "y ~ a - 1": True}.items():
        assert ("about zero" in " ".join(evaluate("REGSTATS", text, sample()).notes)) == said


@pytest.mark.parametrize("length", [45, 60, 90, 200])
def test_advice_is_never_cut_short(length):
    name = "Years of service at the institution".ljust(length, "s")
    data = sample().rename(columns={"year": name})
    said = verdict("No collinearity", f"y ~ {name}*a", data)
    assert len(said) <= 255 and "…" not in said
    assert (f'"center({name})"' if length <= 90 else "center(its label)") in said
