"""How gaps are marked: by text such as NA, and by codes such as -999."""

import re
from dataclasses import dataclass

import numpy as np

MARKERS = frozenset(
    ["na", "n/a", "n.a.", "n.a", "nan", "<na>", "null", "missing", "?", ".", "..", "-", "--", "---", "–", "—"]
)
_PUNCTUATION = re.compile(r"[\W_]+")
_NINES = r"9+[789]|9+\.9+|999\.25|888+|777+|\d[.\d]*e\+[2-9]\d+"  # The last are fill values, such as 1e20.
_CODE = re.compile(rf"-?(?:{_NINES})|-\d|-(\d)\1+|-[1-9]00+|-3276[78]")
_MOST_CODES = 3


@dataclass(frozen=True)
class MissingCodes:
    """What the user said means missing."""

    numbers: tuple[float, ...] = ()
    keys: frozenset[str] = frozenset()  # Of texts, as `name_key` gives them.
    no_others: bool = False


UNDECLARED, NO_CODES = MissingCodes(), MissingCodes(no_others=True)


def is_marker(key: str) -> bool:
    """Whether a text among numbers marks a gap."""
    return key in MARKERS or bool(_PUNCTUATION.fullmatch(key))


def may_hold_codes(numbers: np.ndarray) -> list[int]:
    """The columns whose lowest or highest value is written as a code might be."""
    if len(numbers) > 4096 and numbers.flags.c_contiguous:  # numpy reduces long rows many times faster.
        whole = len(numbers) // 64 * 64
        folded = numbers[:whole].reshape(-1, 64 * numbers.shape[1])
        ends = np.array([np.fmin.reduce(folded), np.fmax.reduce(folded)]).reshape(128, -1)
        numbers = np.vstack([ends, numbers[whole:]])
    lows, highs = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
    ends_by_column = enumerate(zip(lows.tolist(), highs.tolist(), strict=True))
    return [j for j, (low, high) in ends_by_column if _is_code(low) or _is_code(high)]


def suspected_codes(values: np.ndarray) -> list[float]:
    """Values at either end of a column that look like codes, are repeated, and lie far from all the rest."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    found: list[float] = []
    for direction in (1, -1):
        ordered, times = distinct[::direction], counts[::direction]
        for end in range(min(_MOST_CODES, len(ordered) - 2), 0, -1):
            codes, rest = ordered[:end].tolist(), ordered[end:]
            if all(map(_is_code, codes)) and times[:end].sum() > 1 and _is_far(codes[-1], rest):
                found += codes
                distinct, counts = rest[::direction], times[end:][::direction]
                break
    return found


def _is_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.12g}"))


def _is_far(code: float, rest: np.ndarray) -> bool:
    """`rest` are the column's other distinct values, the nearest first."""
    gap, span = abs(rest[0] - code), abs(rest[-1] - rest[0])
    if code < 0 <= rest[0]:  # The sign sets it apart, if the values near it are close together.
        if f"{code:.0f}".startswith("-999"):
            return True
        steps = np.diff(rest[: len(rest) // 2 + 1])
        return bool(gap > 3 * np.median(steps) and gap > rest[len(rest) // 10] - rest[0]) or gap > span
    are_prices = sum(f"{value:.12g}".endswith("9") for value in rest[:20].tolist()) > min(len(rest), 20) / 2
    return bool(gap > 1.5 * span and gap > abs(rest).max() and abs(code) > 9 and not are_prices)
