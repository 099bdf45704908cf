"""Figures and lists as they are written in a sentence."""

import math
import re
from collections.abc import Sequence

MOST_NAMED = 10
LONE_ROW = "robust errors are far too small for what rests on one row, as a category of one row does"


def capitalized(clause: str) -> str:
    return clause[:1].upper() + clause[1:]


def share(fraction: float) -> str:
    shown = f"{fraction:.1%}"
    return {"100.0%": "more than 99.9%", "0.0%": "less than 0.1%"}.get(shown, shown)


def and_list(names: Sequence[str], word: str = "and") -> str:
    if len(names) > MOST_NAMED:
        names = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1:,} others"]
    return f" {word} ".join(names) if len(names) < 3 else f"{', '.join(names[:-1])}, {word} {names[-1]}"


def statistic(value: float) -> str:
    return f"{value:z,.2f}".replace("-", "−") if abs(value) < 1e9 else estimate(value)


def estimate(value: float) -> str:
    """Two decimals, or as many more as show two digits."""
    size = abs(value)
    if size and not 1e-4 <= size < 1e9:
        return f"{'−' if value < 0 else ''}{size:.2E}"
    places = max(2, 1 - math.floor(math.log10(size or 1)))
    return f"{'−' if value < 0 else ''}{size:,.{places}f}"


def proportion(value: float) -> str:
    """APA drops the leading zero of a number that cannot pass 1."""
    shown = f"{value:z.2f}"
    return "> .99" if shown == "1.00" else "= " + re.sub(r"\b0\.", ".", shown).replace("-", "−")


def p_value(p: float, alpha: float) -> str:
    """Three decimals, or more where rounding would carry it across the significance level."""
    if p < 0.001 <= alpha:
        return "p < .001"
    if p < alpha < 0.001:
        return f"p < {f'{alpha:.12f}'.strip('0')}"
    places = next(
        (n for n in range(3, 12) if (round(p, n) < round(alpha, 12)) == (p < alpha) and round(p, n)), 12
    )
    return "p > .999" if p > 0.999 else f"p = {f'{p:.{places}f}'.removeprefix('0')}"
