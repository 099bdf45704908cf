"""An expression as a tree, and as text again."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Name:
    index: int  # Among the names that the parser knew: a table's labels, or a curve's parameters.


@dataclass(frozen=True)
class Constant:
    """A number, or the name of a category."""

    value: float | str


@dataclass(frozen=True)
class Call:
    function: str  # In lower case, or an operator.
    arguments: tuple["Node", ...] = ()


Node: TypeAlias = Name | Constant | Call

NEGATE = "negate"
PI = Call("pi")
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, NEGATE: 2, "^": 3}


def call(function: str, *arguments: Node | float) -> Call:
    return Call(function, tuple(one if isinstance(one, Node) else Constant(float(one)) for one in arguments))


def number_in(node: Node) -> float | None:
    return node.value if isinstance(node, Constant) and not isinstance(node.value, str) else None


def is_operation(node: Node) -> bool:
    return isinstance(node, Call) and node.function in _BINDING


def parts(node: Node) -> Iterator[Node]:
    """The node and all below it."""
    yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from parts(argument)


def names_in(node: Node) -> list[int]:
    return list(dict.fromkeys(part.index for part in parts(node) if isinstance(part, Name)))


def substituted(node: Node, replacements: Mapping[Node, Node]) -> Node:
    if node in replacements or not isinstance(node, Call):
        return replacements.get(node, node)
    return Call(node.function, tuple(substituted(one, replacements) for one in node.arguments))


def quoted(text: str) -> str:
    """In the first kind of quotes that it does not hold."""
    marks = next((pair for pair in ("``", "[]", '""', "''") if pair[1] not in text), "“”")
    return marks[0] + text + marks[1]


def in_full(number: float) -> str:
    return repr(number).removesuffix(".0")


def written(node: Node, name: Callable[[int], str], number: Callable[[float], str] = in_full) -> str:
    """Text that parses as this tree. -(x^2) has its brackets, since Excel would read it otherwise without."""

    def text(part: Node, binding: int = 0) -> str:
        match part:
            case Name(index):
                return name(index)
            case Constant(str(category)):
                return category if re.fullmatch(r"[\w .+/-]*", category) else quoted(category)
            case Constant(float(value)):
                return f"({number(value)})" if value < 0 and binding else number(value)
            case Call() if part.function in _BINDING:
                return f"({operation(part)})" if _BINDING[part.function] < binding else operation(part)
        assert isinstance(part, Call)
        return "pi" if part == PI else f"{part.function}({', '.join(map(text, part.arguments))})"

    def operation(part: Call) -> str:
        if part.function == NEGATE:
            return "-" + text(part.arguments[0], 4)
        (left, right), binding = part.arguments, _BINDING[part.function]
        if part.function == "^":
            return f"{text(left, 4)}^{text(right, 0 if isinstance(right, Constant) else 4)}"
        sign = f" {part.function} " if binding == 1 else part.function
        return text(left, 0 if isinstance(left, Constant) else binding) + sign + text(right, binding + 1)

    return text(node)
