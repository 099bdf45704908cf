"""Clustered errors and REGTEST against sandwich's vcovCL and car's linearHypothesis and Anova."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx

import regfuncs
from tests.r import run_r

GRUNFELD = sm.datasets.grunfeld.load_pandas().data
ERRORS = [{}, {"se_type": "HC3"}, {"cluster": "firm"}, {"cluster": "year"}]
CASES = [
    {"data": data, "model": model, "ours": ours, "in_r": in_r or ours, **weights, **errors}
    for data, model, weights, ours, in_r in [
        ("Grunfeld", "invest ~ value + capital", {}, "value = capital", ""),
        ("Grunfeld", "invest ~ value + capital - 1", {}, "value + capital = 0.3", ""),
        (
            "Grunfeld",
            "invest ~ value * capital",
            {"weights": "capital"},
            "value:capital = 0; capital = 2*value",
            "",
        ),
        (
            "Grunfeld",
            "invest ~ value + log(capital)",
            {},
            "Intercept = -90; value = 0.1",
            "(Intercept) = -90; value = 0.1",
        ),
        ("PetersenCL", "y ~ x", {}, "x = 1", ""),
        ("PetersenCL", "y ~ x + year - 1", {"weights": "w"}, "x = 1; year = 0", ""),
        ("PetersenCL", "y ~ x * half", {"weights": "w"}, "x + x:half[late] = 1", "x + x:halflate = 1"),
    ]
    for errors in ERRORS
]


@pytest.fixture(scope="module")
def r():
    return run_r(
        Path(__file__).with_name("clusters.R"), {"Grunfeld": GRUNFELD.to_dict("list"), "cases": CASES}
    )


@pytest.mark.parametrize("number", range(len(CASES)))
def test_covariance_terms_and_restrictions(r, number):
    case, expected = CASES[number], r["answers"][number]
    data = GRUNFELD if case["data"] == "Grunfeld" else pd.DataFrame(r["PetersenCL"])
    fit = regfuncs.fit(
        case["model"], data, **{key: case.get(key) for key in ("weights", "se_type", "cluster")}
    )
    assert fit.covariance == approx(np.array(expected["covariance"]), 1e-8, 0)
    assert list(fit.anova().to_frame()["P-value"][: len(expected["terms"])]) == approx(
        expected["terms"], 1e-7, 1e-300
    )
    found, count = fit.test(case["ours"]).to_frame(), len(expected["estimates"])
    assert list(found["Estimate"][:count]) == approx(expected["estimates"], 1e-9)
    assert list(found["Standard Error"][:count]) == approx(expected["errors"], 1e-9, 0)
    assert list(found.iloc[-1, 3:]) == approx(expected["joint"], 1e-8, 0)
