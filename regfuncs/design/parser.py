"""Model text such as `Poverty ~ Infant Mort + log(Crime)`.

The text may come from a stranger's workbook, so it is parsed here and never evaluated.

    model    = variable "~" (sum | "Intercept only" | "No predictors")
    sum      = ["-"] item {("+" | "-") item}          item = "0" | "1" | product
    product  = crossing {"*" crossing}                crossing = atom {":" atom}
    atom     = "." | "(" sum ")" | variable
    variable = (column | function "(" variable [("+" | "-") number] ")" | "C(" column ["," baseline] ")")
               ["^" number]
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NoReturn, TypeAlias

from .. import limits
from ..cells.names import find_column, name_key
from ..errors import RegfuncsError, quote
from .terms import NO_TERMS, ModelSpec, Term, Variable, term_name

FUNCTIONS = {
    "log": "log",
    "ln": "log",
    "log10": "log10",
    "sqrt": "sqrt",
    "exp": "exp",
    "center": "center",
    "centre": "center",
    "i": None,
}
CATEGORY_FUNCTIONS = ("c", "factor")

_BOUNDARY = re.compile(r"[-+*:^~(),/]|\Z")
_CALL = re.compile(r"(\w+)\s*\(")
_QUOTED = re.compile(r"`([^`]+)`|\[([^\]]+)\]|\"([^\"]+)\"|'([^']+)'|“([^”]+)”")
_NUMBER = re.compile(r"[-+]?\s*(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_CONSTANT = re.compile(r"[01](?=\s*(?:[-+)]|\Z))")
_DOT = re.compile(r"\.(?=\s*(?:[-+*:^)]|\Z))")
_BASELINE_KEYWORD = re.compile(r"(?:base(?:line)?|ref(?:erence)?)\s*=", re.IGNORECASE)
_SPACE = re.compile(r"\s*")
_MARKS_IN_A_NAME = 24


# Given the response's column: the columns that `.` stands for, and notes on those that it skips, but for the
# columns that the text names itself.
Others: TypeAlias = Callable[[int, Collection[int]], tuple[list[int], list[str]]]


def parse_model(text: str, names: Sequence[str], others: Others, intercept: bool = True) -> ModelSpec:
    """`names` are the table's labels."""
    limits.require_within(len(text), limits.MODEL_TEXT, "characters of model text", "Use . for all columns.")
    return _Parser(text, names, others).model(intercept)


def parse_terms(text: str, names: Sequence[str]) -> tuple[list[Term], bool]:
    """The terms of the text after a ~, in which . stands for nothing, and whether it has an intercept."""
    parser = _Parser(text, names, lambda *_: ([], []))
    return parser.right_side(), parser.intercept


def could_mislead(label: str) -> bool:
    """Whether model text that means something else could be read as this label."""
    return _BOUNDARY.split(label)[0] != label or name_key(label) in (
        "0",
        "1",
        *map(name_key, NO_TERMS.values()),
    )


def quoted(text: str) -> str:
    """In the first kind of quotes that it does not hold."""
    marks = next((pair for pair in ("``", "[]", '""', "''") if pair[1] not in text), "“”")
    return marks[0] + text + marks[1]


def require_tilde(text: str) -> None:
    if "~" not in text:
        raise RegfuncsError(f'{quote(text)} is not a model. Write one such as "Price ~ Color + Quality".')


def suits(text: str, names: Sequence[str]) -> bool:
    """Whether the text is a model of a table with these labels."""
    try:
        parse_model(text, names, lambda response, _: ([j for j in range(len(names)) if j != response], []))
    except RegfuncsError:
        return False
    return True


