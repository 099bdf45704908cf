"""Text such as `log(Sales/Stores) - 1` becomes a tree.

    sum     = product {("+" | "-") product}           product = signed {("*" | "/") signed}
    signed  = ["-" | "+"] power                       power   = operand [("^" | "**") ["-" | "+"] operand]
    operand = name | number | "pi" | "(" sum ")" | function "(" [sum {"," sum}] ")"

-x^2 is -(x^2), as in algebra and R; in Excel it is (-x)^2. They also differ on a^b^c, which is refused.
"""

import re
from collections.abc import Collection, Mapping

from ... import limits
from ...errors import RegfuncsError, quote
from .evaluation import FUNCTIONS
from .scanner import NUMBER, Scanner
from .tree import NEGATE, PI, Call, Constant, Name, Node, call, in_full, number_in

CALL = re.compile(r"(\w+)\s*\(")
_THEN = r"(?=\s*(?:[-+*/^:~),<>=!≠≥≤&|]|(?:and|or)\b|\Z))"  # What may follow an operand.
_NUMERAL = re.compile(NUMBER.pattern + _THEN, re.IGNORECASE)
_PI = re.compile(rf"pi(?:\s*\(\s*\))?{_THEN}", re.IGNORECASE)
_NUMBER_IN_BRACKETS = re.compile(rf"\(\s*[-+]?\s*{NUMBER.pattern}\s*\)")

# For each function, the numbers of arguments that it takes, and an example.
ARITHMETIC = {name: (range(1, 2), f"{name}(x)") for name in FUNCTIONS}


def unlike_a_label(number: float, keys: Collection[str]) -> str:
    """A number as text that is none of these labels."""
    text = in_full(number)
    while text.lstrip("-") in keys:
        text = re.sub(
            r"[.\d]+", lambda digits: digits[0] + ("0" if "." in digits[0] else ".0"), text, count=1
        )
    return text


class ExpressionParser(Scanner):
    functions: Mapping[str, tuple[range, str]] = ARITHMETIC
    operations = 0  # So far in this expression. The limit bounds the depth of its tree.

    def sum(self) -> Node:
        node = self.product()
        while (sign := self.peek()) in ("+", "-"):
            self.take(sign)
            node = self.applied(sign, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while (sign := self.peek()) in ("*", "/"):
            self.take(sign)
            node = self.applied(sign, node, self.signed())
        return node

    def signed(self) -> Node:
        return self.negated(self.power()) if self.has_minus() else self.power()

    def has_minus(self) -> bool:
        return not self.known_name() and not self.take("+") and self.take("-")

    def negated(self, node: Node) -> Node:
        return self.applied(NEGATE, node) if (value := number_in(node)) is None else Constant(-value)

    def power(self) -> Node:
        base = self.operand()
        if not self.has_caret():
            return base
        node = self.applied("^", base, self.exponent())
        if self.has_caret():
            raise RegfuncsError("a^b^c has two readings. Add brackets, as in (a^b)^c or a^(b^c).")
        return node

    def has_caret(self) -> bool:
        return self.take("^") or self.take("**")

    def exponent(self) -> Node:
        """A plain number here is never a label."""
        self.peek()
        if _NUMBER_IN_BRACKETS.match(self.text, self.at):
            self.take("(")
            with self.brackets():
                return Constant(self.number())
        is_negative = not self.take("+") and self.take("-")
        node = Constant(self.number()) if self.numeral() else self.operand()
        return self.negated(node) if is_negative else node

    def operand(self) -> Node:
        end, numeral = self.known_name(), self.numeral()
        if numeral and not self.text[numeral.end() : end].strip():
            return self.number_or_label(numeral) if end else Constant(self.number())
        if (pi := _PI.match(self.text, self.at)) and end < pi.end():
            self.at = pi.end()
            return PI
        if not end:
            if found := self.match(CALL):
                with self.brackets():
                    return self.function(found[1])
            if self.take("("):
                with self.brackets():
                    return self.sum()
        return Name(self.column())

    def numeral(self) -> re.Match[str] | None:
        self.peek()
        return _NUMERAL.match(self.text, self.at)

    def number_or_label(self, numeral: re.Match[str]) -> Node:
        """Where a column is labelled 2020, log(2020) is of that column, and log(x + 2020) adds the number."""
        before, after = self.text[: numeral.start()].rstrip()[-1:], self.text[numeral.end() :].lstrip()
        if before in ("+", "-") and after.startswith(")"):
            self.notes.append(
                f"{numeral[0]} was read as a number. For the column with that label, write `{numeral[0]}`."
            )
            return Constant(self.number())
        if before == "(" and (after[:1] not in ("*", "/") or after.startswith("**")):
            return Name(self.column())
        raise RegfuncsError(
            f"{quote(numeral[0])} could be a number or the column with that label. Write `{numeral[0][:20]}` for "
            f"the column, or {unlike_a_label(float(numeral[0]), self.by_key)} for the number."
        )

    def function(self, typed: str) -> Node:
        """After its opening bracket."""
        if (name := typed.casefold()) in ("offset", "cbind"):
            raise RegfuncsError(
                f"There is no {name}(). Put the count alone before the ~, and for its trials, time or size add "
                '"exposure=Label". Give that column itself, not its logarithm.',
                "#NAME?",
            )
        if name not in self.functions:
            raise RegfuncsError(
                f"{quote(typed + '(', 24)} starts neither a column's label nor a function. The functions are "
                f"{', '.join(example.partition('(')[0] for _, example in dict.fromkeys(self.functions.values()))}.",
                "#NAME?",
            )
        counts, example = self.functions[name]
        arguments = [] if 0 in counts and self.peek() == ")" else [self.argument(name, 0)]
        while self.take(","):
            arguments.append(self.argument(name, len(arguments)))
        if len(arguments) not in counts:
            raise RegfuncsError(f"{name}( ) has the wrong number of arguments. Write it as in {example}.")
        return self.applied(name, *arguments)

    def argument(self, function: str, place: int) -> Node:
        return self.sum()

    def applied(self, function: str, *arguments: Node) -> Call:
        self.operations += 1
        limits.require_within(
            self.operations, limits.OPERATIONS, "operations in one expression", "Add a column to the data."
        )
        return call(function, *arguments)
