"""The right side of a curve such as `y = a*exp(-b*x) + c`, in which names that are not labels are parameters."""

import re
from collections.abc import Callable, Collection, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from ...cells.names import find_column, name_key
from ...errors import RegfuncsError, quote
from ...stats.curves.named import NAMED_CURVES
from ..expressions.evaluation import FUNCTIONS
from ..expressions.parser import ExpressionParser
from ..expressions.tree import NEGATE, PI, Call, Name, Node, call, names_in, number_in

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: curve.function for name, curve in NAMED_CURVES.items()},
    **{name: function for name, (function, _) in FUNCTIONS.items()},
    **{"tan": np.tan, "tanh": np.tanh, "arctan": np.arctan, "atan": np.arctan},
}
_OPERATORS = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    NEGATE: np.negative,
}
ALIKE = 0.75  # As are two words of four letters that differ in one.
_SUFFIX = "0123456789_"


def curve_values(node: Node, values: dict[int, Any]) -> Any:
    """In plain floats, where an infinity on the way is no fault: 1 / (1 + exp(1000)) is 0."""
    if isinstance(node, Name):
        return values[node.index]
    if node == PI or not isinstance(node, Call):
        return np.pi if node == PI else number_in(node)
    function = _FUNCTIONS.get(node.function) or _OPERATORS[node.function]
    return function(*(curve_values(argument, values) for argument in node.arguments))


class CurveParser(ExpressionParser):
    """Parameters are added to `names`, after the labels. Those `declared` have been given a start."""

    subject = "The curve"
    functions = {name: (range(1, 3 if name == "power" else 2), f"{name}(x)") for name in _FUNCTIONS}

    def __init__(self, text: str, labels: Sequence[str], declared: Collection[str]) -> None:
        super().__init__(text, labels)
        self.labels, self.declared = labels, declared
        self.parameters: dict[str, int] = {}
        self.spellings: dict[str, int] = {}  # What was taken for a column, as it was typed.

    def curve(self) -> Node:
        node = self.sum()
        if self.peek():
            self.fail("+, -, *, / or ^")
        # x may stand for X only if nothing else could be the curve's predictor.
        letters = [
            (typed, j) for typed, j in self.spellings.items() if len(typed) == 1 and typed != self.labels[j]
        ]
        if letters and len(self.spellings) > 1:
            typed, j = letters[0]
            raise RegfuncsError(
                f"{quote(typed)} could be a parameter or the column {quote(self.labels[j])}. Type the label exactly, "
                "or give the parameter another name.",
                "#NAME?",
            )
        return node

    def power(self) -> Node:
        match node := super().power():
            case Call("^", (Name(j), exponent)) if j == self.parameters.get("e") and "e" not in self.declared:
                return call("exp", exponent)
        return node

    def function(self, typed: str) -> Node:
        node = super().function(typed)
        if isinstance(node, Call) and node.function == "power" and len(node.arguments) == 2:  # As in a cell.
            return call("^", *node.arguments)
        if not isinstance(node, Call) or node.function not in NAMED_CURVES:
            return node
        if max(names_in(node), default=len(self.labels)) >= len(self.labels):
            for j in names_in(node):
                find_column(self.labels, self.names[j])
            raise RegfuncsError(f"{node.function}( ) needs a column's label, as in {node.function}(Dose).")
        own = names = NAMED_CURVES[node.function].parameters
        use = 1
        while any(parameter_key(name) in self.parameters for name in names):  # As for a second peak.
            use += 1
            names = tuple(f"{name}_{use}" for name in own)
        return call(node.function, *node.arguments, *(Name(self.parameter(name)) for name in names))

    def column(self) -> int:
        self.peek()
        start, j = self.at, super().column()
        typed = self.text[start : self.at].strip()
        if j >= len(self.labels):  # What is in quotes is never a parameter.
            return j if typed.isidentifier() else find_column(self.labels, self.names[j])
        if typed != self.labels[j] and typed in self.declared:
            return self.parameter(typed)
        self.spellings[typed] = j
        return j

    def find(self, typed: str) -> int:
        if typed.isidentifier() and name_key(typed) not in self.by_key:
            self.require_unlike_labels(typed)
            return self.parameter(typed)
        if name_key(typed) not in self.by_key and re.fullmatch(r"[\d.]+ ?[^\W\d]\w*|\w{1,2} \w+", typed):
            raise RegfuncsError(
                f"{quote(typed)} is no column's label. For a product, write * between its parts."
            )
        return find_column(self.labels, typed)

    def parameter(self, name: str) -> int:
        if (key := parameter_key(name)) not in self.parameters:
            self.parameters[key] = len(self.names)
            self.names.append(name)
        return self.parameters[key]

    def require_unlike_labels(self, typed: str) -> None:
        """A slip in a label would otherwise be fitted as a constant."""
        likeness, label = max((_likeness(name_key(typed), name_key(label)), label) for label in self.labels)
        if likeness >= ALIKE and typed not in self.declared:
            raise RegfuncsError(
                f"There is no column {quote(typed)}. Did you mean {quote(label)}? If it is a parameter, rename it or "
                "give it a start.",
                "#NAME?",
            )


def parameter_key(name: str) -> str:
    """Case matters only in a single letter, as in A*exp(-a*x)."""
    return name if len(name) == 1 else name_key(name)


def _likeness(typed: str, label: str) -> float:
    """From 0 to 1. x0 and Dose50 are usual names for parameters, but x3 beside x1 and x2 is a missing column."""
    if (stem := typed.rstrip(_SUFFIX)) == label.rstrip(_SUFFIX):
        return float(stem != label)
    if len(typed) < 3:
        return 0
    words = re.findall(r"[^\W_]+", label)
    if sorted(typed) == sorted(label) or any(word.startswith(typed) for word in words):
        return 1
    return max(SequenceMatcher(None, typed[:100], one[:100]).ratio() for one in (label, *words[:1]))
