"""Names and text as VBA source spells them."""

import re
import struct
from collections.abc import Iterable

# The reserved identifiers of [MS-VBAL] 3.3.5.2, and Step.
_RESERVED = """
    abs addressof and any array as attribute boolean byref byte byval call case cbool cbyte ccur cdate cdbl
    cdec cdecl cint circle clng clnglng clngptr close const csng cstr currency cvar cverr date debug decimal
    declare dim do doevents double each else elseif empty end endif enum eqv erase event exit false fix for
    friend function get global gosub goto if imp implements in input inputb int integer is lbound len lenb let
    like lock long longlong longptr loop lset me mod new next not nothing null on open option optional or
    paramarray preserve print private pset public put raiseevent redim rem resume return rset scale seek
    select set sgn shared single spc static step stop string sub tab then to true type typeof ubound unlock
    until variant wend while with withevents write xor
"""
_LINE = 400  # VBA allows 1,023 characters to a line, and 25 lines to a statement.


def identifier(name: str) -> str:
    return f"{name}_" if name.casefold() in _RESERVED.split() else name


def utf16_units(text: str) -> tuple[int, ...]:
    data = text.encode("utf-16-le", "surrogatepass")
    return struct.unpack(f"<{len(data) // 2}H", data)


def literal(text: str) -> str:
    """An expression for `text` in ASCII, which every code page reads alike."""
    pieces = []
    for plain, other in re.findall(r"([ -~]{1,150})|(.)", text, flags=re.DOTALL):
        pieces += ['"' + plain.replace('"', '""') + '"'] if plain else []
        pieces += [f"ChrW({unit})" for unit in utf16_units(other)]
    return joined(pieces or ['""'], " & ")


def joined(pieces: Iterable[str], separator: str = ", ") -> str:
    """Pieces of one statement, continued on further lines where they are long."""
    lines: list[list[str]] = [[]]
    for piece in pieces:
        if lines[-1] and len(separator.join([*lines[-1], piece])) > _LINE:
            lines.append([])
        lines[-1].append(piece)
    return f"{separator}_\n        ".join(separator.join(line) for line in lines)


def procedure(header: str, *body: str) -> str:
    """`header` is like `Public Sub Name()`."""
    return "\n".join([header, *(f"    {line}" for line in body), f"End {header.split()[1]}"])


def module(*parts: str, private: bool = False) -> str:
    """A private module's functions are not listed in the Function Wizard."""
    options = "Option Explicit" + ("\nOption Private Module" if private else "")
    return "\n\n".join([options, *parts]) + "\n"
