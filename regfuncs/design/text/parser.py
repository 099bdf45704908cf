"""Model text such as `Poverty ~ Infant Mort + log(Crime)` becomes terms.

model    = variable "~" (sum | "Intercept only" | "No predictors")
sum      = ["-"] item {("+" | "-") item}          item = "0" | "1" | product
product  = crossing {"*" crossing}                crossing = atom {":" atom}
atom     = ("." | "(" sum ")") ["^" number] | variable
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

from ... import limits
from ...cells.names import name_key
from ...errors import RegfuncsError, quote
from ..expressions.scanner import BOUNDARY, NUMBER
from ..expressions.tree import Call, Constant, Node, call, is_operation, names_in
from ..terms import NO_TERMS, ModelSpec, Term, Variable, term_name
from .variables import VariableParser, term_text

_CONSTANT = re.compile(r"[01](?=\s*(?:[-+)]|\Z))")
_DOT = re.compile(r"\.(?=\s*(?:[-+*:^)]|\Z))")

# Given the response's columns: the columns that `.` stands for, and notes on those that it skips, but for the
# columns that the text names itself.
Others: TypeAlias = Callable[[Collection[int], Collection[int]], tuple[list[int], list[str]]]


def parse_model(
    text: str,
    names: Sequence[str],
    others: Others,
    intercept: bool = True,
    derived: dict[Node, int] | None = None,
) -> ModelSpec:
    """`names` are the table's labels. Models that share `derived` number their derived columns alike."""
    limits.require_within(len(text), limits.MODEL_TEXT, "characters of model text", "Use . for all columns.")
    parser = _Parser(text, names, others, {} if derived is None else derived)
    try:
        return parser.model(intercept)
    except RegfuncsError as error:
        if error.code == "#NUM!" or not (meant := parser.arithmetic_meant()):
            raise
        raise RegfuncsError(
            f"In model text, arithmetic goes inside I( ), since + - * and ^ make terms. Write {quote(meant, 160)}."
        ) from None


def parse_terms(text: str, names: Sequence[str]) -> tuple[list[Term], bool]:
    """The terms of the text after a ~, in which . stands for nothing, and whether it has an intercept."""
    parser = _Parser(text, names, lambda *_: ([], []), {})
    return parser.right_side(), parser.intercept


def could_mislead(label: str) -> bool:
    """Whether model text that means something else could be read as this label."""
    is_word = name_key(label) in ("pi", *map(name_key, NO_TERMS.values()))
    return is_word or BOUNDARY.split(label)[0] != label or bool(NUMBER.fullmatch(label))


def require_tilde(text: str) -> None:
    if "~" not in text:
        raise RegfuncsError(f'{quote(text)} is not a model. Write one such as "Price ~ Color + Quality".')


def require_one_side(response: Variable, terms: Iterable[Term]) -> None:
    if any(response in term for term in terms):
        raise RegfuncsError(f"{quote(response.name)} is on both sides of the ~. Remove it from the right.")


def suits(text: str, names: Sequence[str]) -> bool:
    """Whether the text is a model of a table with these labels."""
    try:
        parse_model(
            text, names, lambda response, _: ([j for j in range(len(names)) if j not in response], [])
        )
    except RegfuncsError:
        return False
    return True


