"""Logistic and Poisson fits in 80-digit arithmetic on the stored values, and hard problems to try them on."""

import mpmath
import numpy as np
from scipy.special import expit


def exact_likelihood_fit(y, x, family, start):
    """Coefficients and classical errors. The maximum is unique, so `start` only saves steps."""
    real = np.vectorize(lambda value: mpmath.mpf(float(value)), otypes=[object])
    with mpmath.workdps(80):
        unit = real(np.append(1, np.abs(x).max(axis=0)))
        design, y, coef = real(np.column_stack([np.ones(len(y)), x])) / unit, real(y), real(start) * unit
        for _ in range(50):
            growth = np.array([mpmath.exp(eta) for eta in design @ coef])
            mean = growth / (1 + growth) if family == "logistic" else growth
            weights = mean / (1 + growth) if family == "logistic" else mean
            inverse = np.array((mpmath.matrix(((design.T * weights) @ design).tolist()) ** -1).tolist())
            step = inverse @ (gradient := (y - mean) @ design)
            coef = coef + step
            if step @ gradient < 1e-44:
                return (coef / unit).astype(float), (inverse.diagonal() ** 0.5 / unit).astype(float)
    raise AssertionError("The reference fit did not converge.")


def hard_likelihood_problems(seed=1, rows=200):
    """By name: y, x and the family."""
    rng = np.random.default_rng(seed)
    z, t = rng.normal(size=(rows, 3)), rng.uniform(-1, 1, rows)
    plain, year = 0.4 + z @ [0.8, -0.6, 0.5], np.rint(2010 + 15 * t)
    columns = {
        "ordinary columns": (z, plain),
        "columns of size 1e-9, 1 and 1e12": (z * [1e-9, 1, 1e12], plain),
        "columns of size 1e-100 and 1e100": (z * [1e-100, 1, 1e100], plain),
        "a mean of 1e9 with a spread of 1": (z + np.array([1e9, 0, 0]), plain),
        "a cubic in the year": (year[:, None] ** [1, 2, 3], 0.5 + t - t**2 + t**3),
        "columns equal to 9 digits": (z[:, :1] + 1e-9 * z * [0, 1, 1], plain),
    }
    problems = {}
    for name, (x, eta) in columns.items():
        problems[f"Logistic, {name}"] = (rng.random(rows) < expit(eta)).astype(float), x, "logistic"
        problems[f"Poisson, {name}"] = rng.poisson(np.exp(eta)).astype(float), x, "poisson"
    steps = np.arange(40.0)
    overlap = (steps > 19).astype(float)
    overlap[[19, 20]] = 1, 0
    problems["Logistic, one pair from separation"] = overlap, steps[:, None], "logistic"
    far = np.append(z[1:, 0], 1e12)[:, None]
    problems["Logistic, one x of 1e12"] = (rng.random(rows) < expit(far[:, 0])).astype(float), far, "logistic"
    counts = rng.poisson(np.exp(12 + 13 * t)).astype(float)
    problems["Poisson, counts from 0 to 1e11"] = counts, t[:, None], "poisson"
    return problems