class _Parser:
    def __init__(self, text: str, names: Sequence[str], others: Others) -> None:
        self.text, self.names, self.find_others = text, names, others
        self.by_key: dict[str, list[int]] = {}
        for column, name in enumerate(names):
            self.by_key.setdefault(name_key(name), []).append(column)
        self.at = self.depth = self.work = 0
        self.intercept, self.response = True, 0
        self.others: list[int] | None = None  # Until a . asks for them.
        self.mentioned: set[int] = set()

    def model(self, intercept: bool) -> ModelSpec:
        require_tilde(self.text)
        response = self.variable()
        self.expect("~")
        self.response = response.column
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
        terms = self.sum()
        if self.peek():
            self.fail("+, -, * or :")
        return terms

    def sum(self) -> list[Term]:
        terms: dict[frozenset[Variable], Term] = {}
        adding = not self.take("-")
        while True:
            if not self.known_name() and (constant := self.match(_CONSTANT)):
                self.intercept = adding == (constant[0] == "1")
            elif adding:
                for term in self.product():
                    terms.setdefault(frozenset(term), term)
                self.count(len(terms), 0)
            else:
                self.remove(terms, self.product())
            if not ((adding := self.take("+")) or self.take("-")):
                return list(terms.values())

    def remove(self, terms: dict[frozenset[Variable], Term], unwanted: list[Term]) -> None:
        for term in unwanted:
            # Whoever writes ". - Name" need not know that "." has left the identifier out already.
            skipped = len(term) == 1 and self.others is not None and term[0].column not in self.others
            if not terms.pop(frozenset(term), None) and len(unwanted) == 1 and not skipped:
                raise RegfuncsError(
                    f"The model has no term {quote(term_name(term))} to remove. In model text - removes a "
                    "term; for a difference, add a column to the data."
                )

    def product(self) -> list[Term]:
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
            self.descend()
            terms = self.sum()
            self.ascend()
        else:
            return [(self.variable(),)]
        if self.peek() == "^":
            raise RegfuncsError("^ must follow a single variable, as in x^2. For interactions, write a*b.")
        return terms

    def variable(self) -> Variable:
        if not self.known_name() and (call := self.match(_CALL)):
            self.descend()
            variable = self.call(call[1])
            self.ascend()
        else:
            variable = self.column()
        if not (self.take("^") or self.take("**")):
            return variable
        bracketed = self.take("(")
        power = self.number()
        if bracketed:
            self.expect(")")
        if not 0 < abs(power) <= limits.MODEL_POWER:
            raise RegfuncsError(
                f"A power must be from -{limits.MODEL_POWER} to {limits.MODEL_POWER}, and not 0.", "#NUM!"
            )
        if power == 1:
            return variable
        if variable.steps and variable.steps[-1][0] == "power":
            variable = _wrapped(variable, "I(", ")")
        variable = _stepped(variable, "power", power, f"{variable.name}^{power:.15g}")
        return _wrapped(variable, "", f"^{_in_full(power)}")

    def call(self, typed: str) -> Variable:
        function = typed.casefold()
        if function in CATEGORY_FUNCTIONS:
            variable = replace(
                self.column(), as_categories=True, baseline=self.baseline() if self.take(",") else None
            )
            if (baseline := variable.baseline) is None:
                return _wrapped(variable, "C(", ")")
            is_plain = re.fullmatch(r"[\w .+/-]*", baseline)
            return _wrapped(variable, "C(", f", {baseline if is_plain else quoted(baseline)})")
        if function not in FUNCTIONS:
            raise RegfuncsError(
                f"{quote(typed + '(')} starts neither a column's label nor a function. Model text has log, "
                "log10, sqrt, exp, center and C.",
                "#NAME?",
            )
        variable, step = self.variable(), FUNCTIONS[function]
        if self.peek() in ("+", "-"):
            offset = self.number()
            sign = "-" if offset < 0 else "+"
            name = f"{variable.name} {sign} {abs(offset):.15g}"
            variable = _stepped(variable, "add", offset, name if step else f"({name})")
            variable = _wrapped(variable, "", f" {sign} {_in_full(abs(offset))}")
            if not step:
                return _wrapped(variable, "I(", ")")
        if not step:
            return variable
        return _wrapped(_stepped(variable, step, 0.0, f"{function}({variable.name})"), f"{function}(", ")")

    def baseline(self) -> str:
        self.match(_BASELINE_KEYWORD)
        if found := self.match(_QUOTED):
            return found[found.lastindex or 0]
        start, self.at = self.at, (self.text + ")").index(")", self.at)
        return self.text[start : self.at].strip()

    def column(self) -> Variable:
        end = self.known_name()
        if not end and (in_quotes := self.match(_QUOTED)):
            typed = in_quotes[in_quotes.lastindex or 0]
        else:
            end = end or next(_BOUNDARY.finditer(self.text, self.at)).start()
            typed = self.text[self.at : end].strip()
            if not typed:
                self.fail("a column's label")
            self.at = end
        found = self.by_key.get(name_key(typed), [])
        column = found[0] if len(found) == 1 else find_column(self.names, typed)
        self.mentioned.add(column)
        return Variable(column, self.names[column])

    def known_name(self) -> int:
        """Where the longest label that starts here ends, or 0. So labels may hold spaces and operators."""
        self.peek()
        ends = [mark.start() for mark in islice(_BOUNDARY.finditer(self.text, self.at), _MARKS_IN_A_NAME)]
        for end in reversed(ends):
            key = name_key(self.text[self.at : end])
            is_call = self.text.startswith("(", end) and (key in FUNCTIONS or key in CATEGORY_FUNCTIONS)
            if key and key in self.by_key and not is_call:
                return end
        return 0

    def number(self) -> float:
        found = self.match(_NUMBER)
        if not found or not math.isfinite(value := float("".join(found[0].split()))):
            self.fail("a number")
        return value

    def descend(self) -> None:
        self.depth += 1
        limits.require_within(self.depth, limits.MODEL_NESTING, "levels of brackets", "Simplify the model.")

    def ascend(self) -> None:
        self.expect(")")
        self.depth -= 1

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        self.at = next(_SPACE.finditer(self.text, self.at)).end()
        return self.text[self.at : self.at + 1]

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.peek()
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def take(self, symbol: str) -> bool:
        self.peek()
        found = self.text.startswith(symbol, self.at)
        self.at += len(symbol) * found
        return found

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            self.fail(symbol)

    def fail(self, wanted: str) -> NoReturn:
        rest = self.text[self.at :]
        place = f"at {quote(rest, 20)}" if rest.strip() else "at its end"
        raise RegfuncsError(
            f"The model text needs {wanted} {place}. For other arithmetic, add a column to the data."
        )


def _stepped(variable: Variable, step: str, amount: float, name: str) -> Variable:
    if variable.as_categories:
        raise RegfuncsError(f"{quote(name)} does arithmetic on categories. Remove the C().")
    return replace(variable, name=name, steps=(*variable.steps, (step, amount)))


def _wrapped(variable: Variable, before: str, after: str) -> Variable:
    return replace(variable, before=before + variable.before, after=variable.after + after)


def _in_full(number: float) -> str:
    return repr(number).removesuffix(".0")


def _distinct(terms: Iterable[Term]) -> list[Term]:
    """a:b and b:a are one term."""
    found: dict[frozenset[Variable], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    return list(found.values())
