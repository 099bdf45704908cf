"""An orthonormal basis for the columns of [1, X], and what it leaves of y, from their exact cross-products.

A Gram-Schmidt sweep in floats gives a change of basis that is right to a few digits. Applying it exactly gives
a better-conditioned matrix, on which the next sweep gains a few more, until nothing is left to correct (after
Ogita and Oishi's accurate inverse Cholesky factorization). Two sweeps settle ordinary data.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from ..double_double import Pair, power_of_two_above
from .fixed_point import WideMatrix

BITS = 100  # Kept below the binary point, where vectors have norm 1.
TRUSTED = 1e-7  # A squared norm is trusted if it is this large a part of the terms that cancelled to give it.
NOISE = 2.0**-46  # And its error is at most this part of them.
SETTLED = 2.0**-30
TIE = 1e-8
CLEARLY_INDEPENDENT = 1e12  # If no vector's weights add up to more, rounding cannot explain any column.

# The squared norm up to which this combination of the columns counts as zero.
Floor: TypeAlias = Callable[[np.ndarray], float]


@dataclass(frozen=True)
class Basis:
    """Combinations of the weighted columns of [1, X, y] / `scale`: orthonormal vectors, and the residual."""

    scale: np.ndarray
    kept: list[int]  # The column that gave each vector, in order.
    vectors: Pair
    residual: Pair  # Its last entry, for y, is 1.
    residual_norm: float
    coordinates: np.ndarray  # Of each column, along each vector.


@dataclass
class _Sweep:
    """Positions among the current vectors, and the change of basis, one new vector to a row."""

    change: np.ndarray
    kept: list[int] = field(default_factory=list)
    deferred: list[int] = field(default_factory=list)
    residual_square: float = 0.0


def find_basis(levels: np.ndarray, error: float, units: np.ndarray, intercept: bool, floor: Floor) -> Basis:
    """`levels` add up, to within `error`, to the cross-products of columns that were divided by `units`."""
    gram = WideMatrix.sum_of(levels, 4 - np.log2(error))
    columns = np.arange(len(units))  # The original column behind each current vector.
    settled = int(intercept)
    vectors: WideMatrix | None = None
    rounded, products = np.eye(len(units)), gram.rounded()
    while True:
        stretch = 1 / power_of_two_above(np.sqrt(np.maximum(products.diagonal(), 2.0**-46)))
        rounded = rounded * stretch
        sizes = np.log2(units[columns]) - np.log2(np.abs(rounded[columns, np.arange(len(columns))]))
        sweep = _sweep(products * stretch * stretch[:, None], rounded, sizes, settled, error, floor)
        order = [*sweep.kept, *sorted(sweep.deferred), len(columns) - 1]
        corrections = np.abs(sweep.change[order])
        corrections[np.arange(len(order)), order] = 0
        residual_square = sweep.residual_square * sweep.change[-1, -1] ** 2
        unresolved = error * np.abs(rounded @ sweep.change[-1]).sum() ** 2
        exact_fit = residual_square + NOISE * (sweep.change[-1] @ sweep.change[-1]) <= unresolved
        orthogonal = not sweep.deferred and corrections[: len(order) - exact_fit].max(initial=0) <= SETTLED
        last = orthogonal and (exact_fit or sweep.residual_square > 0.1)

        # Any change of basis will do if it is applied exactly, so only the last needs all its bits.
        change = WideMatrix.sum_of((sweep.change[order] * stretch).T[None], BITS if last else 40)
        vectors = change if vectors is None else vectors.times(change, BITS)
        projections = gram.times(vectors, BITS + vectors.integer_bits * (not last))
        rounded, columns, settled = vectors.rounded(), columns[order], len(sweep.kept)
        if last:
            break
        products = vectors.T.times(projections, BITS).rounded()

    high, low = vectors.paired()
    y_factor = high[-1, -1]  # A power of two.
    return Basis(
        scale=units,
        kept=columns[:-1].tolist(),
        vectors=Pair(high[:, :-1], low[:, :-1]),
        residual=Pair(high[:, -1] / y_factor, low[:, -1] / y_factor),
        residual_norm=0.0 if residual_square <= unresolved else float(np.sqrt(residual_square) / y_factor),
        coordinates=projections.rounded().T[:-1],
    )


def _sweep(
    products: np.ndarray, vectors: np.ndarray, sizes: np.ndarray, settled: int, error: float, floor: Floor
) -> _Sweep:
    """Gram-Schmidt on the current `vectors`, given their `products`. The last is y's, and is never a pivot.

    The first `settled` are taken in order. Then, as Excel does, comes the one with the largest remaining norm in
    the user's units (`sizes` holds their logarithms), and on a tie the earlier. One that floats cannot resolve is
    deferred to the next sweep, and so is any that it might yet outrank.
    """
    count = len(products)
    sweep = _Sweep(np.zeros((count, count)))
    pivots, overlaps = np.zeros((count, count)), np.zeros((count, count))
    remaining = products.diagonal().copy()
    waiting = list(range(count - 1))
    ceiling = -np.inf
    for step in range(count):
        if step < settled or not waiting:
            j, size = (waiting.pop(0) if waiting else count - 1), np.inf
        else:
            norms = np.log2(np.maximum(remaining[waiting], NOISE)) / 2 + sizes[waiting]
            size = norms.max()
            j = waiting.pop(int(np.argmax(norms >= size - TIE)))
        rank = len(sweep.kept)
        vector = -(overlaps[:rank, j] @ pivots[:rank])
        vector[j] = 1.0
        square, cancelled = max(float(remaining[j]), 0.0), float(vector @ vector)
        if settled <= step < count - 1:
            original = vectors @ vector
            if square + NOISE * cancelled <= floor(original) + error * np.abs(original).sum() ** 2:
                continue
        if j < count - 1 and (step < settled or (square > TRUSTED * cancelled and size > ceiling + TIE)):
            sweep.kept.append(j)
            sweep.change[j] = pivots[rank] = vector / square**0.5
            overlaps[rank] = (products[j] - overlaps[:rank, j] @ overlaps[:rank]) / square**0.5
            remaining -= overlaps[rank] ** 2
            continue
        bound = np.sqrt(square + NOISE * cancelled)
        sweep.change[j] = vector / power_of_two_above(bound)
        if j < count - 1:
            sweep.deferred.append(j)
            ceiling = max(ceiling, np.log2(bound) + sizes[j])
        else:
            sweep.residual_square = square
    return sweep
