"""Repeated random splits: fit on one part of the rows, and score R² on the rest."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..linear.fit import Fit
from ..samples.random_numbers import generator

BATCH_CELLS = 2**18
TRUSTED_GROWTH = 1e4


def draw_splits(rows: int, training_rows: int, splits: int, seed: int) -> Iterator[np.ndarray]:
    """Batches of masks of the training rows: those with the smallest of `default_rng(seed).random((splits, rows))`."""
    source, step = generator(seed), max(BATCH_CELLS // rows, 1)
    for start in range(0, splits, step):
        draws = source.random_sample((min(step, splits - start), rows))
        yield draws <= np.partition(draws, training_rows - 1, axis=1)[:, [training_rows - 1]]


def cross_validate(fits: Sequence[Fit], training_rows: int, splits: int, seed: int) -> tuple[np.ndarray, ...]:
    """By split and model: R² about the mean of the rows held out, and whether a coefficient was undetermined.

    All the models, which must share their rows and response, get the same splits.
    """
    scorers = [_Scorer(fit) for fit in fits]
    scores, lost = [], []
    for training in draw_splits(fits[0].observations, training_rows, splits, seed):
        held_out = 1.0 - training
        total = _held_out_total(fits[0], held_out)
        errors, lost_here = zip(*(scorer.held_out_errors(held_out) for scorer in scorers), strict=True)
        scores.append(1 - np.column_stack(errors) / total[:, None])
        lost.append(np.column_stack(lost_here))
    return np.concatenate(scores), np.concatenate(lost)


def _held_out_total(fit: Fit, held_out: np.ndarray) -> np.ndarray:
    """The sum of squares of y about its mean in each split, in units of the fit's scale for y."""
    weights = fit.root_weights**2
    # About one of the split's own values, so that equal values give exactly 0.
    y = fit.data.y / fit.unit
    shifted = (y - y[held_out.argmax(axis=1), None]) * held_out
    total = np.square(shifted) @ weights - (shifted @ weights) ** 2 / (held_out @ weights)
    return np.where(total > 0, total, np.nan)


class _Scorer:
    """Works in the orthonormal basis of the whole fit, and on its residuals, where a split is well conditioned."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        self.columns = np.column_stack([fit.orthonormal, fit.weighted_residuals / fit.unit])
        self.whole = self.columns.T @ self.columns
        sparse = np.flatnonzero((fit.data.x == 0).any(axis=0) & ~fit.dropped[fit.data.predictors])
        self.nonzero = (fit.data.x[:, sparse] != 0).astype(float)
        # For each such column, an observation that says that its coefficient is 0.
        vectors = fit.basis.vectors.high[sparse + fit.data.intercept]
        rows = np.column_stack([vectors, fit.basis.residual.high[sparse + fit.data.intercept]])
        self.zero_coefficient = rows / np.linalg.norm(vectors, axis=1, keepdims=True)
        self.upper = np.triu_indices(fit.rank + 1)
        few = fit.observations * len(self.upper[0]) <= 16 * BATCH_CELLS
        self.row_products = self.columns[:, self.upper[0]] * self.columns[:, self.upper[1]] if few else None

    def held_out_errors(self, held_out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each split, the sum of squared errors and whether a column was lost."""
        step = max(16 * BATCH_CELLS // self.whole.size, 1)
        parts = [self._errors(held_out[start : start + step]) for start in range(0, len(held_out), step)]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])

    def _errors(self, held_out: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        test = self._cross_products(held_out)
        training = self.whole - test
        # A column that is 0 in all the training rows, as a rare category's is, has its coefficient held at 0.
        absent = held_out @ self.nonzero == self.nonzero.sum(axis=0)
        for split in np.flatnonzero(absent.any(axis=1)):
            training[split] += self.zero_coefficient[absent[split]].T @ self.zero_coefficient[absent[split]]
        inverse = np.linalg.inv(training[:, :-1, :-1] + 1e-14 * np.eye(self.fit.rank))
        steps = np.full((len(test), len(self.whole)), -1.0)
        steps[:, :-1] = np.einsum("sij,sj->si", inverse, training[:, :-1, -1])
        errors = np.maximum(np.einsum("si,si->s", np.einsum("sij,sj->si", test, steps), steps), 0)
        lost = absent.any(axis=1)
        for split in np.flatnonzero(np.abs(inverse).max(axis=(1, 2), initial=0) > TRUSTED_GROWTH):
            errors[split], lost[split] = self._refitted(held_out[split] > 0)
        return errors, lost

    def _cross_products(self, held_out: np.ndarray) -> np.ndarray:
        if self.row_products is None:
            return np.array([rows.T @ rows for rows in (self.columns[mask > 0] for mask in held_out)])
        products = np.empty((len(held_out), *self.whole.shape))
        products[:, *self.upper] = products[:, *self.upper[::-1]] = held_out @ self.row_products
        return products

    def _refitted(self, held_out: np.ndarray) -> tuple[float, bool]:
        """Where the training rows are close to collinear, the solver decides which column to drop."""
        refit, test = Fit(self.fit.data.take(~held_out)), self.fit.data.take(held_out)
        errors = (test.y - refit.predict(test)) * self.fit.root_weights[held_out] / self.fit.unit
        return errors @ errors, refit.rank < self.fit.rank
