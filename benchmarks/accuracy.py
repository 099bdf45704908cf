"""Print the correct digits of the worst coefficient and standard error, against exact arithmetic."""

import warnings
from typing import Any

import numpy as np
import statsmodels.api as sm

import regfuncs
from tests.exact_likelihood import exact_likelihood_fit, hard_likelihood_problems
from tests.exact_regression import NIST_DEGREES, correct_digits, exact_fit, hard_problems, nist_problem
from tests.reference import ABSENT, REFERENCE

from .timing import HAS_R, run_r


def _beside_peers(ours: Any, theirs: Any, r_call: str, y: np.ndarray, x: np.ndarray) -> dict[str, np.ndarray]:
    """Coefficients, then standard errors, of our fit, statsmodels' and R's."""
    found = {
        "regfuncs": np.append(ours.coef, ours.stderr),
        "statsmodels": np.append(theirs.params, theirs.bse),
    }
    if HAS_R:
        code = f"fit <- {r_call}; c(coef(fit), sqrt(diag(vcov(fit))))"
        found[f"R {r_call.partition('(')[0]}"] = run_r(code, y, x, runs=1)[1]
    return found


def estimates(y: np.ndarray, x: np.ndarray, intercept: bool) -> dict[str, np.ndarray]:
    ours = regfuncs.fit(y, x, intercept)
    theirs = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
    return _beside_peers(ours, theirs, f"lm(y ~ {int(intercept)} + x)", y, x)


def main() -> None:
    warnings.simplefilter("ignore")
    if not REFERENCE.is_dir():
        print(f"NIST's sets are left out: {ABSENT}.")
    problems = {
        f"NIST {name}": nist_problem(name) for name in NIST_DEGREES if REFERENCE.is_dir()
    } | hard_problems()
    peers = ["regfuncs", "statsmodels", *["R lm"] * HAS_R]
    print(f"| Problem | {' | '.join(peers)} |\n{'|---' * (len(peers) + 1)}|")
    passes = dict.fromkeys(peers, 0)
    for name, problem in problems.items():
        exact = exact_fit(*problem)
        cells = []
        for peer, found in estimates(*problem).items():
            coef, stderr = map(correct_digits, np.split(found, 2), (exact.coef, exact.stderr))
            passes[peer] += min(coef, stderr) >= 13
            cells.append(f"{coef:.1f} / {stderr:.1f}")
        print(f"| {name} | {' | '.join(cells)} |")
    print(
        f"| **Both at least 13, of {len(problems)}** | {' | '.join(f'**{count}**' for count in passes.values())} |"
    )
    likelihood_table()


def likelihood_estimates(y: np.ndarray, x: np.ndarray, family: str) -> dict[str, np.ndarray]:
    """For a logistic or Poisson model, with classical errors. The peers have their default settings."""
    ours = regfuncs.fit(y, x, family=family, se_type="classical")
    kind = sm.families.Binomial() if family == "logistic" else sm.families.Poisson()
    theirs = sm.GLM(y, sm.add_constant(x), kind).fit()
    return _beside_peers(ours, theirs, f"glm(y ~ x, {type(kind).__name__.lower()})", y, x)


def likelihood_table() -> None:
    peers = ["regfuncs", "statsmodels", *["R glm"] * HAS_R]
    print(f"\n| Problem | {' | '.join(peers)} |\n{'|---' * (len(peers) + 1)}|")
    for name, problem in hard_likelihood_problems().items():
        found = likelihood_estimates(*problem)
        exact = exact_likelihood_fit(*problem, np.split(found["regfuncs"], 2)[0])
        digits = (map(correct_digits, np.split(figures, 2), exact) for figures in found.values())
        print(f"| {name} | {' | '.join(f'{coef:.1f} / {stderr:.1f}' for coef, stderr in digits)} |")


if __name__ == "__main__":
    main()
