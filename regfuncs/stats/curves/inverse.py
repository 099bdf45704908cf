"""Reading a curve backwards: the x at which it has a value, and the x that the value cannot rule out."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

Along: TypeAlias = Callable[[np.ndarray], np.ndarray]
_READINGS_AT_ONCE = 2_000


class Inverter:
    """A curve is followed past the standards only until it turns, breaks or ends."""

    def __init__(self, value: Along, slope: Along, stderr: Along, standards: np.ndarray) -> None:
        self.value, self.stderr = value, stderr
        self.low, self.high = low, high = standards.min(), standards.max()
        steps = np.geomspace(1e-12, 1e12, 600)
        outward, about_zero = (high - low) * steps[225:], max(-low, high) * steps[:300]
        grid = np.unique(
            np.concatenate(
                [np.linspace(low, high, 401), low - outward, high + outward, about_zero, -about_zero, [0]]
            )
        )
        signs = np.sign(slope(grid))
        turns = np.flatnonzero(signs[:-1] * signs[1:] < 0)
        turning = _bisect(lambda x: np.sign(slope(x)) == signs[turns], grid[turns], grid[turns + 1])
        grid = np.union1d(grid, turning)
        values = value(grid)
        first, last = np.searchsorted(grid, [low, high])
        inner = np.searchsorted(grid, [low + (high - low) / 1e6, high - (high - low) / 1e6]) - [0, 1]
        start = first - _run(values[first::-1], values[first] - values[inner[0]])
        stop = last + _run(values[last:], values[last] - values[inner[1]]) + 1
        self.grid, self.values = grid[start:stop], values[start:stop]
        self.is_inside = (low <= self.grid) & (self.grid <= high)
        self.errors = stderr(self.grid)

    def covers(self, x: np.ndarray) -> np.ndarray:
        """Whether x is among the standards, to within rounding."""
        slack = 1e-12 * (self.high - self.low)
        return (self.low - slack <= x) & (x <= self.high + slack)

    def roots(self, readings: np.ndarray) -> np.ndarray:
        """Two rows: an x for each reading, among the standards if it can be, and another. NaN where there is none."""
        return np.hstack([self._roots(readings[rows]) for rows in _batches(len(readings))])

    def limits(
        self, readings: np.ndarray, noise: np.ndarray, critical: float, estimate: np.ndarray
    ) -> np.ndarray:
        """Two rows: where the prediction limits meet each reading, which for a line is Fieller's interval.

        `noise` is the standard deviation of each reading. A side on which nothing is ruled out has NaN.
        """
        batches = _batches(len(readings))
        return np.hstack(
            [self._limits(readings[rows], noise[rows], critical, estimate[rows]) for rows in batches]
        )

    def _roots(self, readings: np.ndarray) -> np.ndarray:
        signs = np.sign(self.values - readings[:, None])
        crossed = signs[:, :-1] * signs[:, 1:] < 0
        crossed |= (signs[:, 1:] == 0) & (signs[:, :-1] != 0)
        crossed[:, 0] |= signs[:, 0] == 0
        ranks = crossed * (1 + (self.is_inside[:-1] | self.is_inside[1:]))
        roots, rows = np.full((2, len(readings)), np.nan), np.arange(len(readings))
        for root in roots:
            cells = ranks.argmax(axis=1)
            found = ranks[rows, cells] > 0
            root[found] = self._root(readings[found], cells[found])
            ranks[rows, cells] = 0
        return np.where(self.covers(roots[1]) & ~self.covers(roots[0]), roots[::-1], roots)

    def _root(self, readings: np.ndarray, cells: np.ndarray) -> np.ndarray:
        side = np.sign(self.values[cells] - readings)
        return _bisect(
            lambda x: (self.value(x) - readings) * side > 0, self.grid[cells], self.grid[cells + 1]
        )

    def _limits(
        self, readings: np.ndarray, noise: np.ndarray, critical: float, estimate: np.ndarray
    ) -> np.ndarray:
        """They span every x among the standards that is not ruled out, even where those lie in two stretches."""
        gaps, margins = (
            np.abs(self.values - readings[:, None]),
            critical * np.hypot(self.errors, noise[:, None]),
        )
        ruled_out, possible = gaps > margins, (gaps <= margins) & self.is_inside
        lowest = np.minimum(estimate, np.where(possible, self.grid, np.inf).min(axis=1))
        highest = np.maximum(estimate, np.where(possible, self.grid, -np.inf).max(axis=1))
        below = np.where(ruled_out & (self.grid < lowest[:, None]), self.grid, -np.inf).max(axis=1)
        above = np.where(ruled_out & (self.grid > highest[:, None]), self.grid, np.inf).min(axis=1)
        inner, outer = np.array([lowest, highest]), np.array([below, above])
        bounded, limits = np.isfinite(outer), np.full(outer.shape, np.nan)
        rows = np.nonzero(bounded)[1]
        limits[bounded] = _bisect(
            lambda x: (
                np.abs(self.value(x) - readings[rows]) <= critical * np.hypot(self.stderr(x), noise[rows])
            ),
            inner[bounded],
            outer[bounded],
        )
        return limits


def _batches(count: int) -> list[slice]:
    return [slice(start, start + _READINGS_AT_ONCE) for start in range(0, count, _READINGS_AT_ONCE)]


def _run(values: np.ndarray, direction: float) -> int:
    """For how many steps the values stay finite and do not turn against the direction."""
    steps = np.diff(values) * np.sign(direction)
    return int(np.argmin(np.append(np.isfinite(steps) & (steps >= -1e-14 * np.abs(values[1:])), False)))


def _bisect(holds: Along, inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Where a condition that holds at `inner` stops holding on the way to `outer`."""
    for _ in range(80):
        middle = inner / 2 + outer / 2
        if ((middle == inner) | (middle == outer)).all():  # So too if there are none.
            break
        is_inner = holds(middle)
        inner, outer = np.where(is_inner, middle, inner), np.where(is_inner, outer, middle)
    return outer
