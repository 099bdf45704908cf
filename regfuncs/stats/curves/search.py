"""The search for a start: many guesses at once, of which the best are walked downhill.

Parameters in which the curve is linear are never guessed. They are solved for at every step, as in Golub and
Pereyra's (1973) variable projection.
"""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from .derivatives import linear_arguments
from .problem import Problem, unit_columns

MOST_ROWS = 300
GUESSES, WALKERS, FINALISTS = 400, 24, 4  # The first two are for each parameter that has to be guessed.
MOST_ROUNDS = 10
SAME_FIT = 1e-6  # Sums of squares that differ by less than this share are equal.
EXACT = 1e-26  # A sum of squares that rounding explains, as the largest y is near 1.


def search(problem: Problem, hints: Mapping[int, np.ndarray]) -> np.ndarray:
    """Starts, the best first. `hints` holds the likely values of some parameters. No run differs from another."""
    problem, count = problem.thinned(MOST_ROWS), len(problem.names)
    linear = linear_parameters(problem)
    guessed = [j for j in range(count) if j not in linear]
    if not guessed:
        return _solve_linear(problem, np.zeros((1, count)), linear)[0]
    # numpy keeps RandomState's draws fixed, unlike Generator's, so an upgrade changes no workbook.
    random, effort = np.random.RandomState(0), min(len(guessed), 4)
    is_blind = any(j not in hints for j in guessed)
    best, lowest, quiet_rounds = np.zeros((0, count)), np.inf, 0
    for _ in range(MOST_ROUNDS if is_blind else 1):
        theta = np.zeros((GUESSES * effort // (1 if is_blind else 4), count))
        for j in guessed:
            theta[:, j] = random.choice(hints[j] if j in hints else _any_size(problem, random), len(theta))
        if len(best) and effort > 1:  # Half keep most of a good fit, which may have found one peak of two.
            kept = random.rand(len(theta) // 2, count) < 0.6
            shaken = best[random.randint(len(best), size=len(kept))]
            shaken[::2] *= random.lognormal(0, 0.25, shaken[::2].shape)
            theta[::2] = np.where(kept, shaken, theta[::2])
        theta, sums = _solve_linear(problem, theta, linear)
        # The best guesses often share one valley, so others go along with them.
        order, walkers = (
            np.argsort(sums)[: np.isfinite(sums).sum()],
            WALKERS * effort // (2 if is_blind else 8),
        )
        chosen = np.union1d(order[:walkers], order[:: max(len(order) // (2 * walkers), 1)][:walkers])
        theta, sums = descend(problem, np.vstack([best, theta[chosen]]), linear, 30)
        if not len(theta):
            continue
        best = _leaders(problem, theta, sums)
        quiet_rounds = quiet_rounds + 1 if sums.min() > 0.99 * lowest - EXACT else 0
        lowest = sums.min()
        if lowest > problem.about_mean / 2:  # Noise, or a narrow valley not yet hit, as of a fast wave.
            continue
        if quiet_rounds >= max(effort - 1, 1) + 3 * _leaves_a_pattern(problem, best[0]):
            break
    return _leaders(problem, *descend(problem, best, linear, 200)) if len(best) else best


def _leaves_a_pattern(problem: Problem, theta: np.ndarray) -> bool:
    """Whether neighbouring residuals are alike, a sign that a better fit is worth a longer search."""
    residuals = problem.residuals(theta)[np.argsort(problem.x[0])]
    return residuals[1:] @ residuals[:-1] > residuals @ residuals / np.sqrt(len(residuals)) + EXACT


def linear_parameters(problem: Problem) -> list[int]:
    return linear_arguments(problem.function, len(problem.names), range(len(problem.names)))


def descend(
    problem: Problem, theta: np.ndarray, linear: Sequence[int], steps: int, held: Sequence[int] = ()
) -> tuple[np.ndarray, np.ndarray]:
    """Levenberg and Marquardt's method on every row of `theta` at once. Returns them with their sums of squares."""
    theta, sums = _solve_linear(problem, theta, linear)
    damping, is_damped = np.full(len(theta), 1e-3), ~np.isin(range(theta.shape[1]), linear)
    moving = np.flatnonzero(np.isfinite(sums))
    for _ in range(steps):
        if not len(moving):
            break
        residuals, slopes = problem.linearized(theta[moving])
        slopes[..., list(held)] = 0
        step = _steps(residuals, slopes, damping[moving, None] * is_damped)
        trial, trial_sums = _solve_linear(problem, theta[moving] + step, linear)
        gain = 1 - trial_sums / sums[moving]
        better = gain > 0
        theta[moving[better]], sums[moving[better]] = trial[better], trial_sums[better]
        damping[moving] *= np.where(better, 0.1, 10)
        moving = moving[~(np.abs(gain) < 1e-9) & (damping[moving] < 1e5) & (sums[moving] > EXACT)]
    return theta, sums


def _solve_linear(
    problem: Problem, theta: np.ndarray, linear: Sequence[int]
) -> tuple[np.ndarray, np.ndarray]:
    theta = theta.copy()
    if linear:
        theta[:, linear] = 0
        theta[:, linear] = _steps(*problem.linearized(theta, linear), np.zeros(1))
    return theta, np.where(problem.aliased(theta), np.inf, problem.sum_of_squares(theta))


def _steps(residuals: np.ndarray, slopes: np.ndarray, damping: np.ndarray) -> np.ndarray:
    """By the normal equations, which are quick in bulk and accurate enough for a start."""
    columns, sizes = unit_columns(slopes)
    rows, diagonal = np.swapaxes(columns, 1, 2), np.arange(columns.shape[2])
    gram = rows @ columns
    gram[~np.isfinite(gram).all(axis=(1, 2))] = 0
    gram[:, diagonal, diagonal] += (damping + 1e-13) * np.maximum(gram[:, diagonal, diagonal], 1)
    return np.linalg.solve(gram, rows @ residuals[..., None])[..., 0] / sizes


def _any_size(problem: Problem, random: np.random.RandomState, count: int = 400) -> np.ndarray:
    """What a parameter is likely to be, in any units: a place or width along x, a rate, or a pure number."""
    x, y = problem.x[random.randint(len(problem.x), size=count)], np.abs(problem.y).max()
    low, span = x.min(axis=1), np.ptp(x, axis=1)
    size = np.where(random.rand(count) < 0.5, span, np.abs(x).max(axis=1))
    units = [size / 5, 3 / size, 1.0, size**2 / 10, size**-2, size**-3, y, 1 / y, size / y, 1 / (size * y)]
    shares = [4, 5, 5, 1, 1, 0.5, 1, 0.5, 0.5, 0.5]
    kinds = random.choice(len(units), count, p=np.divide(shares, sum(shares)))
    sized = np.choose(kinds, units) * 10 ** random.normal(0, 0.7, count)
    signed = np.where(random.rand(count) < 0.25, -sized, sized)
    return np.where(random.rand(count) < 0.2, low + span * random.rand(count), signed)


def _leaders(problem: Problem, theta: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """The best few that differ. Of equal fits the gentlest stands, such as the one with the least phase."""
    leaders, left = list[np.ndarray](), np.isfinite(sums)
    while left.any() and len(leaders) < FINALISTS:
        equal = left & (sums <= sums[left].min() * (1 + SAME_FIT) + EXACT)
        sway = np.abs(problem.linearized(theta[equal])[1] * theta[equal, None]).sum(axis=(1, 2))
        leaders.append(theta[equal][np.argsort(sway)[0]])
        left &= ~equal
    return np.reshape(leaders, (-1, theta.shape[1]))


def with_fewest_minus_signs(problem: Problem, theta: np.ndarray) -> np.ndarray:
    """The same curve: a width that is squared may have come out negative."""
    residuals, places = problem.residuals(theta), range(len(theta))
    for flipped in map(list, [*combinations(places, 2), *combinations(places, 1)]):
        if (theta[flipped] < 0).all():
            trial = theta.copy()
            trial[flipped] *= -1
            if np.array_equal(problem.residuals(trial), residuals):
                theta = trial
    return theta
