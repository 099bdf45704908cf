"""Hypotheses about coefficients, such as `Value = Capital` or `a = 0; b = 2*c`. The text is never evaluated.

Multiples are exact fractions, so whether one restriction follows from others is no matter of rounding.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np

from ... import limits
from ...cells.names import distinct_names, listed, name_key, tidy
from ...errors import RegfuncsError, quote
from ...stats.double_double import Pair
from ..design import Design
from ..expressions.parser import ExpressionParser
from ..expressions.scanner import NUMBER
from ..expressions.tree import NEGATE, Constant, Name, Node, written
from .variables import VariableParser, same_meaning

# The multiple of each coefficient that is in it, by position, and under CONSTANT a plain number. None is 0.
Sum: TypeAlias = dict[int, Fraction]
CONSTANT = -1

_UNKNOWN = re.compile(r"(?:[^-+*/=;,()\[<>]|\([^()]*\)|\[[^\]]*\])+")
_MOST_BITS = 900  # Of a multiple's numerator and denominator, so that it fits a float.


class Restrictions(NamedTuple):
    """Each says that a row of multiples of the coefficients adds up to its target."""

    texts: list[str]
    rows: Pair
    targets: np.ndarray
    is_new: np.ndarray  # False for one that follows from those before it.


def read_restrictions(text: str, design: Design) -> Restrictions:
    limits.require_within(len(text), limits.MODEL_TEXT, "characters in the hypothesis", "Shorten it.")
    found = _Parser(text, design).hypothesis()
    limits.require_within(len(found), limits.MODEL_COLUMNS, "restrictions", "Test fewer.")
    high, low = np.zeros((2, len(found), len(design.names) + 1))
    for i, (_, difference) in enumerate(found):
        for j, multiple in difference.items():
            high[i, j] = multiple
            low[i, j] = multiple - Fraction(high[i, j])
    rows = Pair(high[:, :CONSTANT], low[:, :CONSTANT])
    return Restrictions(
        [text for text, _ in found], rows, -high[:, CONSTANT], np.array(_which_are_new(found))
    )


def coefficient_named(text: str, design: Design) -> int | None:
    """The position of a coefficient that is spelled in any way that a hypothesis allows."""
    parser = _Parser(text, design)
    with suppress(RegfuncsError):
        if isinstance(node := parser.operand(), Name) and not parser.peek():
            return node.index
    return None


def _which_are_new(found: Sequence[tuple[str, Sum]]) -> list[bool]:
    """By Gaussian elimination."""
    pivots, is_new = dict[int, Sum](), []
    for text, rest in found:
        if not rest.keys() - {CONSTANT}:
            raise RegfuncsError(
                f'{quote(text)} says nothing about any coefficient. Write one such as "a = b" or "a = 0; b = 0".'
            )
        while rest and (last := max(rest)) in pivots:
            rest = _added(rest, pivots[last], -rest[last] / pivots[last][last])
        if rest.keys() == {CONSTANT}:
            raise RegfuncsError(
                f"{quote(text, 80)} contradicts what comes before it. Remove it, or test it alone."
            )
        if rest:
            pivots[max(rest)] = rest
        is_new.append(bool(rest))
    return is_new


def _added(one: Sum, other: Sum, times: Fraction | int) -> Sum:
    total = one | {j: one.get(j, 0) + times * multiple for j, multiple in other.items()}
    return {j: multiple for j, multiple in total.items() if multiple}


def _checked(total: Sum) -> Sum:
    if any(part.bit_length() > _MOST_BITS for one in total.values() for part in one.as_integer_ratio()):
        raise RegfuncsError("The hypothesis has a number too large or too small. Rescale it.", "#NUM!")
    return total


class _Parser(ExpressionParser):
    boundary = re.compile(r"[-+*/^=;,()<>!≠≤≥]|\Z")

    def __init__(self, text: str, design: Design) -> None:
        super().__init__(text.replace("\n", ";").replace("−", "-"), distinct_names(design.names))
        self.design = design

    @staticmethod
    def key(text: str) -> str:
        """Case does not count, nor spaces in brackets or around : and ^, nor the order of an interaction."""
        key = re.sub(r"\(.*\)", lambda inside: inside[0].replace(" ", ""), name_key(text).replace("−", "-"))
        return ":".join(sorted(re.sub(r" ?([:^(\[\]]) ?", r"\1", key).split(":")))

    def hypothesis(self) -> list[tuple[str, Sum]]:
        """Each restriction's text, and its left side less its right."""
        found = []
        while self.peek():
            if self.take(";"):
                continue
            sides = [self.side()]
            while self.take("==") or self.take("="):
                sides.append(self.side())
            if self.peek() not in ("", ";"):
                self.fail("+, -, = or ;")
            for (left, a), (right, b) in pairwise(sides if sides[1:] else [*sides, ("0", {})]):
                found.append((f"{left} = {right}", _added(a, b, -1)))
        return found or self.fail("a coefficient")

    def side(self) -> tuple[str, Sum]:
        start, self.operations = self.at, 0
        total = self.linear(self.sum())
        return tidy(self.text[start : self.at]), total

    def operand(self) -> Node:
        end = self.known_name()
        if NUMBER.fullmatch(typed := self.text[self.at : end].strip()):
            raise RegfuncsError(
                f"{typed[:20]} could be a number or the coefficient of that name. Write `{typed[:20]}` for the "
                f"coefficient, or 0{typed[:20]} for the number."
            )
        if end or self.peek() in ("`", "[", '"', "'", "“"):
            return Name(self.column())
        if self.take("("):
            with self.brackets():
                return self.sum()
        if NUMBER.match(self.text, self.at):
            number = Constant(self.number())
            multiplies = self.peek().isalpha() or self.peek() in ("(", "`")  # As in 2a.
            return self.applied("*", number, self.power()) if multiplies else number
        if (position := self.as_in_model_text()) is not None:
            return Name(position)
        name = _UNKNOWN.match(self.text, self.at)
        return self.unknown(name[0]) if name else self.fail("a coefficient or a number")

    def as_in_model_text(self) -> int | None:
        """A coefficient under another spelling, as lag(x, 1) is of lag(x), and I(x^2) of x^2."""
        other = VariableParser(self.text, self.design.rows.frame.names(""), {})
        other.at = self.at
        with suppress(RegfuncsError):
            typed = other.variable()
            for variable in self.design.spec.variables:
                for one in variable.powers or [variable]:
                    if same_meaning(one, typed) and one.name in self.names and other.peek() not in (":", "["):
                        self.at = other.at
                        return self.names.index(one.name)
        return None

    def linear(self, node: Node) -> Sum:
        if isinstance(node, Name):
            return {node.index: Fraction(1)}
        if isinstance(node, Constant):
            return _checked({CONSTANT: Fraction(repr(node.value))} if node.value else {})
        first, *others = map(self.linear, node.arguments)
        if node.function == NEGATE:
            return _added({}, first, -1)
        if node.function in "+-":
            return _checked(_added(first, others[0], 1 if node.function == "+" else -1))
        (number,) = others
        if node.function == "*" and number.keys() - {CONSTANT}:
            first, number = number, first
        if node.function == "^" or number.keys() - {CONSTANT}:
            raise RegfuncsError(
                f"{quote(written(node, self.names.__getitem__))} is not linear, nor the name of a coefficient. Add or "
                'subtract coefficients, and multiply them by numbers only: for a/b = 2 write "a = 2*b". An '
                "interaction is a:b."
            )
        if node.function == "/" and not number:
            raise RegfuncsError("The hypothesis divides by zero. Correct it.", "#NUM!")
        times = 1 / number[CONSTANT] if node.function == "/" else number.get(CONSTANT, 0)
        return _checked(_added({}, first, times))

    def find(self, typed: str) -> int:
        found = self.by_key.get(self.key(typed)) or self.unknown(typed)
        if tidy(typed) not in self.names:
            options = listed([self.names[j] for j in found], 3)
            raise RegfuncsError(f"{quote(typed)} could mean any of {options}. Type it exactly.", "#NAME?")
        return self.names.index(tidy(typed))

    def unknown(self, typed: str) -> NoReturn:
        cure = f"Use REGCOEF's names: {listed(self.names, 5)}." if self.names else "Add it to the model."
        for term in self.design.coding.terms:
            if self.key(re.sub(r"\[.*?\]", "", typed)) == self.key(term.name) and term.columns:
                example = quote(self.names[self.design.data.intercept + term.columns[0]])
                cure = (
                    f"Name a category, as in {example}; write 0 for the baseline."
                    if any(factor.levels for factor in term.factors)
                    else f"Name one of its powers, as in {example}."
                ) + " REGANOVA tests all at once."
        raise RegfuncsError(f"The model has no coefficient {quote(typed)}. {cure}", "#NAME?")

    def fail(self, wanted: str) -> NoReturn:
        rest, cure = self.text[self.at :].strip(), 'Write it as in "a = 0; b = 2*c".'
        if rest.startswith(("<", ">", "!", "≠", "≤", "≥")):
            cure = "Only equality is tested. For a one-sided test, halve the P-value if the estimate is on that side."
        elif rest.startswith(","):
            cure = "Part restrictions with semicolons, and write numbers with a decimal point and no commas."
        raise RegfuncsError(
            f"The hypothesis needs {wanted} at {quote(rest, 20) if rest else 'its end'}. {cure}"
        )
