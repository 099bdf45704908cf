"""A curve's text and a table become a design, whose columns are the predictors as they stand."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ... import limits
from ...errors import RegfuncsError, quote
from ...stats.curves.named import NAMED_CURVES
from ..design import Design
from ..expressions.scanner import BOUNDARY
from ..expressions.tree import Call, Node, names_in, parts, written
from ..reading import Source
from ..terms import ModelSpec, Variable
from ..text.parser import suits
from ..text.variables import VariableParser
from ..transforms import require_numbers
from .parser import CurveParser, curve_values

EXAMPLES = '"y = a*exp(-b*x) + c" or "Rate ~ michaelis(Conc)"'
_CELL_LOG = re.compile(r"\bLOG\s*\(")


@dataclass(frozen=True)
class Curve:
    response: Variable
    node: Node
    names: Sequence[str]  # The table's labels, and then the parameters.
    columns: list[int]  # These two are places in `names`.
    parameters: list[int]

    def __call__(self, theta: Sequence[Any], x: Sequence[Any]) -> Any:
        return curve_values(
            self.node, dict(zip([*self.parameters, *self.columns], [*theta, *x], strict=True))
        )

    @cached_property
    def phases(self) -> list["Curve"]:
        """What stands inside each sine and cosine."""
        waves = (one for one in parts(self.node) if isinstance(one, Call) and one.function in ("sin", "cos"))
        return [replace(self, node=wave.arguments[0]) for wave in waves]

    @cached_property
    def named_parts(self) -> list[Call]:
        """Each has its x for the first argument, and its parameters for the rest."""
        return [one for one in parts(self.node) if isinstance(one, Call) and one.function in NAMED_CURVES]

    def text(self, node: Node) -> str:
        return written(node, self.names.__getitem__)

    @property
    def equation(self) -> str:
        """With named curves written out."""
        text = self.text(self.node)
        for part in self.named_parts:
            named, (x, *own) = NAMED_CURVES[part.function], map(self.text, part.arguments)
            names = dict(zip(named.parameters, own, strict=True))
            body = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), named.equation)  # noqa: B023
            body = body.format(x=x if x in self.names else f"({x})")
            text = text.replace(self.text(part), body if part is self.node else f"({body})")
        return f"{self.response.name} = {text}"

    @property
    def meanings(self) -> list[str]:
        """Of the parameters of named curves."""
        return [
            NAMED_CURVES[one.function].meaning.format(x=self.text(one.arguments[0]))
            for one in self.named_parts
        ]

    def design(self, source: Source) -> Design:
        for j in self.columns:
            if source.table.columns[j].levels:
                source.table.columns[j].check()
            require_numbers(source.table.columns[j], self.names[j])
        terms = tuple((Variable(j, self.names[j]),) for j in self.columns)
        return source.build([ModelSpec(self.response, terms, False, offered=source.all_offered)])[0]


class _ResponseParser(VariableParser):
    subject = "The curve"
    boundary = re.compile(f"=|{BOUNDARY.pattern}")


def parse_curve(text: str, labels: Sequence[str], declared: Collection[str] = ()) -> Curve:
    """`declared` are the names that have a start, and so are surely parameters."""
    limits.require_within(len(text), limits.MODEL_TEXT, "characters in the curve", "Shorten it.")
    if not re.search(r"\S.*[=~]", text, re.DOTALL):
        raise RegfuncsError(
            f"{quote(text)} does not say which column it explains. Write a curve such as {EXAMPLES}."
        )
    if _CELL_LOG.search(text) and not any(map(_CELL_LOG.search, labels)):
        raise RegfuncsError(
            "LOG( ) is to base 10 in a cell, but log( ) is natural in a curve. Write LOG10( ) or LN( )."
        )
    left, right = _ResponseParser(text, labels, {}), CurveParser(text, labels, declared)
    response = left.variable()
    if not left.take("~"):
        left.expect("=")
    right.at = left.at
    node = right.curve()
    columns = [j for j in names_in(node) if j < len(labels)]
    parameters = [j for j in names_in(node) if j >= len(labels)]
    if response.as_categories or set(names_in(response.source)) & set(columns):
        raise RegfuncsError(
            f"{quote(response.name)} must be numbers, and on the left of the curve only. If a parameter has its "
            "name, rename the parameter."
        )
    if not columns:
        others = [label for j, label in enumerate(labels) if label and j != response.column] or ["x"]
        raise RegfuncsError(
            f"The right side of the curve names no column. Use a label, such as {quote(others[0])}, for its x.",
            "#NAME?",
        )
    if not parameters:
        raise RegfuncsError(
            f"The curve has no parameter to fit, since all its names are labels. Write one such as {EXAMPLES}."
        )
    limits.require_within(len(parameters), limits.CURVE_PARAMETERS, "parameters", "Fit a simpler curve.")
    if len({right.names[j].rstrip("0123456789") for j in parameters}) == 1:  # b1, b2 and so on.
        parameters.sort(key=lambda j: (len(right.names[j]), right.names[j]))
    return Curve(response, node, right.names, columns, parameters)


def suits_curve(text: str, labels: Sequence[str], declared: Collection[str] = ()) -> bool:
    try:
        parse_curve(text, labels, declared)
    except RegfuncsError:
        return False
    return True


def is_curve(text: str, labels: Sequence[str]) -> bool:
    """Where model text may stand too. `y ~ x + z` is a model that lacks a column, and not a curve in z."""
    if "~" not in text:
        return "=" in text
    if suits(text, labels):
        return False
    if any(word.casefold() in NAMED_CURVES for word in re.findall(r"(\w+)\s*\(", text)):
        return True
    return suits_curve(text, labels) and not suits(text, parse_curve(text, labels).names)
