"""Hypotheses about coefficients, such as `Value = Capital` or `a = 0; b = 2*c`. The text is never evaluated.

    hypothesis = equations {";" equations}          equations = sum {"=" sum}
    sum        = product {("+" | "-") product}      product   = factor {("*" | "/") factor}
    factor     = {"+" | "-"} (coefficient | number [factor] | "(" sum ")")

Multiples are exact fractions, so whether one restriction follows from others is no matter of rounding.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import islice, pairwise
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np

from .. import limits
from ..cells.names import distinct_names, listed, name_key, tidy
from ..errors import RegfuncsError, quote
from ..stats.double_double import Pair
from .design import Design

# The multiple of each coefficient that is in it, by position, and under CONSTANT a plain number. None is 0.
Sum: TypeAlias = dict[int, Fraction]
CONSTANT = -1

_BOUNDARY = re.compile(r"[-−+*×/=;,()<>!^≠≤≥\n]|\Z")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_QUOTED = re.compile(r"`([^`]+)`|\[([^\]]+)\]|\"([^\"]+)\"|'([^']+)'|“([^”]+)”")
_UNKNOWN = re.compile(r"(?:[^-−+*×/=;,()\[<>\n]|\([^()]*\)|\[[^\]]*\])+")
_SPACE = re.compile(r"[^\S\n]*")
_MARKS_IN_A_NAME = 40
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


def _key(name: str) -> str:
    """Case does not count, nor spaces in brackets or around : and ^, nor the order of an interaction."""
    key = re.sub(r"\(.*\)", lambda inside: inside[0].replace(" ", ""), name_key(name))
    return ":".join(sorted(re.sub(r" ?([:^(\[\]]) ?", r"\1", key).split(":")))


class _Parser:
    def __init__(self, text: str, design: Design) -> None:
        self.text, self.design, self.names = text, design, distinct_names(design.names)
        self.by_key: dict[str, list[int]] = {}
        for j, name in enumerate(self.names):
            self.by_key.setdefault(_key(name), []).append(j)
        self.at = self.depth = self.start = 0

    def hypothesis(self) -> list[tuple[str, Sum]]:
        """Each restriction's text, and its left side less its right."""
        found = []
        while self.peek():
            if self.take(";", "\n"):
                continue
            sides = [self.side()]
            while self.take("==", "="):
                sides.append(self.side())
            if self.peek() not in ("", ";", "\n"):
                self.fail("+, -, = or ;")
            for (left, a), (right, b) in pairwise(sides if sides[1:] else [*sides, ("0", {})]):
                found.append((f"{left} = {right}", _added(a, b, -1)))
        return found or self.fail("a coefficient")

    def side(self) -> tuple[str, Sum]:
        self.start = self.at
        total = self.sum()
        return tidy(self.text[self.start : self.at]), total

    def sum(self) -> Sum:
        total = self.product()
        while self.peek() in ("+", "-", "−"):
            total = self.checked(_added(total, self.product(), 1))
        return total

    def product(self) -> Sum:
        total = self.factor()
        while mark := self.take("**", "^", "*", "×", "/"):
            other = self.factor()
            if mark in ("**", "^") or (mark == "/" and other.keys() - {CONSTANT}):
                self.not_linear()
            if mark == "/" and not other:
                raise RegfuncsError("The hypothesis divides by zero. Correct it.", "#NUM!")
            total = self.times(total, {CONSTANT: 1 / other[CONSTANT]} if mark == "/" else other)
        return total

    def times(self, one: Sum, other: Sum) -> Sum:
        one, number = (other, one) if other.keys() - {CONSTANT} else (one, other)
        if number.keys() - {CONSTANT}:
            self.not_linear()
        return self.checked(_added({}, one, number.get(CONSTANT, 0)))

    def factor(self) -> Sum:
        self.depth += 1
        limits.require_within(
            self.depth, limits.MODEL_NESTING, "levels of brackets", "Simplify the hypothesis."
        )
        if (j := self.coefficient()) is not None:
            total = {j: Fraction(1)}
        elif sign := self.take("+", "-", "−"):
            total = _added({}, self.factor(), 1 if sign == "+" else -1)
        elif self.take("("):
            total = self.sum()
            if not self.take(")"):
                self.fail(")")
        elif number := _NUMBER.match(self.text, self.at):
            self.at, value = number.end(), min(float(number[0]), 1e308)
            total = self.checked({CONSTANT: Fraction(repr(value))} if value else {})
            if self.peek().isalpha() or self.peek() in ("(", "`"):
                total = self.times(total, self.factor())
        elif typed := _UNKNOWN.match(self.text, self.at):
            self.unknown(typed[0])
        else:
            self.fail("a coefficient or a number")
        self.depth -= 1
        return total

    def coefficient(self) -> int | None:
        """The one with the longest name that starts here. So names may hold spaces and operators."""
        self.peek()
        marks = list(islice(_BOUNDARY.finditer(self.text, self.at), _MARKS_IN_A_NAME))
        for mark in reversed(marks):
            if _key(typed := tidy(self.text[self.at : mark.start()])) in self.by_key:
                if _NUMBER.fullmatch(typed):
                    raise RegfuncsError(
                        f"{typed[:20]} could be a number or the coefficient of that name. Write `{typed[:20]}` for "
                        f"the coefficient, or 0{typed[:20]} for the number."
                    )
                self.at = mark.start()
                return self.position(typed)
        if in_quotes := _QUOTED.match(self.text, self.at):
            self.at = in_quotes.end()
            return self.position(tidy(in_quotes[in_quotes.lastindex or 0]))
        return None

    def position(self, typed: str) -> int:
        found = self.by_key.get(_key(typed)) or self.unknown(typed)
        found = [j for j in found if self.names[j] == typed] or found
        if found[1:]:
            options = listed([self.names[j] for j in found], 3)
            raise RegfuncsError(f"{quote(typed)} could mean any of {options}. Type it exactly.", "#NAME?")
        return found[0]

    def unknown(self, typed: str) -> NoReturn:
        cure = f"Use REGCOEF's names: {listed(self.names, 5)}." if self.names else "Add it to the model."
        for term in self.design.coding.terms:
            if _key(re.sub(r"\[.*?\]", "", typed)) == _key(term.name) and term.columns:
                example = quote(self.names[self.design.data.intercept + term.columns[0]])
                cure = (
                    f"Name a category, as in {example}; write 0 for the baseline. REGANOVA tests all at once."
                )
        raise RegfuncsError(f"The model has no coefficient {quote(typed)}. {cure}", "#NAME?")

    def checked(self, total: Sum) -> Sum:
        if any(part.bit_length() > _MOST_BITS for one in total.values() for part in one.as_integer_ratio()):
            raise RegfuncsError("The hypothesis has a number too large or too small. Rescale it.", "#NUM!")
        return total

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        self.at = next(_SPACE.finditer(self.text, self.at)).end()
        return self.text[self.at : self.at + 1]

    def take(self, *symbols: str) -> str:
        self.peek()
        found = next((symbol for symbol in symbols if self.text.startswith(symbol, self.at)), "")
        self.at += len(found)
        return found

    def not_linear(self) -> NoReturn:
        raise RegfuncsError(
            f"{quote(self.text[self.start : self.at])} is not linear, nor the name of a coefficient. Add or subtract "
            'coefficients, and multiply them by numbers only: for a/b = 2 write "a = 2*b". An interaction is a:b.'
        )

    def fail(self, wanted: str) -> NoReturn:
        rest, cure = self.text[self.at :].strip(), 'Write it as in "a = 0; b = 2*c".'
        if rest.startswith(("<", ">", "!", "≠", "≤", "≥")):
            cure = "Only equality is tested. For a one-sided test, halve the P-value if the estimate is on that side."
        elif rest.startswith(","):
            cure = "Part restrictions with semicolons, and write numbers with a decimal point and no commas."
        raise RegfuncsError(
            f"The hypothesis needs {wanted} at {quote(rest, 20) if rest else 'its end'}. {cure}"
        )
