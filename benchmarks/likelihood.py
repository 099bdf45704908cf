"""Logistic and Poisson fits, with standard errors, against the fastest of three peers, which give none."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
import statsmodels.api as sm
from scipy.special import expit
from sklearn.linear_model import LogisticRegression, PoissonRegressor

import regfuncs

from .timing import Row, agree, best_time, correlated

SIZES = ((100_000, 20), (1_000_000, 10))
ROUNDS = 5  # Taken in turn, so that a busy moment costs all alike.


def ours(y: np.ndarray, x: np.ndarray, family: str) -> np.ndarray:
    result = regfuncs.fit(y, x, family=family)
    return np.array([result.coef, result.stderr])[0]


def peers(y: np.ndarray, x: np.ndarray, family: str) -> dict[str, Callable[[], np.ndarray]]:
    """Each with no penalty, and otherwise as it comes."""
    design, is_logistic = sm.add_constant(x), family == "logistic"
    scikit = partial(LogisticRegression, C=np.inf) if is_logistic else partial(PoissonRegressor, alpha=0)

    def coefficients(estimator: Callable) -> np.ndarray:
        fitted = estimator().fit(x, y)
        return np.append(fitted.intercept_, fitted.coef_)

    found = {
        "scikit-learn newton-cholesky": partial(coefficients, partial(scikit, solver="newton-cholesky")),
        "statsmodels": lambda: (
            (sm.Logit if is_logistic else sm.Poisson)(y, design, check_rank=False).fit(disp=False).params
        ),
    }
    if find_spec("glum"):
        from glum import GeneralizedLinearRegressor

        estimator = partial(GeneralizedLinearRegressor, family="binomial" if is_logistic else family, alpha=0)
        found["glum"] = partial(coefficients, estimator)
    return found


def against_fastest(work: str, y: np.ndarray, x: np.ndarray, family: str) -> Row:
    runs = {"regfuncs": partial(ours, y, x, family)} | peers(y, x, family)
    times, answer = dict.fromkeys(runs, np.inf), runs["regfuncs"]()
    for _ in range(ROUNDS):
        for name, run in runs.items():
            if times[name] == np.inf or times[name] < 2 * sorted(times.values())[1]:  # Still in the running.
                time, coef = best_time(run, 0.4)
                times[name] = min(times[name], time)
                agree(coef, answer, f"{work}, {name}", 1e-2)
    own = times.pop("regfuncs")
    fastest = min(times, key=times.__getitem__)
    return Row(work, own, fastest, times[fastest], 2)


def measure(rng: np.random.Generator) -> Iterator[Row]:
    for rows, columns in SIZES:
        kinds = {
            "independent": rng.normal(size=(rows, columns)),
            "correlation 0.5": correlated(rng, rows, columns)[1],
        }
        for kind, x in kinds.items():
            eta = x @ rng.normal(size=columns)
            eta = (eta - eta.mean()) / eta.std()
            work = f"{rows:,} x {columns}, {kind}"
            yield against_fastest(
                f"Logistic, {work}", 1.0 * (rng.random(rows) < expit(1.5 * eta)), x, "logistic"
            )
        yield against_fastest(f"Poisson, {work}", 1.0 * rng.poisson(np.exp(0.5 + eta / 2)), x, "poisson")
