"""Searches, limits and verdicts on textbook data, against R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from regfuncs import CellError, evaluate, fit
from regfuncs.models.collinearity import term_vifs
from tests.designs import cells, close, diamonds
from tests.r import run_r

LINE = {"x": [1, 2, 3, 4, 5], "y": [2.1, 3.9, 6.2, 7.8, 10.1]}
STONES = diamonds().x.assign(Price=diamonds().y)[:8]
LIMITS = ["Prediction", "Lower 95% Prediction", "Upper 95% Prediction"]


@pytest.fixture(scope="module")
def r():
    return run_r(Path(__file__).with_name("conclusions.R"), {"line": LINE, "stones": STONES.to_dict("list")})


@pytest.mark.parametrize(
    ("key", "text", "best"),
    [
        ("line", "y ~ x", "x"),
        ("stones", "Price ~ Color + Quality", "Color + Quality"),
        ("warpbreaks", "breaks ~ wool*tension", "wool + tension + wool:tension"),
    ],
)
def test_a_search_has_the_models_and_bics_of_r(r, key, text, best):
    found = evaluate("BICSEARCH", text, pd.DataFrame(r["data"][key])).to_frame()
    expected = pd.DataFrame(r["searches"][key]).sort_values("bic").replace({"model": {"1": "Intercept only"}})
    weights = np.exp((expected.bic.min() - expected.bic) / 2)
    assert list(found.Model) == list(expected.model) and best in list(found.Model[:2])
    assert list(found.Parameters) == list(expected.parameters)
    assert found["Delta BIC"].to_numpy() == close(expected.bic - expected.bic.min())
    assert found.Probability.to_numpy() == close(weights / weights.sum())


def test_a_line_against_its_categories_is_said_to_lack_fit(r):
    table = evaluate("REGFTEST", ["y ~ Conc", "y ~ C(Conc)"], pd.DataFrame(r["data"]["assay"]))
    found = table.to_frame()
    assert list(found.Model) == ["Conc", "C(Conc)"]
    assert [found.F[1], found["P-value"][1]] == pytest.approx(r["lack_of_fit"], 1e-9, 0)
    assert table.notes[0].startswith('The straight line in "Conc" lacks fit')


@pytest.mark.parametrize(
    ("models", "verdict"),
    [
        (["dist ~ speed", "dist ~ C(speed)"], 'There is no sign that the straight line in "speed" lacks fit'),
        (["dist ~ speed", "dist ~ speed + speed^2"], "The larger model does not fit significantly better"),
        (["dist ~ 1", "dist ~ speed"], "The larger model fits significantly better"),
    ],
)
def test_the_f_test_has_a_verdict(r, models, verdict):
    assert evaluate("REGFTEST", models, pd.DataFrame(r["data"]["cars"])).notes[0].startswith(verdict)


@pytest.mark.parametrize(
    ("new", "given"),
    [
        ({"w": [1 / 100, 1e-6], "speed": [10, 1000]}, None),
        ({"speed": [10, 1000]}, [1 / 100, 1e-6]),
        ({"speed": [10, 1000]}, "0.01, 1e-6"),
        ({"speed": [10, 1000], "w": [1, 1], "Precision": [1 / 100, 1e-6]}, "precision"),
    ],
)
def test_prediction_limits_use_the_new_rows_weights(r, new, given):
    data, new = pd.DataFrame(r["data"]["cars"]).assign(w=lambda d: 1 / d.speed**2), pd.DataFrame(new)
    formula = evaluate("REGPREDICT", "dist ~ speed", cells(data), cells(new), weights="w", new_weights=given)
    python = fit("dist ~ speed", data, weights="w").predict(new, new_weights=given)
    for table in (formula, python):
        assert table.to_frame()[LIMITS].to_numpy(float) == close(r["weighted_limits"])


def checks(text, data):
    return evaluate("REGCHECK", text, pd.DataFrame(data)).to_frame().set_index("Assumption")


def test_one_point_holds_the_line_of_anscombes_fourth_set(r):
    found = checks("y4 ~ x4", r["data"]["anscombe"]).Verdict
    place = f"row {r['leverage_one']} of the data (observation {r['leverage_one']})"
    assert found["No dominant row"].startswith(f'Warning: {place} alone decides the effect of "x4"')
    assert found["No outliers"].startswith("Not tested") and place in found["No outliers"]


@pytest.mark.parametrize(
    ("key", "text", "verdict"),
    [
        ("anscombe", "y3 ~ x3", "Warning"),
        ("duncan", "prestige ~ income + education", "Warning"),
        ("cars", "dist ~ speed", "OK"),
    ],
)
def test_the_largest_cooks_distance(r, key, text, verdict):
    found, distances = checks(text, r["data"][key]).loc["No dominant row"], r["cooks"][key]
    assert found.Statistic == pytest.approx(max(distances), 1e-9)
    assert found.Verdict.startswith(verdict)
    assert (f"(observation {np.argmax(distances) + 1})" in found.Verdict) == (verdict == "Warning")
    assert not isinstance(found["P-value"], CellError)


def test_whole_terms_have_the_generalized_vif_of_car(r):
    model = fit("prestige ~ income + education + type", pd.DataFrame(r["data"]["duncan"])).model
    assert list(term_vifs(model).values()) == close(r["gvif"])
