"""Data sets for comparing with statsmodels and R: the two examples, insurance claims and seeded random designs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from regfuncs import CellError, evaluate
from tests.reference import REFERENCE, ROOT, needs_reference


@dataclass
class Case:
    y: pd.Series
    x: pd.DataFrame
    const: bool = True
    weights: pd.Series | None = None

    def run(self, name, *own, x=None, **options):
        """The function's first table, from cells with labels, as a DataFrame with NaN for errors."""
        weights = None if self.weights is None else cells(self.weights)
        x = self.x if x is None else x
        table = evaluate(name, cells(self.y), cells(x), *own, const=self.const, weights=weights, **options)
        return table.to_frame().map(
            lambda cell: np.nan if isinstance(cell, CellError) or cell == "" else cell
        )

    @property
    def used(self):
        return self.y.notna() & self.x.notna().all(axis=1) & (self.w > 0)

    @property
    def w(self):
        return pd.Series(1.0, self.y.index) if self.weights is None else self.weights

    def matrix(self, columns=None):
        """Dummy-coded by pandas, on the rows in use."""
        parts = [pd.Series(1.0, self.y.index, name="Intercept")] * self.const
        for name in self.x if columns is None else columns:
            column = self.x[name]
            parts.append(column if column.dtype.kind in "if" else pd.get_dummies(column, drop_first=True))
        return pd.concat([pd.DataFrame(index=self.y.index), *parts], axis=1)[self.used].astype(float)

    def peer(self, columns=None, **options):
        model = sm.WLS(self.y[self.used], self.matrix(columns), self.w[self.used], hasconst=self.const)
        return model.fit(use_t=True, **options)

    def whitened(self):
        root = np.sqrt(self.w[self.used].to_numpy())
        return sm.OLS(self.y[self.used].to_numpy() * root, self.matrix().to_numpy() * root[:, None]).fit()


def cells(data):
    frame = pd.DataFrame(data)
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), None).values.tolist()]


def close(expected, rel=1e-9):
    return pytest.approx(
        np.asarray(expected, float), rel, 1e-13 * np.nanmax(np.abs(np.asarray(expected, float)))
    )


def _from_file(path, response, without=()):
    data = pd.read_excel(path, engine="openpyxl")
    return Case(data[response], data.drop(columns=[response, *without]))


def _random(seed):
    rng, const = np.random.default_rng(seed), seed % 3 != 2
    rows = int(rng.integers(40, 160))
    x = pd.DataFrame(
        rng.normal(size=(rows, 4)) + rng.normal(size=(rows, 1)) + [0, 1, 5, -2], columns=list("abcd")
    )
    y = pd.Series(x.a - x.b / 3 + rng.normal(size=rows) * (1 + abs(x.a) / 2), name="y")
    if const:
        x["group"] = rng.choice(["north", "east", "west"], rows)
    if seed % 4:
        x.loc[rng.choice(rows, 3), "b"] = np.nan
        y[rng.choice(rows, 2)] = np.nan
    return Case(
        y, x, const, pd.Series(rng.choice([0, 0.5, 1, 1, 2.5, 4], rows), name="w") if seed % 2 else None
    )


def diamonds():
    return _from_file(ROOT / "workbooks" / "diamonds.xlsx", "Price")


CASES = [
    pytest.param(diamonds, id="diamonds"),
    pytest.param(lambda: _from_file(ROOT / "workbooks" / "poverty.xlsx", "Poverty", ["State"]), id="poverty"),
    pytest.param(
        lambda: _from_file(REFERENCE / "files" / "insurance.xlsx", "charges"),
        id="insurance",
        marks=needs_reference,
    ),
    *(pytest.param(lambda seed=seed: _random(seed), id=f"random{seed}") for seed in range(6)),
]
