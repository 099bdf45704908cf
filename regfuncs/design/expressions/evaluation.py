"""The values and derivatives of an expression. NaN is a gap in the data, and infinity an undefined result."""

from collections.abc import Callable
from functools import reduce
from typing import TypeAlias

import numpy as np

from ... import limits
from ...stats.double_double import Pair, add, multiply, subtract
from .tree import NEGATE, PI, Call, Constant, Name, Node, call, names_in, number_in

EXACT = np.zeros(())

# Each function, and its derivative.
FUNCTIONS: dict[str, tuple[Callable[[np.ndarray], np.ndarray], Callable[[Node], Node]]] = {
    "log": (np.log, lambda x: call("/", 1, x)),
    "ln": (np.log, lambda x: call("/", 1, x)),
    "log10": (np.log10, lambda x: call("/", 1 / np.log(10), x)),
    "sqrt": (np.sqrt, lambda x: call("/", 0.5, call("sqrt", x))),
    "exp": (np.exp, lambda x: call("exp", x)),
    "abs": (np.abs, lambda x: call("/", x, call("abs", x))),
    "sin": (np.sin, lambda x: call("cos", x)),
    "cos": (np.cos, lambda x: call(NEGATE, call("sin", x))),
}

# The values of a name, or of a function that is not arithmetic.
Lookup: TypeAlias = Callable[[Node], np.ndarray]


def is_whole_power(amount: float) -> bool:
    return amount > 0 and amount.is_integer()


def evaluate(node: Node, lookup: Lookup) -> Pair:
    """Sums, products and whole powers are formed in double-double, so as not to round first."""
    if node == PI or isinstance(node, Constant):
        return Pair(np.array(np.pi if node == PI else number_in(node)), EXACT)
    if isinstance(node, Name) or not (node.function in FUNCTIONS or node.function in _OPERATORS):
        return Pair(lookup(node), EXACT)
    arguments = [evaluate(argument, lookup) for argument in node.arguments]
    if node.function in FUNCTIONS:
        high, low = FUNCTIONS[node.function][0](arguments[0].high), EXACT
    else:
        high, low = _OPERATORS[node.function](*arguments)
    if all(np.isfinite(values).all() for values in (high, *(one.high for one in arguments))):
        return Pair(high, low)
    is_gap = reduce(np.logical_or, (np.isnan(one.high) for one in arguments))
    is_undefined = reduce(np.logical_or, (np.isinf(one.high) for one in arguments), ~np.isfinite(high))
    return Pair(np.select([is_gap, is_undefined], [np.nan, np.inf], high), low)


def _power(base: Pair, exponent: Pair) -> Pair:
    if not exponent.high.ndim and is_whole_power(n := float(exponent.high)) and n <= limits.MODEL_POWER:
        return reduce(multiply, [base] * int(n))
    return Pair(base.high**exponent.high, EXACT)


_OPERATORS: dict[str, Callable[..., Pair]] = {
    "+": add,
    "-": subtract,
    "*": multiply,
    "/": lambda a, b: Pair(a.high / b.high, EXACT),
    "^": _power,
    NEGATE: lambda a: Pair(-a.high, -a.low),
}


def derivative(node: Node, name: int) -> Node:
    """Of plain arithmetic, in one of its names."""
    if not isinstance(node, Call):
        return Constant(float(node == Name(name)))
    by_the_chain_rule = [
        call("*", _partial(node, place), derivative(argument, name))
        for place, argument in enumerate(node.arguments)
        if name in names_in(argument)
    ]
    return reduce(lambda a, b: call("+", a, b), by_the_chain_rule) if by_the_chain_rule else Constant(0.0)


def _partial(node: Call, place: int) -> Node:
    """The derivative in one argument."""
    first, last = node.arguments[0], node.arguments[-1]
    match node.function, place:
        case ("+", _) | ("-", 0):
            return Constant(1.0)
        case "*", _:
            return first if place else last
        case "/", _:
            return call(NEGATE, call("/", node, last)) if place else call("/", 1, last)
        case "^", 0:
            return call("*", last, call("^", first, call("-", last, 1)))
        case "^", 1:
            return call("*", node, call("log", first))
    return FUNCTIONS[node.function][1](first) if node.function in FUNCTIONS else Constant(-1.0)
