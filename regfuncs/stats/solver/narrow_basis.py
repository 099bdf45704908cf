"""The basis for a few columns that are clearly not collinear, by Gram-Schmidt in Python's integers.

On matrices this small, calling numpy costs far more than the arithmetic, so this is ten times quicker than sweeps.
"""

import math

import numpy as np

from ..double_double import Pair
from .basis import CLEARLY_INDEPENDENT, Basis

MOST_COLUMNS = 24
BITS = 320  # Below the binary point.


def find_narrow_basis(levels: np.ndarray, error: float, scale: np.ndarray) -> Basis | None:
    """`levels` add up to the cross-products, to within `error`. None if a column may be collinear."""
    width = len(scale)
    by_entry = (levels * 2.0**BITS).transpose(1, 2, 0).tolist()
    # Each row is a vector's products with the later columns, then the weights that make it from the columns.
    rows = [[sum(map(int, parts)) for parts in by_entry[j][j:]] + [0] * j + [1 << BITS] for j in range(width)]
    for p in range(width - 1):
        if rows[p][0] <= 1 << (BITS - 100):
            return None
        reciprocal = (1 << 2 * BITS) // math.isqrt(rows[p][0] << BITS)
        pivot = rows[p] = [value * reciprocal >> BITS for value in rows[p]]
        for j in range(p + 1, width):
            row, overlap, shared = rows[j], pivot[j - p], pivot[j - p :]
            row[: len(shared)] = [a - (overlap * b >> BITS) for a, b in zip(row, shared, strict=False)]

    high, low, coordinates = [], [], []
    for j, row in enumerate(rows):
        weights, padding = row[width - j :], [0.0] * (width - 1 - j)
        rounded = list(map(float, weights))
        high.append(rounded + padding)
        low.append([float(exact - int(near)) for exact, near in zip(weights, rounded, strict=True)] + padding)
        coordinates.append([0.0] * j + list(map(float, row[: width - j])))
    highs, lows, along = np.array([high, low, coordinates]) * 2.0**-BITS
    *sizes, residual_size = np.abs(highs).sum(axis=1).tolist()
    if max(sizes, default=0) > CLEARLY_INDEPENDENT:
        return None
    square = along[-1, -1]
    residual_norm = math.sqrt(square) if square > error * residual_size**2 else 0.0
    vectors, residual = Pair(highs[:-1].T, lows[:-1].T), Pair(highs[-1], lows[-1])
    return Basis(scale, list(range(width - 1)), vectors, residual, residual_norm, along[:-1])
