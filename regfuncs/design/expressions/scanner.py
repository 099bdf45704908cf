"""A place in typed text, whose words are labels that may hold spaces and operators."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import NoReturn

from ... import limits
from ...cells.names import find_column, name_key
from ...errors import RegfuncsError, quote

BOUNDARY = re.compile(r"[-+*:^~(),/]|\Z")
NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_QUOTED = re.compile(r"`([^`]+)`|\[([^\]]+)\]|\"([^\"]+)\"|'([^']+)'|“([^”]+)”")
_MARKS_IN_A_NAME = 24


@lru_cache(maxsize=4)  # Many texts are read against the labels of one table.
def _positions_by_key(names: tuple[str, ...], key: Callable[[str], str]) -> Mapping[str, Sequence[int]]:
    positions: dict[str, list[int]] = {}
    for column, name in enumerate(names):
        positions.setdefault(key(name), []).append(column)
    return positions


class Scanner:
    subject = "The expression"  # In messages.
    boundary = BOUNDARY  # Where a label may end.
    functions: Collection[str] = ()  # Before a bracket, these are no labels.
    key = staticmethod(name_key)  # What two spellings of one label have in common.

    def __init__(self, text: str, names: Sequence[str]) -> None:
        self.text, self.names = text, list(names)
        self.by_key = _positions_by_key(tuple(names), self.key)
        self.at = self.depth = 0
        self.notes: list[str] = []

    def column(self) -> int:
        """The position of the label that comes next."""
        end = self.known_name()
        if end or (typed := self.in_quotes()) is None:
            end = end or self.next_boundary()
            typed = self.text[self.at : end].strip()
            if not typed:
                self.fail("a column's label")
            self.at = end
        found = self.by_key.get(self.key(typed), [])
        return found[0] if len(found) == 1 else self.find(typed)

    def find(self, typed: str) -> int:
        """A name that is not plainly one label. A parser with free names adds it to `names` here."""
        return find_column(self.names, typed)

    def known_name(self) -> int:
        """Where the longest label that starts here ends, or 0."""
        self.peek()
        marks = islice(self.boundary.finditer(self.text, self.at), _MARKS_IN_A_NAME)
        for end in reversed([mark.start() for mark in marks]):
            key = self.key(self.text[self.at : end])
            is_call = self.text.startswith("(", end) and key in self.functions
            if key and key in self.by_key and not is_call:
                return end
        return 0

    def next_boundary(self) -> int:
        return next(self.boundary.finditer(self.text, self.at)).start()

    def in_quotes(self) -> str | None:
        found = self.match(_QUOTED)
        return found[found.lastindex or 0] if found else None

    def number(self) -> float:
        sign = 1 if self.take("+") or not self.take("-") else -1
        found = self.match(NUMBER)
        if not found or not math.isfinite(value := float(found[0])):
            self.fail("a number")
        return sign * value

    @contextmanager
    def brackets(self) -> Iterator[None]:
        """From after an opening bracket to after its closing one."""
        self.depth += 1
        limits.require_within(self.depth, limits.MODEL_NESTING, "levels of brackets", "Simplify the text.")
        yield
        self.expect(")")
        self.depth -= 1

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while (found := self.text[self.at : self.at + 1]).isspace():
            self.at += 1
        return found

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
        raise RegfuncsError(f"{self.subject} needs {wanted} {place}.")