class _Parser(VariableParser):
    def __init__(self, text: str, names: Sequence[str], others: Others, derived: dict[Node, int]) -> None:
        super().__init__(text, names, derived)
        self.find_others, self.work, self.intercept = others, 0, True
        self.response: list[int] = []
        self.starts: list[list[int]] = []  # For each open bracket, where its items so far begin.
        self.others: list[int] | None = None  # Until a . asks for them.

    def model(self, intercept: bool) -> ModelSpec:
        require_tilde(self.text)
        self.starts = [[0, 0]]
        response = self.variable()
        self.expect("~")
        self.starts = []
        self.response = names_in(response.source)
        terms = self.right_side()
        if response.as_categories:
            raise RegfuncsError("The response must be numbers. Remove C() from the left of the ~.")
        if response.powers:
            raise RegfuncsError("The response must be one column. Remove poly() from the left of the ~.")
        require_one_side(response, terms)
        notes = [] if self.others is None else self.find_others(self.response, self.mentioned)[1]
        return ModelSpec(
            response,
            tuple(sorted(terms, key=len)),
            intercept and self.intercept,
            tuple(dict.fromkeys([*notes, *self.notes])),
        )

    def right_side(self) -> list[Term]:
        rest = name_key(self.text[self.at :])
        for intercept, name in NO_TERMS.items():
            if rest == name_key(name) and rest not in self.by_key:
                self.intercept = intercept
                return []
        terms = self.terms()
        if self.peek():
            self.fail("+, -, * or :")
        self.starts = []
        return terms

    def terms(self) -> list[Term]:
        terms: dict[frozenset[Variable], Term] = {}
        adding = not self.take("-")
        self.starts.append(starts := [])
        while True:
            starts.append(self.at)
            if self.is_constant(self.at):
                self.intercept = adding == (self.number() == 1)
            elif adding:
                for term in self.multiplied():
                    terms.setdefault(frozenset(term), term)
                self.count(len(terms), 0)
            else:
                self.remove(terms, self.multiplied())
            if not ((adding := self.take("+")) or self.take("-")):
                return list(terms.values())

    def remove(self, terms: dict[frozenset[Variable], Term], unwanted: list[Term]) -> None:
        for term in unwanted:
            # Whoever writes ". - Name" need not know that "." has left the identifier out already.
            skipped = len(term) == 1 and self.others is not None and term[0].column not in self.others
            if not terms.pop(frozenset(term), None) and len(unwanted) == 1 and not skipped:
                meant, self.starts = self.arithmetic_meant() or "I(a - b)", []
                raise RegfuncsError(
                    f"The model has no term {quote(term_name(term))} to remove. In model text - removes a "
                    f"term; for a difference, write {quote(meant, 100)}."
                )

    def multiplied(self) -> list[Term]:
        terms = self.crossing()
        while self.take("*"):
            right = self.crossing()
            terms = _distinct([*terms, *right, *self.cross(terms, right)])
        return terms

    def crossing(self) -> list[Term]:
        terms = self.atom()
        while self.take(":"):
            terms = self.cross(terms, self.atom())
        return terms

    def cross(self, left: list[Term], right: list[Term]) -> list[Term]:
        if len(left) == 1 and left == right:
            name = term_name(left[0])
            raise RegfuncsError(
                f"{quote(name)} is multiplied by itself. For its square, write {quote(name + '^2')}."
            )
        self.count(
            len(left) * len(right) // 2, sum(map(len, left)) * len(right) + sum(map(len, right)) * len(left)
        )
        return _distinct(tuple(dict.fromkeys(a + b)) for a in left for b in right)

    def count(self, terms: int, work: int) -> None:
        self.work += work
        limits.require_within(terms, limits.MODEL_COLUMNS, "terms", "Use fewer interactions.")
        limits.require_within(
            self.work, limits.MODEL_EXPANSION, "factors to multiply out", "Simplify the model."
        )

    def atom(self) -> list[Term]:
        if self.known_name():
            return [(self.variable(),)]
        if self.match(_DOT):
            if self.others is None:
                self.others = self.find_others(self.response, ())[0]
            self.count(len(self.others), len(self.others))
            terms: list[Term] = [(Variable(column, self.names[column]),) for column in self.others]
        elif self.take("("):
            with self.brackets():
                terms = self.terms()
            inner = self.starts.pop()
            if self.peek() == "^" and any(self.is_constant(at) for at in inner):
                self.fail("terms alone in brackets that have a power")
        else:
            return [(self.variable(),)]
        return self.interactions(terms) if self.has_caret() else terms

    def is_constant(self, at: int) -> bool:
        """Whether the item that starts there is 0 or 1."""
        here, self.at = self.at, at
        found = not self.known_name() and bool(self.match(_CONSTANT))
        self.at = here
        return found

    def interactions(self, terms: list[Term]) -> list[Term]:
        """After a ^, as in R: the terms, and their products of up to so many."""
        order = self.number()
        if len(terms) == 1 and not terms[0][1:] and not (one := terms[0][0]).as_categories and not one.powers:
            return [(self.variable_of(self.raised(one.typed or one.source, Constant(order))),)]
        if len(terms) < 2 or order < 1 or not order.is_integer():
            raise RegfuncsError(
                "^ must follow a single variable, as in x^2, or several terms, as in (a + b + c)^2 for them and the "
                "products of each pair."
            )
        self.notes.append(
            "(a + b)^2 gives the terms and their interactions. For the square of their sum, write I(a + b)^2."
        )
        found = terms
        for _ in range(min(int(order), len(terms)) - 1):
            found = self.cross(found, terms)
        return found

    def arithmetic_meant(self) -> str | None:
        """After a refusal: the item at fault as model text, if it makes sense as arithmetic only."""
        for starts in self.starts:
            for start, is_sum in ((starts[-1], False), (starts[-2:][0], True)):
                other = VariableParser(self.text, self.names, {})
                other.at = start
                with suppress(RegfuncsError):
                    node = other.product()
                    while (
                        is_sum
                        and (other.at < starts[-1] or not start)
                        and (sign := other.peek()) in ("+", "-")
                    ):
                        other.take(sign)
                        node = call(sign, node, other.product())
                    ends = ("", "+", "-", "~" if starts is self.starts[0] else ")")
                    is_whole = other.peek() in ends and other.at >= self.at
                    if (
                        is_whole
                        and is_operation(node)
                        and (not start or _is_arithmetic(node))
                        and not _is_variable(node)
                    ):
                        other.variable_of(node)
                        return term_text(node, self.names.__getitem__)
        return None


def _is_variable(node: Node) -> bool:
    match node:
        case Call("^", (base, Constant())):
            return not is_operation(base)
    return not is_operation(node) and not isinstance(node, Constant)


def _is_arithmetic(node: Node) -> bool:
    """Whether it is more than sums and products of variables, which are terms."""
    if isinstance(node, Call) and node.function in ("+", "*"):
        return any(map(_is_arithmetic, node.arguments))
    return not _is_variable(node)


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """a:b and b:a are one term."""
    found: dict[frozenset[Variable], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    return list(found.values())
