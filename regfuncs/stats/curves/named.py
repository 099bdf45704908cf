"""The curves that have names, each with the values that its parameters are likely to take in any units."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np


class NamedCurve(NamedTuple):
    parameters: tuple[str, ...]
    equation: str  # For the reader, with {x} for the predictor.
    meaning: str
    function: Callable[..., Any]  # Of x and then the parameters.
    hints: Callable[[np.ndarray], dict[str, np.ndarray]]  # From x, for the parameters that are not linear.
    needs_doses: bool = False  # Whether x cannot be negative.
    halfway: str = ""  # The parameter that is the x at which the curve is halfway up.
    opposite: str = ""  # The curve that this one is if its Rate is negative.
    # The usual one among sets of parameters that give the same curve.
    usual: Callable[..., Sequence[float]] = lambda *parameters: parameters


def _doses(x: np.ndarray) -> np.ndarray:
    positive = x[x > 0] if (x > 0).any() else np.ones(1)
    return np.exp(np.linspace(np.log(positive.min()) - 1, np.log(positive.max()) + 1, 60))


def _places(x: np.ndarray) -> np.ndarray:
    return np.append(np.linspace(x.min(), x.max(), 100), np.quantile(x, np.linspace(0, 1, 100)))


def _rates(x: np.ndarray) -> np.ndarray:
    return np.outer([1, -1], np.geomspace(0.01, 100, 40)).ravel() / np.ptp(x)


def _logistic4(x: Any, bottom: Any, top: Any, ec50: Any, hill: Any) -> Any:
    return bottom + (top - bottom) / (1 + np.exp(hill * (np.log(ec50) - np.log(x))))


NAMED_CURVES = {
    "michaelis": NamedCurve(
        ("Vmax", "Km"),
        "Vmax * {x} / (Km + {x})",
        "Vmax is the level that the curve approaches, and Km the {x} at which it is halfway there.",
        lambda x, vmax, km: vmax * x / (km + x),
        lambda x: {"Km": _doses(x)},
        needs_doses=True,
        halfway="Km",
    ),
    "logistic4": NamedCurve(
        ("Bottom", "Top", "EC50", "Hill"),
        "Bottom + (Top - Bottom) / (1 + (EC50 / {x})^Hill)",
        "EC50 is the {x} at which the curve is halfway between Bottom and Top. Hill is its steepness, and is "
        "negative if it falls.",
        _logistic4,
        lambda x: {"EC50": _doses(x), "Hill": np.geomspace(0.5, 20, 20) * 4 / np.ptp(np.log(_doses(x)))},
        needs_doses=True,
        halfway="EC50",
        usual=lambda bottom, top, ec50, hill: (
            (bottom, top, ec50, hill) if bottom <= top else (top, bottom, ec50, -hill)
        ),
    ),
    "growth": NamedCurve(
        ("Initial", "Rate"),
        "Initial * exp(Rate * {x})",
        "Initial is the value where {x} is 0. It doubles each time that {x} goes up by 0.693 / Rate.",
        lambda x, initial, rate: initial * np.exp(rate * x),
        lambda x: {"Rate": _rates(x)},
        opposite="decay",
    ),
    "decay": NamedCurve(
        ("Amplitude", "Rate"),
        "Amplitude * exp(-Rate * {x})",
        "Amplitude is what is still to decay where {x} is 0. The half-life is 0.693 / Rate.",
        lambda x, amplitude, rate: amplitude * np.exp(-rate * x),
        lambda x: {"Rate": _rates(x)},
        opposite="growth",
    ),
    "power": NamedCurve(
        ("Scale", "Exponent"),
        "Scale * {x}^Exponent",
        "Scale is the value where {x} is 1. A rise of 1% in {x} goes with a change of about Exponent %.",
        lambda x, scale, exponent: scale * np.power(x, exponent),
        lambda x: {"Exponent": np.linspace(-6, 6, 48)},
        needs_doses=True,
    ),
    "gompertz": NamedCurve(
        ("Asymptote", "Rate", "Inflection"),
        "Asymptote * exp(-exp(-Rate * ({x} - Inflection)))",
        "Asymptote is the upper level, and Inflection the {x} at which the curve is steepest.",
        lambda x, asymptote, rate, inflection: asymptote * np.exp(-np.exp(-rate * (x - inflection))),
        lambda x: {
            "Rate": np.outer([1, -1], np.geomspace(1, 40, 20)).ravel() / np.ptp(x),
            "Inflection": _places(x),
        },
    ),
    "gaussian": NamedCurve(
        ("Height", "Center", "SD"),
        "Height * exp(-(({x} - Center) / SD)^2 / 2)",
        "The peak is at Center, and its width at half its height is 2.355 times SD.",
        lambda x, height, center, sd: height * np.exp(-(((x - center) / sd) ** 2) / 2),
        lambda x: {"Center": _places(x), "SD": np.geomspace(0.005, 1, 30) * np.ptp(x)},
        usual=lambda height, center, sd: (height, center, abs(sd)),
    ),
}
