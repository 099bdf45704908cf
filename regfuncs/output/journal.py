"""A table as a journal prints it: rounded figures, stars, errors in parentheses, and notes below."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..cells.values import Cell

STAR_LEVELS = (0.05, 0.01, 0.001)  # APA's.
STARS_NOTE = "* p < .05. ** p < .01. *** p < .001. Tests of coefficients are two-tailed."
MOST_PLACES = 6
LARGEST = 1e10


class Figure(NamedTuple):
    """A number, and how it is shown. With `places` None, it is in scientific notation."""

    value: float
    places: int | None
    stars: int = 0
    in_parentheses: bool = False
    is_p_value: bool = False

    @property
    def decimals(self) -> int | None:
        return self.places if abs(self.value) < LARGEST else None

    def __str__(self) -> str:
        if self.is_p_value and self.value < 0.001:
            return "<0.001"
        digits = f"{self.value:.2E}" if self.decimals is None else f"{self.value:z,.{self.decimals}f}"
        return f"({digits})" if self.in_parentheses else digits + "*" * self.stars


class Journal(NamedTuple):
    """A rule lies above and below each of the first three parts. Each note is a paragraph."""

    header: Sequence[Cell]
    body: Sequence[Sequence[Cell | Figure]]
    statistics: Sequence[Sequence[Cell | Figure]]
    notes: Sequence[str]

    @property
    def rows(self) -> list[Sequence[Cell | Figure]]:
        return [self.header, *self.body, *self.statistics]


def stars(p_value: Any) -> int:
    return sum(p_value < level for level in STAR_LEVELS) if isinstance(p_value, float) else 0


def estimate_figures(row: Sequence[tuple[float, Any, float]]) -> list[tuple[Figure, Any]]:
    """For each coefficient, error and p-value of one term. They share their decimals, if they are of a size."""
    needed = [_places(coef, stderr if type(stderr) is float else 0.0) for coef, stderr, _ in row]
    most = max((places for places in needed if places is not None), default=0)
    pairs = []
    for (coef, stderr, p_value), own in zip(row, needed, strict=True):
        places = most if own is not None and most - own <= 1 else own
        error = Figure(stderr, places, in_parentheses=True) if type(stderr) is float else stderr
        pairs.append((Figure(coef, places, stars(p_value)), error))
    return pairs


def _places(coef: float, stderr: float) -> int | None:
    """Three decimals for ordinary sizes, fewer for large ones, and as many as show two digits of the error."""
    size = max(abs(coef), stderr) or 1.0
    magnitude = math.floor(math.log10(size))
    places = max(
        min(3 - magnitude, 3), 1 - math.floor(math.log10(max(stderr, size / 1e5) if stderr else size)), 0
    )
    return places if places <= MOST_PLACES or magnitude >= -3 else None
