"""What the workbook reader does not tell of a zipped workbook: its size, and formulas with no value."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.etree import ElementTree

from xlsxwriter.utility import xl_cell_to_rowcol

from ..errors import RegfuncsError
from ..limits import UNPACKED_BYTES, require_within

_CHUNK = 1 << 22

_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_ANY_FORMULA = re.compile(rb"f[ >/](?<=[<:]f.)")
_REFERENCE = re.compile(rb"""\br=["']([A-Z]{1,3}\d+)""")
_TEXT_RESULT = re.compile(rb"""\bt=["'](?:str|inlineStr)""")
_ERROR = re.compile(rb"""t=["']e["']""")
_MERGED_DOWN = re.compile(rb'mergeCell ref="(([A-Z]{1,3})\d+):\2(\d+)"')
_RECALCULATE = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
_ODS_UNSAVED = re.compile(
    rb"<table:table-cell(?![^>]*office:value-type)[^>]*table:formula=[^>]*(?:/>|></table)"
)


@dataclass
class SheetMarks:
    unsaved: list[tuple[int, int]] = field(default_factory=list)  # Row and column.
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # Top row, column and bottom row.
    may_hold_errors: bool = True


class Archive:
    """Opening one refuses a file that is too large unpacked."""

    def __init__(self, stream: BinaryIO, file: str) -> None:
        self._zip = zipfile.ZipFile(stream)
        size = sum(member.file_size for member in self._zip.infolist())
        cure = "Save a file with only the data that you need."
        require_within(size, UNPACKED_BYTES, f"bytes in {file} when it is unpacked", cure)
        names = self._zip.namelist()
        self._parts = self._sheet_parts() if "xl/workbook.xml" in names else {}
        # Reading a member through checks that it is no larger than it claims.
        for name in names:
            if name.endswith((".xml", ".bin")) and name not in self._parts.values():
                for chunk in self._chunks(name, b"</table:table-row>"):
                    if b"table:formula" in chunk and _ODS_UNSAVED.search(chunk):
                        cure = "Open it and save it again."
                        raise RegfuncsError(f"{file} has formulas with no saved value. {cure}")

    def marks(self, sheet: str) -> SheetMarks:
        if sheet not in self._parts:
            return SheetMarks()
        marks = SheetMarks(may_hold_errors=False)
        zeros: list[tuple[int, int]] = []
        computed_columns = set()
        for chunk in self._chunks(self._parts[sheet], b"row>"):
            marks.may_hold_errors |= bool(_ERROR.search(chunk))
            for top, _, bottom in _MERGED_DOWN.findall(chunk):
                row, column = xl_cell_to_rowcol(top.decode())
                marks.merged.append((row, column, int(bottom) - 1))
            for attributes, value in _FORMULA.findall(chunk) if _ANY_FORMULA.search(chunk) else ():
                if reference := _REFERENCE.search(attributes):
                    if value == b"0" or not (value or _TEXT_RESULT.search(attributes)):
                        (zeros if value else marks.unsaved).append(xl_cell_to_rowcol(reference[1].decode()))
                    else:
                        computed_columns.add(reference[1].rstrip(b"0123456789"))
        # XlsxWriter, and so pandas, saves 0 for every formula and asks Excel to recalculate on opening.
        if zeros and _RECALCULATE.search(self._zip.read("xl/workbook.xml")):
            computed = {xl_cell_to_rowcol(f"{letters.decode()}1")[1] for letters in computed_columns}
            marks.unsaved += [cell for cell in zeros if cell[1] not in computed]
        return marks

    def _sheet_parts(self) -> dict[str, str]:
        """The member that holds each sheet of an .xlsx."""
        links = ElementTree.fromstring(self._zip.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        book = ElementTree.fromstring(self._zip.read("xl/workbook.xml"))
        parts = {
            sheet.get("name", ""): "xl/" + targets[value].removeprefix("/").removeprefix("xl/")
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }
        members = {name.lower(): name for name in self._zip.namelist()}
        return {sheet: members[part.lower()] for sheet, part in parts.items() if part.lower() in members}

    def _chunks(self, name: str, boundary: bytes) -> Iterator[bytes]:
        """A member in pieces that end, where they can, just after a `boundary`."""
        rest = b""
        with self._zip.open(name) as member:
            while more := member.read(_CHUNK):
                chunk, end, rest = (rest + more).rpartition(boundary)
                if not end:
                    chunk, rest = rest, b""
                yield chunk + end
        yield rest
