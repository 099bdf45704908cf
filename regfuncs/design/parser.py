"""Model text such as `Poverty ~ Infant Mort + log(Crime)` becomes terms.

model    = variable "~" (sum | "Intercept only" | "No predictors")
sum      = ["-"] item {("+" | "-") item}          item = "0" | "1" | product
product  = crossing {"*" crossing}                crossing = atom {":" atom}
atom     = ("." | "(" sum ")") ["^" number] | variable
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeAlias

from .. import limits
from ..cells.names import name_key
from ..errors import RegfuncsError, quote
from .expressions.scanner import BOUNDARY, NUMBER
from .expressions.tree import Node, names_in
from .terms import NO_TERMS, ModelSpec, Term, Variable, term_name
from .variables import VariableParser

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
    return _Parser(text, names, others, {} if derived is None else derived).model(intercept)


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
        self.others: list[int] | None = None  # Until a . asks for them.

    def model(self, intercept: bool) -> ModelSpec:
        require_tilde(self.text)
        response = self.variable()
        self.expect("~")
        self.response = names_in(response.source)
        terms = self.right_side()
        if response.as_categories:
            raise RegfuncsError("The response must be numbers. Remove C() from the left of the ~.")
        if any(response in term for term in terms):
            raise RegfuncsError(
                f"{quote(response.name)} is on both sides of the ~. Remove it from the right."
            )
        notes = () if self.others is None else self.find_others(self.response, self.mentioned)[1]
        return ModelSpec(response, tuple(sorted(terms, key=len)), intercept and self.intercept, tuple(notes))

    def right_side(self) -> list[Term]:
        rest = name_key(self.text[self.at :])
        for intercept, name in NO_TERMS.items():
            if rest == name_key(name) and rest not in self.by_key:
                self.intercept = intercept
                return []
        terms = self.terms()
        if self.peek():
            self.fail("+, -, * or :")
        return terms

    def terms(self) -> list[Term]:
        terms: dict[frozenset[Variable], Term] = {}
        adding = not self.take("-")
        while True:
            if not self.known_name() and (constant := self.match(_CONSTANT)):
                self.intercept = adding == (constant[0] == "1")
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
                raise RegfuncsError(
                    f"The model has no term {quote(term_name(term))} to remove. In model text - removes a "
                    "term; for a difference, write I(a - b)."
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
        else:
            return [(self.variable(),)]
        if self.peek() == "^":
            raise RegfuncsError("^ must follow a single variable, as in x^2. For interactions, write a*b.")
        return terms


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """a:b and b:a are one term."""
    found: dict[frozenset[Variable], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    return list(found.values())
