"""One variable of model text: a column, or a function of columns.

variable = (column | function "(" arguments ")") ["^" number]
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ... import limits
from ...errors import RegfuncsError, quote
from ..expressions.evaluation import FUNCTIONS
from ..expressions.parser import ARITHMETIC, CALL, ExpressionParser
from ..expressions.tree import (
    Call,
    Constant,
    Name,
    Node,
    call,
    in_full,
    is_operation,
    names_in,
    number_in,
    parts,
    substituted,
    written,
)
from ..terms import Derived, Variable

LAGS = ("lag", "diff")
SEASONS = ("month", "quarter", "weekday")
TREND = Call("trend")

_ONE = range(1, 2)
_FUNCTIONS = {
    "i": (_ONE, "I(a - b)"),
    **ARITHMETIC,
    **dict.fromkeys(("center", "centre"), (_ONE, "center(x)")),
    "scale": (_ONE, "scale(x)"),
    "poly": (range(2, 3), "poly(x, 3)"),
    **dict.fromkeys(("c", "factor"), (range(1, 3), "C(Region) or C(Region, North)")),
    **{name: (range(1, 7), f"{name}(x), {name}(x, 12) or {name}(x, 1, Firm)") for name in LAGS},
    "trend": (range(1), "trend()"),
    **{name: (_ONE, f"{name}(Date)") for name in SEASONS},
}
_SYNONYMS = {"ln": "log", "centre": "center"}
_BASELINE_KEYWORD = re.compile(r"(?:base(?:line)?|ref(?:erence)?)\s*=", re.IGNORECASE)
_DEGREE_KEYWORD = re.compile(r"degree\s*=", re.IGNORECASE)
_RAW = re.compile(r",\s*raw\s*=\s*t(?:rue)?\b", re.IGNORECASE)  # What R needs to mean the same.
_COUNT = re.compile(r"(?:(?:k|n|lag)\s*=\s*)?(?=[-+]?\s*[0-9.]+\s*[,):])", re.IGNORECASE)


class VariableParser(ExpressionParser):
    subject = "The model text"
    functions: Mapping[str, tuple[range, str]] = _FUNCTIONS

    def __init__(self, text: str, names: Sequence[str], derived: dict[Node, int]) -> None:
        super().__init__(text, names)
        self.derived = derived
        self.mentioned: set[int] = set()

    def variable(self) -> Variable:
        self.operations, node = 0, None
        if not self.known_name() and (found := self.match(CALL)):
            with self.brackets():
                node = self.function(found[1])
        node = node or Name(self.column())
        if self.has_caret():
            if not isinstance(power := self.exponent(), Constant):
                self.fail("a number after ^")
            node = self.raised(node, power)
        self.mentioned.update(names_in(node))
        return self.variable_of(node)

    def find(self, typed: str) -> int:
        if re.search("[<>=]", typed) and self.key(re.split("!?[<>=]", typed)[0]) in self.by_key:
            raise RegfuncsError(
                f"Model text cannot hold a comparison such as {quote(typed)}. For a dummy, add a column of 0 and 1 "
                f'to the data. To use only those rows, add "include={typed[:60]}".',
                "#NAME?",
            )
        return super().find(typed)

    def power(self) -> Node:
        match node := super().power():
            case Call("^", (base, Constant() as power)):
                return self.raised(base, power)
        return node

    def raised(self, base: Node, power: Constant) -> Node:
        if not 0 < abs(float(power.value)) <= limits.MODEL_POWER:
            raise RegfuncsError(
                f"A power must be from -{limits.MODEL_POWER} to {limits.MODEL_POWER}, and not 0.", "#NUM!"
            )
        return base if power.value == 1 else call("^", base, power)

    def function(self, typed: str) -> Node:
        match node := super().function(typed):
            case Call("i", (inside,)) | Call("poly", (inside, Constant(1))):
                return inside
            case Call("c" | "factor", arguments):
                return Call("C", arguments)
        return node

    def argument(self, function: str, place: int) -> Node:
        if function in ("c", "factor"):
            return Constant(self.baseline()) if place else self.sum()
        if function == "poly" and place:
            return Constant(self.degree())
        if function not in LAGS or not place:
            return self.sum()
        if place > 1 or not self.match(_COUNT):
            return Name(self.column())
        count = self.number()
        if not (1 <= count <= limits.SHEET_ROWS and count.is_integer()) or self.peek() == ":":
            raise RegfuncsError(
                f"{function}( ) goes back a whole number of periods, 1 or more. For several, write "
                f"{function}(x, 1) + {function}(x, 2).",
                "#NUM!",
            )
        return Constant(count)

    def degree(self) -> float:
        self.match(_DEGREE_KEYWORD)
        if not (1 <= (degree := self.number()) <= limits.MODEL_POWER and degree.is_integer()):
            raise RegfuncsError(
                f"The degree of poly( ) must be a whole number from 1 to {limits.MODEL_POWER}.", "#NUM!"
            )
        self.match(_RAW)
        return degree

    def baseline(self) -> str:
        self.match(_BASELINE_KEYWORD)
        if (found := self.in_quotes()) is not None:
            return found
        start, self.at = self.at, (self.text + ")").index(")", self.at)
        return self.text[start : self.at].strip()

    def variable_of(self, typed: Node) -> Variable:
        if isinstance(typed, Name):
            return Variable(typed.index, self.names[typed.index])
        if isinstance(typed, Call) and typed.function == "C":
            inside, *baseline = typed.arguments
            self.require_one_column(inside)
            level = next((str(one.value) for one in baseline if isinstance(one, Constant)), None)
            return replace(self.column_of(inside), as_categories=True, baseline=level, typed=typed)
        if isinstance(typed, Call) and typed.function == "poly":
            inside, degree = typed.arguments[0], int(number_in(typed.arguments[1]) or 0)
            self.require_one_column(inside)
            first, *higher = map(
                self.variable_of, [inside, *(call("^", inside, k) for k in range(2, degree + 1))]
            )
            whole = replace(first, name=self.name_of(typed), typed=typed, powers=(first, *higher))
            return replace(whole, steps=(*first.steps, ("poly", degree)))
        self.require_one_column(typed)
        base, steps = _peeled(typed)
        if len(sources := {_canonical(one): one for one in operands(base)}) == 1:
            (source,) = sources.values()
            if source != base:  # Arithmetic on one column, which no other step describes.
                steps = [(written(_canonical(base), "`{}`".format), 0.0), *steps]
            base = source
        elif not sources:
            raise RegfuncsError(f"{quote(self.name_of(typed))} is a constant. Use a column's label in it.")
        variable = self.column_of(base)
        formula = substituted(_canonical(typed), {variable.source: Name(variable.column)}) if steps else None
        return replace(variable, name=self.name_of(typed), steps=tuple(steps), typed=typed, formula=formula)

    def column_of(self, typed: Node) -> Variable:
        """A column of the table, or else a derived one."""
        if isinstance(typed, Name):
            return self.variable_of(typed)
        node, name = _canonical(typed), self.name_of(typed)
        lags = (part for part in parts(typed) if isinstance(part, Call) and part.function in LAGS)
        units = {one.index: None for lag in lags for one in lag.arguments[1:] if isinstance(one, Name)}
        column = self.derived.setdefault(node, len(self.names) + len(self.derived))
        return Variable(column, name, derived=Derived(name, node, tuple(units)))

    def require_one_column(self, typed: Node) -> None:
        for part in parts(typed):
            if isinstance(part, Call) and part.function == "C":
                raise RegfuncsError(
                    f"{quote(self.name_of(typed))} does arithmetic on categories. Remove the C()."
                )
            if isinstance(part, Call) and part.function == "poly":
                raise RegfuncsError(
                    "poly( ) is several columns, so it must be outermost, as in poly(log(x), 3)."
                )

    def name_of(self, typed: Node) -> str:
        """In tables, a shifted column is (x + 1), and a power needs no I( )."""
        text = written(typed, self.names.__getitem__, "{:.15g}".format)
        match typed:
            case Call("^", (_, Constant())):
                return text
            case Call("+" | "-", (_, Constant())):
                return f"({text})"
        return f"I({text})" if is_operation(typed) else text


def term_text(typed: Node, name: Callable[[int], str], number: Callable[[float], str] = in_full) -> str:
    """A variable as model text, where arithmetic must stand inside I( )."""
    match typed:
        case Call("^", (base, Constant(float(power)))):
            inside = written(base, name, number)
            return f"{f'I({inside})' if is_operation(base) else inside}^{in_full(power)}"
    text = written(typed, name, number)
    return f"I({text})" if is_operation(typed) else text


def same_meaning(one: Variable, other: Variable) -> bool:
    """Also where two parsers have numbered their derived columns differently."""
    return _canonical(one.typed or one.source) == _canonical(other.typed or other.source)


def _canonical(node: Node) -> Node:
    """One spelling for each meaning. The units of lags hold for the whole model, and so are no part of it."""
    if not isinstance(node, Call):
        return node
    if node.function in LAGS:
        counts = [one for one in node.arguments[1:] if isinstance(one, Constant)] or [Constant(1.0)]
        return call(node.function, _canonical(node.arguments[0]), *counts)
    return Call(_SYNONYMS.get(node.function, node.function), tuple(map(_canonical, node.arguments)))


def _peeled(node: Node) -> tuple[Node, list[tuple[str, float]]]:
    """What stands inside the outer steps, and those steps from the inside out."""
    if not isinstance(node, Call) or not node.arguments:
        return node, []
    function, amount = _SYNONYMS.get(node.function, node.function), number_in(node.arguments[-1])
    if function in (*FUNCTIONS, "center", "scale"):
        step = (function, 0.0)
    elif function in ("+", "-", "^") and amount is not None:
        step = ("power" if function == "^" else "add", -amount if function == "-" else amount)
    else:
        return node, []
    base, steps = _peeled(node.arguments[0])
    return base, [*steps, step]


def operands(node: Node) -> list[Node]:
    """The columns and functions of time on which arithmetic is done."""
    if isinstance(node, Call) and node.function not in (*LAGS, *SEASONS, TREND.function):
        return [source for argument in node.arguments for source in operands(argument)]
    return [] if isinstance(node, Constant) else [node]
