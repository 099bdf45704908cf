"""The solver's quick path, for large and well-conditioned data: plain floats, checked by an error estimate."""

import math

import numpy as np

from ..double_double import AccurateProduct, Pair, power_of_two_above, two_sum
from .basis import CLEARLY_INDEPENDENT, Basis
from .data import EPSILON, Data
from .gram import FloatGram, shifted_gram

TOLERANCE = 1e-13
SAFETY = 1.5


class Pilot:
    """What a sample of the rows suggests."""

    growth = math.inf  # By how much the centred problem magnifies errors in its cross-products.
    offset = 0.0  # The largest ratio of a column's squared mean to its variance.

    def __init__(self, data: Data, guess: np.ndarray | None = None) -> None:
        sample = data.sample(max(768, 4 * data.parameters, data.rows // 100))
        few = sample.sample(128)
        columns = np.column_stack([few.x, few.y])
        means = np.average(columns, axis=0, weights=few.weights) * data.intercept
        # A shift with few bits below the spread keeps whole numbers and dummies short, and their products exact.
        grain = power_of_two_above(np.abs(columns - means).max(axis=0)) / 1024
        self.shift = np.rint(means / grain) * grain  # For each predictor, and for y.
        gram = shifted_gram(sample, self.shift, np.zeros(data.parameters)).products
        varies = gram.diagonal() > 0
        norms = np.sqrt(np.where(varies, gram.diagonal(), 1))
        gram /= norms * norms[:, None]
        np.fill_diagonal(gram, 1 + 1e-12)
        self.guess = np.zeros(data.parameters)  # Of the coefficients, for the shifted columns.
        if np.isfinite(gram).all():
            inverse = np.linalg.inv(gram[:-1, :-1])
            self.guess = _shortened(inverse @ gram[:-1, -1] * norms[-1] / norms[:-1])
            offsets = (self.shift / norms[data.intercept :] * norms[0] * varies[data.intercept :]) ** 2
            self.growth, self.offset = _growth(inverse), float(offsets.max())
        if guess is not None:
            self.guess = _shortened(guess)
            self.guess[: data.intercept] += self.shift @ np.append(guess[data.predictors], -1)


def solve_in_floats(data: Data, pilot: Pilot) -> Basis | None:
    """One pass over the data and, if need be, a step of refinement. None if that is still not accurate enough."""
    gram = shifted_gram(data, pilot.shift, pilot.guess)
    if not 1e-140 < gram.products.diagonal().min() <= gram.products.diagonal().max() < 1e140:
        return None
    shift = np.append([0.0] * data.intercept, pilot.shift)
    try:
        solved = _Solved(gram.products, pilot.guess)
        error, error_once_refined = _estimated_errors(data, gram, solved, shift)
        if error > TOLERANCE >= error_once_refined:
            guess = _shortened(solved.slopes.high)
            gram = shifted_gram(data, pilot.shift, guess, gram)
            solved = _Solved(gram.products, guess, solved)
            error, _ = _estimated_errors(data, gram, solved, shift)
    except np.linalg.LinAlgError:
        return None
    if not error <= TOLERANCE:
        return None
    basis = _unshifted(solved, shift, data.intercept)
    # A column may vary by no more than its rounding, which only the exact path decides.
    return basis if np.abs(basis.vectors.high).sum(axis=0).max() <= CLEARLY_INDEPENDENT else None


class _Solved:
    """The shifted problem, with its columns scaled to norm 1."""

    def __init__(self, gram: np.ndarray, guess: np.ndarray, earlier: "_Solved | None" = None) -> None:
        self.guess = guess
        self.norms = norms = np.sqrt(gram.diagonal())
        self.factor = np.linalg.cholesky(gram / (norms * norms[:, None])).T  # Upper triangular.
        self.vectors: np.ndarray = earlier.vectors if earlier else np.linalg.inv(self.factor[:-1, :-1])
        self.growth: float = earlier.growth if earlier else _growth(self.vectors @ self.vectors.T)
        self.correction = self.vectors @ self.factor[:-1, -1] * norms[-1]
        self.slopes = two_sum(guess, self.correction / norms[:-1])
        self.residual_norm = self.factor[-1, -1] * norms[-1]


def _unshifted(solved: _Solved, shift: np.ndarray, intercept: bool) -> Basis:
    """Back to the user's columns. Only the weight on the column of ones changes."""
    norms, slopes = solved.norms, solved.slopes
    coordinates = solved.factor * norms
    coordinates[:, -1] += coordinates[:, :-1] @ solved.guess
    coordinates[0] += coordinates[0, 0] * shift
    scale = power_of_two_above(np.linalg.norm(coordinates, axis=0))

    high, low = np.zeros((2, len(norms), len(norms)))
    high[:-1, :-1] = solved.vectors * (scale / norms)[:-1, None]
    high[:, -1] = np.append(-slopes.high, 1) * scale / scale[-1]
    low[:-1, -1] = -slopes.low * scale[:-1] / scale[-1]
    if intercept:
        unshift = np.append(1, -shift[1:] * scale[0] / scale[1:])
        high[:1], low[:1] = AccurateProduct(Pair(unshift[None], np.zeros(())), 40).times(high, low)
    vectors, residual = Pair(high[:, :-1], low[:, :-1]), Pair(high[:, -1], low[:, -1])
    kept = list(range(len(norms) - 1))
    return Basis(scale, kept, vectors, residual, solved.residual_norm / scale[-1], coordinates[:-1] / scale)


def _estimated_errors(data: Data, gram: FloatGram, solved: _Solved, shift: np.ndarray) -> tuple[float, float]:
    """The worst relative error of a coefficient or standard error: now, and after a step of refinement.

    A coefficient smaller than its standard error is measured against that. Rounding errors mostly average out
    over the rows, so these are estimates with room to spare, not worst cases; the tests hold them to exact
    arithmetic. Until the last line they are counted in EPSILONs.
    """
    root_n, gram_error, growth = math.sqrt(data.rows), data.product_error, solved.growth
    terms = solved.slopes.high * solved.norms[:-1] / solved.residual_norm
    terms[: data.intercept] = 0  # What the shift missed, which is small.
    terms = np.append(terms, np.linalg.norm(solved.factor[:-1, :-1] @ terms))
    # These three are in units of a standard error.
    in_residuals = 2 * np.linalg.norm(terms) + 3 * root_n * np.linalg.norm(terms * data.repetition)
    by_block = root_n * (gram.block_norms / solved.norms[:-1]).max() / solved.norms[-1]
    in_sums = (20 + 5 * by_block) * math.sqrt(growth)
    correction = np.linalg.norm(solved.correction) / solved.residual_norm
    in_correction = gram_error * root_n * correction * math.sqrt(growth)

    coef, vectors = solved.slopes.high.copy(), solved.vectors / solved.norms[:-1, None]
    if data.intercept:
        coef[0] += shift[-1] - shift[:-1] @ coef
        vectors[0] -= shift[:-1] @ vectors
    t_values = np.abs(coef) / np.linalg.norm(vectors, axis=1) * root_n / solved.residual_norm
    smallest_t = max(t_values.min(), 1)
    in_spread = gram_error * growth / 2 + in_residuals / root_n
    refined = max((in_residuals + in_sums) / smallest_t, in_spread)
    in_coefficients = (in_residuals + in_sums + in_correction) / smallest_t
    now = max(in_coefficients, in_spread + gram_error / solved.factor[-1, -1] ** 2)
    return now * EPSILON * SAFETY, refined * EPSILON * SAFETY


def _growth(inverse: np.ndarray) -> float:
    """About the largest eigenvalue of the inverse of a matrix with a unit diagonal."""
    return float((np.einsum("ij,ij->i", inverse, inverse) / np.abs(inverse.diagonal())).max(initial=1))


def _shortened(slopes: np.ndarray) -> np.ndarray:
    """Rounded to 36 bits, so that their products with dummies are exact."""
    fractions, exponents = np.frexp(slopes)
    return np.ldexp(np.rint(fractions * 2.0**36), exponents - 36)
