"""Logistic and Poisson models of R's data sets, against glm, car, sandwich and emmeans."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regfuncs.functions import evaluate
from tests.r import run_r

LOGISTIC, POISSON = {"family": "logistic"}, {"family": "poisson"}
# The data, our model text and options, R's call, and a predictor to take means of.
CASES = {
    "births": ("birthwt", "low ~ lwt + race + smoke", LOGISTIC, "low ~ lwt + race + smoke, binomial", "race"),
    "interaction": ("birthwt", "low ~ lwt*race", LOGISTIC, "low ~ lwt*race, binomial", None),
    "no intercept": ("birthwt", "low ~ lwt + age - 1", LOGISTIC, "low ~ lwt + age - 1, binomial", None),
    "repeats": (
        "birthwt",
        "low ~ lwt + ht",
        LOGISTIC | {"weights": "times"},
        "low ~ lwt + ht, binomial, weights = times",
        None,
    ),
    "trials": (
        "menarche",
        "Menarche ~ Age",
        LOGISTIC | {"exposure": "Total"},
        "cbind(Menarche, Total - Menarche) ~ Age, binomial",
        None,
    ),
    "overdispersed trials": (
        "esoph",
        "ncases ~ agegp + tobgp",
        LOGISTIC | {"exposure": "total"},
        "cbind(ncases, ncontrols) ~ agegp + tobgp, quasibinomial",
        "tobgp",
    ),
    "exposure": (
        "Insurance",
        "Claims ~ District + Group + Age",
        POISSON | {"exposure": "Holders"},
        "Claims ~ District + Group + Age + offset(log(Holders)), poisson",
        "Group",
    ),
    "overdispersed": (
        "quine",
        "Days ~ Eth + Sex + Age",
        POISSON,
        "Days ~ Eth + Sex + Age, quasipoisson",
        "Age",
    ),
    "nested": ("quine", "Days ~ Eth", POISSON, "Days ~ Eth, quasipoisson", None),
}
each_case = pytest.mark.parametrize("case", CASES)


@pytest.fixture(scope="module")
def r():
    given = {
        name: {"data": data, "r": call, "effect": effect}
        for name, (data, _, _, call, effect) in CASES.items()
    }
    return run_r(Path(__file__).with_name("peer.R"), given)


def run(function, case, r, *arguments, text=None, **more):
    _, own, options, *_ = CASES[case]
    return evaluate(function, text or own, pd.DataFrame(r[case]["data"]), *arguments, **options, **more)


def figures(table, columns, rows=slice(None)):
    return table.to_frame().iloc[rows, columns].to_numpy(float)


def close(expected, tolerance=1e-8):
    return pytest.approx(np.array(expected), rel=tolerance, abs=1e-12)


@each_case
def test_coefficients_and_covariance(case, r):
    table, expected = run("REGCOEF", case, r), np.array(r[case]["coefficients"])
    assert figures(table, slice(1, 5)) == close(expected)
    assert figures(table, 7) == close(np.exp(expected[:, 0]))
    assert figures(run("REGCOV", case, r), slice(1, None)) == close(r[case]["covariance"])


@each_case
def test_single_figures(case, r):
    def values(*names):
        return [run("REGVALUE", case, r, name).cells()[0][0] for name in names]

    assert values("Deviance", "Null Deviance") == close(r[case]["deviances"])
    if r[case]["criteria"]:
        assert values("Log-likelihood", "AIC", "BIC") == close(r[case]["criteria"])
    else:
        assert values("Dispersion") == close(r[case]["dispersion"])


@each_case
def test_terms_are_tested_by_likelihood_ratio(case, r):
    assert figures(run("REGANOVA", case, r), 4, slice(-1)) == close(r[case]["type_2"])
    assert figures(run("REGANOVA", case, r, 1), 2, slice(-1)) == close(r[case]["type_1"])


@each_case
def test_predictions_and_residuals(case, r):
    new = pd.DataFrame(r[case]["data"])[:5]
    assert figures(run("REGPREDICT", case, r, new), slice(4)) == close(r[case]["predictions"])
    assert figures(run("REGRESID", case, r), slice(None)) == close(r[case]["residuals"], 1e-7)


@each_case
@pytest.mark.parametrize("kind", ["HC0", "HC3"])
def test_robust_errors(case, kind, r):
    assert figures(run("REGCOEF", case, r, se_type=kind), 2) == close(r[case][kind])


def test_clustered_errors(r):
    assert figures(run("REGCOEF", "births", r, cluster="ward"), 2) == close(r["births"]["clustered"])


@pytest.mark.parametrize("case", [name for name, case in CASES.items() if case[-1]])
def test_adjusted_means_are_those_of_emmeans(case, r):
    expected = np.array(r[case]["means"])
    found = figures(run("REGEFFECTS", case, r, CASES[case][-1]), slice(9, 12), slice(len(expected)))
    shown = slice(
        None if r[case]["criteria"] else 1
    )  # For a quasi family emmeans has z limits, and we have t.
    assert found[:, shown] == close(expected[:, shown])


def test_a_hypothesis_is_walds(r):
    coef, covariance = (
        np.array(r["births"]["coefficients"])[2:4, 0],
        np.array(r["births"]["covariance"])[2:4, 2:4],
    )
    chi_square = coef @ np.linalg.solve(covariance, coef)
    joint = run("REGTEST", "births", r, "race[g2] = 0; race[g3] = 0").to_frame().iloc[-1]
    assert [joint["Chi-Square"], joint["P-value"]] == close([chi_square, stats.chi2.sf(chi_square, 2)])


def test_nested_overdispersed_models_get_the_f_test_and_a_scaled_bic(r):
    texts, full = [[CASES[name][1]] for name in ("nested", "overdispersed")], r["overdispersed"]
    rise = (r["nested"]["deviances"][0] - full["deviances"][0]) / full["dispersion"][0]
    p_value = stats.f.sf(rise / 4, 4, 140)
    assert run("REGFTEST", "nested", r, text=texts).to_frame()["P-value"][1] == close(p_value)
    table = run("REGTABLE", "nested", r, text=texts).to_frame().set_index("Term")
    assert table["Model 2"]["P-value of Change"] == close(p_value)
    bics = run("BICCOMPARE", "nested", r, text=texts).to_frame()["BIC"]
    assert bics[0] - bics[1] == close(rise - 4 * np.log(146))
