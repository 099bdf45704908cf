"""The logistic and Poisson solver: its digits, its quick path, and separation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from scipy.special import expit

import regfuncs
from regfuncs.stats.glm import large
from regfuncs.stats.glm.families import Binomial, Poisson
from regfuncs.stats.glm.fit import WorkingFit, fit_likelihood
from regfuncs.stats.glm.newton import SeparationError, maximize
from regfuncs.stats.solver.data import Data
from tests.exact_likelihood import exact_likelihood_fit, hard_likelihood_problems
from tests.exact_regression import correct_digits

PROBLEMS = hard_likelihood_problems()


def digits(y, x, family):
    found = regfuncs.fit(y, x, family=family, se_type="classical")
    coef, stderr = exact_likelihood_fit(y, x, family, found.coef)
    return min(correct_digits(found.coef, coef), correct_digits(found.stderr, stderr))


@pytest.mark.parametrize("name", PROBLEMS)
def test_twelve_digits_are_right(name):
    assert digits(*PROBLEMS[name]) >= 12


def simulated(rng, kind, rows, columns, strength=0.5):
    z = rng.normal(size=(rows, columns))
    eta = 0.3 + strength * z @ rng.choice([-1, 1], columns) / np.sqrt(columns)
    y = rng.random(rows) < expit(eta) if kind is Binomial else rng.poisson(np.exp(eta))
    return y.astype(float), z


@pytest.mark.parametrize("kind", [Binomial, Poisson])
def test_the_quick_path_has_twelve_digits_too(kind):
    y, z = simulated(np.random.default_rng(2), kind, 4000, 2)
    x = (z + np.array([50, 3])) * [1e6, 1e-6]
    assert large.approach(Data(y, x), kind(y)) is not None
    assert digits(y, x, "logistic" if kind is Binomial else "poisson") >= 12


@pytest.mark.parametrize("kind", [Binomial, Poisson])
@pytest.mark.parametrize(
    "oddity", ["sorted", "rare dummy", "alias", "outlier", "offset", "periodic", "strong"]
)
@np.errstate(all="ignore")
def test_many_rows_give_what_the_careful_path_does(kind, oddity):
    rng = np.random.default_rng(4)
    y, x = simulated(rng, kind, 30_000, 4, 4 if oddity == "strong" else 1)
    if oddity == "sorted":
        x, y = x[np.argsort(y)], np.sort(y)
    x[:, 3] = {
        "rare dummy": np.arange(len(y)) % 1500 == 1,
        "alias": x[:, 0] * 2,
        "outlier": np.where(np.arange(len(y)) == 1, 3000, x[:, 3]),
        "offset": x[:, 3] + 1e7,
        "periodic": np.arange(len(y)) % 7,
    }.get(oddity, x[:, 3])
    data, response = Data(y, x), kind(y)
    found, careful = fit_likelihood(data, response), WorkingFit(data, response, maximize(data, response))
    assert found.coef == pytest.approx(careful.coef, rel=1e-11, abs=1e-13)
    assert found.coefficient_basis == pytest.approx(careful.coefficient_basis, rel=1e-9, abs=1e-13)


def is_separated(y, x, kind):
    """By linear programming (Konis 2007), on small whole numbers, where it is reliable."""
    design, bounds = sm.add_constant(x, has_constant="add"), kind(y).bounds
    signed, inner = (design * bounds[:, None])[bounds != 0], design[bounds == 0]
    best = linprog(-signed.sum(axis=0), -signed, np.zeros(len(signed)), inner, np.zeros(len(inner)), (-1, 1))
    return best.fun < -1e-7


@pytest.mark.parametrize("kind", [Binomial, Poisson])
def test_separation_is_found_exactly_where_linear_programming_finds_it(kind):
    rng, verdicts = np.random.default_rng(5), []
    for _ in range(250):
        rows, columns = rng.integers(5, 40), rng.integers(1, 6)
        x = rng.integers(0, rng.choice([2, 2, 4, 30], columns), (rows, columns)).astype(float)
        eta = (x - x.mean(axis=0)) / (x.std(axis=0) + 0.1) @ rng.normal(size=columns) * rng.choice([0.5, 2])
        y = rng.random(rows) < expit(eta) if kind is Binomial else rng.poisson(np.exp(eta.clip(max=6) - 1))
        y = y.astype(float)
        disguised = (x + rng.choice([0, 1e6], columns)) * 2.0 ** rng.integers(-40, 40, columns)
        try:
            fit_likelihood(Data(y, disguised), kind(y))
            verdicts.append(False)
        except SeparationError:
            verdicts.append(True)
        assert verdicts[-1] == is_separated(y, x, kind), (y, x)
    assert 0.15 < np.mean(verdicts) < 0.85


@pytest.mark.parametrize("gap", [1e-3, 1e-8, 1e-12])
def test_the_least_overlap_is_no_separation_and_the_least_gap_is(gap):
    y = np.repeat([0.0, 1.0], 4)
    overlapping, apart = (np.array([[-3, -2, -1, side * gap, -side * gap, 1, 2, 3]]).T for side in (1, -1))
    found = regfuncs.fit(y, overlapping, family="logistic")
    assert found.coef[1] == pytest.approx(
        exact_likelihood_fit(y, overlapping, "logistic", found.coef)[0][1], 1e-4
    )
    with pytest.raises(regfuncs.RegfuncsError, match="separation"):
        regfuncs.fit(y, apart, family="logistic")


def test_three_separated_rows_are_found_among_many():
    y, x = simulated(np.random.default_rng(6), Binomial, 50_000, 3)
    x[:, 1] = 0
    x[np.flatnonzero(y)[[5, 500, 5000]], 1] = 1
    with pytest.raises(
        regfuncs.RegfuncsError, match=r'Quasi-complete separation: "X Variable 2" .* in 3 rows'
    ):
        regfuncs.fit(y, x, family="logistic")
