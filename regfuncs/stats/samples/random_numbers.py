"""Seeded random numbers, samples and patterned sequences."""

import math
from fractions import Fraction

import numpy as np


def generator(seed: int) -> "np.random.RandomState":
    """numpy keeps RandomState's draws fixed, unlike Generator's, so an upgrade changes no workbook."""
    return np.random.RandomState(np.random.PCG64(seed))


def random_positions(population: int, size: int, seed: int, replace: bool) -> np.ndarray:
    if replace:
        return generator(seed).randint(population, size=size, dtype=np.int64)
    return generator(seed).permutation(population)[:size]


def pattern_length(start: float, stop: float, step: float) -> int:
    return math.ceil((_as_typed(stop) - _as_typed(start)) / _as_typed(step)) + 1


def pattern(start: float, stop: float, step: float) -> np.ndarray:
    """From `start` in steps, ending on `stop` even if the last step is short."""
    first, stride = _as_typed(start), _as_typed(step)
    denominator = math.lcm(first.denominator, stride.denominator)
    offset, increment = int(first * denominator), int(stride * denominator)
    steps = range(pattern_length(start, stop, step) - 1)
    return np.array([*((offset + i * increment) / denominator for i in steps), stop])


def _as_typed(number: float) -> Fraction:
    """The decimal that the user typed, so that three steps of 0.1 make 0.3."""
    return Fraction(str(number))
