"""Fixed-point matrices of any precision, multiplied by BLAS.

The cross-product matrix of a cubic in timestamps needs some 150 bits, which is more than a double-double holds.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..double_double import Pair, two_sum

# Products of two signed digits, summed over 2**11 terms and 2**4 places, stay exact in a float.
DIGIT_BITS = 20
BASE = 2.0**DIGIT_BITS


@dataclass(frozen=True)
class WideMatrix:
    """The sum over i of `digits[i] * BASE ** (top - i)`. Each digit is a whole number within about BASE / 2."""

    digits: np.ndarray
    top: int

    @classmethod
    def sum_of(cls, terms: np.ndarray, fraction_bits: float) -> "WideMatrix":
        """The sum of a stack of float matrices, down to 2**-fraction_bits."""
        top = math.frexp(np.abs(terms).max())[1] // DIGIT_BITS + 1
        places = np.arange(top, min(top, -math.ceil(fraction_bits / DIGIT_BITS)) - 1, -1)
        factors = (BASE**-places)[:, None, None]
        digits = np.zeros((len(places), *terms.shape[1:]))
        for term in terms:
            leading = np.rint(term * factors)
            leading[1:] -= leading[:-1] * BASE
            digits += leading
        return _carried(digits, top, rounds=1)

    @property
    def T(self) -> "WideMatrix":
        return WideMatrix(self.digits.transpose(0, 2, 1), self.top)

    @property
    def integer_bits(self) -> int:
        return max(self.top + 1, 0) * DIGIT_BITS

    def times(self, other: "WideMatrix", fraction_bits: float) -> "WideMatrix":
        """The matrix product, down to 2**-fraction_bits."""
        count, rows, inner = self.digits.shape
        top = self.top + other.top + 2  # Two places to carry into.
        # The products of one place reach up to two places higher, so two more are formed.
        places = min(top + math.ceil(fraction_bits / DIGIT_BITS) + 3, count + len(other.digits) + 1)
        digits = np.zeros((max(places, 3), rows, other.digits.shape[2]))
        stacked = self.digits.reshape(count * rows, inner)
        for place, digit in enumerate(other.digits[: max(places - 2, 0)], 2):
            used = min(count, places - place)
            digits[place : place + used] += (stacked[: used * rows] @ digit).reshape(used, rows, -1)
        return _carried(digits, top, rounds=3)

    def rounded(self) -> np.ndarray:
        places = BASE ** np.arange(self.top, self.top - len(self.digits), -1)
        return (self.digits[::-1] * places[::-1, None, None]).sum(axis=0)

    def paired(self) -> Pair:
        high = self.rounded()
        low = -high
        for place, digit in enumerate(self.digits):
            low += digit * BASE ** (self.top - place)
        return two_sum(high, low)


def _carried(digits: np.ndarray, top: int, rounds: int) -> WideMatrix:
    """Bring the digits back within range, and strip places that are zero throughout from both ends."""
    for _ in range(rounds):
        carry = np.rint(digits[1:] * (1 / BASE))
        digits[:-1] += carry
        carry *= BASE
        digits[1:] -= carry
    used = np.flatnonzero(digits.reshape(len(digits), -1).any(axis=1))
    first, last = (int(used[0]), int(used[-1])) if len(used) else (0, 0)
    return WideMatrix(digits[first : last + 1], top - first)
