"""Fits with clustered errors."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

import regfuncs

from .timing import HAS_R, Row, agree, correlated, run_r, side_by_side

SIZES = ((200, 2, 10, 2), (5_000, 3, 500, 2), (1_000_000, 10, 10_000, 4))  # Rows, columns, clusters, target.
IN_R = "sqrt(diag(sandwich::vcovCL(lm(y ~ x[, -1]), cluster = x[, 1], type = 'HC1')))"


def measure(rng: np.random.Generator) -> Iterator[Row]:
    for rows, columns, clusters, target in SIZES:
        work = f"{rows:,} x {columns}, {clusters:,} clusters"
        yield from compared(work, *correlated(rng, rows, columns), rng.integers(0, clusters, rows), target)


def compared(work: str, y: np.ndarray, x: np.ndarray, ids: np.ndarray, target: float) -> Iterator[Row]:
    design, clustered = sm.add_constant(x), {"cov_type": "cluster", "cov_kwds": {"groups": ids}}
    table = pd.DataFrame(x).add_prefix("x")
    text, table = f"y ~ {' + '.join(table.columns)}", table.assign(y=y, firm=ids)

    def on_arrays() -> np.ndarray:
        return regfuncs.fit(y, x, cluster=ids).stderr

    row = side_by_side(
        f"{work}, arrays", on_arrays, "statsmodels", lambda: sm.OLS(y, design).fit(**clustered).bse, target
    )
    yield row
    if HAS_R:
        theirs, stderr = run_r(IN_R, y, np.column_stack([ids, x]), runs=5)
        agree(on_arrays(), stderr, work)
        yield Row("The same", row.ours, "R lm and vcovCL", theirs, target)
    yield side_by_side(
        f"{work}, model text",
        lambda: regfuncs.fit(text, table, cluster="firm").stderr,
        "statsmodels formula",
        lambda: smf.ols(text, table).fit(**clustered).bse,
        target,
    )
