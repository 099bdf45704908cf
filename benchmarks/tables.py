"""REGTABLE, for many responses and for many groups."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from regfuncs import evaluate

from .timing import HAS_R, Row, agree, best_time, correlated, run_r

RESPONSES, GROUPS, PREDICTORS = 30, 50, 3
# The columns of x are the three predictors, then the other responses or the group.
R_RESPONSES = """
    ys <- cbind(y, x[, -(1:3)]); xs <- x[, 1:3]
    sapply(summary(lm(ys ~ xs)), function(fit) fit$coefficients[2, 2])
"""
R_GROUPS = """
    parts <- split(data.frame(y, x[, 1:3]), x[, 4])
    sapply(parts, function(part) summary(lm(y ~ ., part))$coefficients[2, 2])
"""


def first_error(model: sm.OLS) -> float:
    """The first slope's standard error, after the other figures that the table has."""
    fit = model.fit()
    _ = fit.params, fit.rsquared, fit.rsquared_adj, fit.bic, fit.fvalue, fit.f_pvalue
    return np.asarray(fit.bse)[1]


def compared(
    work: str, data: pd.DataFrame, text: str, by: str | None, peers: dict[str, Callable[[], list]], code: str
) -> Iterator[Row]:
    ours, errors = best_time(lambda: evaluate("REGTABLE", text, data, by=by).cells()[4][1:])
    results = {name: best_time(run) for name, run in peers.items()}
    if HAS_R:
        results["R lm"] = run_r(code, data["y0"].to_numpy(), data.drop(columns="y0").to_numpy(), runs=10)
    for name, (theirs, expected) in results.items():
        agree(errors, expected, work)
        yield Row(work, ours, name, theirs, 2)


def responses(rng: np.random.Generator, rows: int) -> Iterator[Row]:
    x = correlated(rng, rows, PREDICTORS)[1]
    ys = x @ rng.normal(size=(PREDICTORS, RESPONSES)) + rng.normal(size=(rows, RESPONSES))
    names, design = [f"y{k}" for k in range(RESPONSES)], sm.add_constant(x)
    data = pd.DataFrame(np.hstack([x, ys]), columns=[*"abc", *names])
    peers = {
        "statsmodels loop, formulas": lambda: [first_error(smf.ols(f"{y} ~ a + b + c", data)) for y in names],
        "statsmodels loop, arrays": lambda: [first_error(sm.OLS(y, design)) for y in ys.T],
    }
    work = f"REGTABLE, {RESPONSES} responses, {rows:,} x {PREDICTORS}"
    return compared(work, data, ". ~ a + b + c", None, peers, R_RESPONSES)


def groups(rng: np.random.Generator, rows: int) -> Iterator[Row]:
    y, x = correlated(rng, GROUPS * rows, PREDICTORS)
    group, design, text = np.arange(len(y)) % GROUPS, sm.add_constant(x), "y0 ~ a + b + c"
    data = pd.DataFrame(np.column_stack([y, x, group]), columns=["y0", *"abc", "g"])
    peers = {
        "statsmodels loop, formulas": lambda: [
            first_error(smf.ols(text, one)) for _, one in data.groupby("g")
        ],
        "statsmodels loop, arrays": lambda: [
            first_error(sm.OLS(y[own], design[own])) for own in (group == k for k in range(GROUPS))
        ],
    }
    return compared(f"REGTABLE, {GROUPS} groups of {rows:,} x {PREDICTORS}", data, text, "g", peers, R_GROUPS)


def measure(rng: np.random.Generator) -> Iterator[Row]:
    for rows in (120, 2500):
        yield from responses(rng, rows)
        yield from groups(rng, rows)
