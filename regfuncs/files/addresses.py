"""Cell addresses such as B5, with rows and columns counted from 0."""

import re

from ..errors import RegfuncsError, quote

_BLOCK = re.compile(r"([A-Z]{1,3})?([1-9]\d{0,8})?:([A-Z]{1,3})?([1-9]\d{0,8})?")


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(letters[::-1])) - 1


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def parse_block(text: str, height: int, width: int) -> tuple[range, range]:
    """The rows and columns of `B3:E50`, `B:E` or `3:50` that lie within a sheet of this size."""
    match = _BLOCK.fullmatch(text.upper().replace("$", "").replace(" ", ""))
    if not match or not any(match.groups()) or bool(match[1]) != bool(match[3]):
        raise RegfuncsError(f"--range is {quote(text)}. Give a block of cells, such as A3:E53.", "#REF!")
    left, top, right, bottom = match.groups()
    rows = sorted((int(top or 1) - 1, int(bottom) - 1 if bottom else max(height, int(top or 1))))
    columns = sorted((column_number(left), column_number(right))) if left else (0, width)
    return range(rows[0], min(rows[1] + 1, height)), range(columns[0], min(columns[1] + 1, width))
