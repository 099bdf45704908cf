"""Rectangles on a user's sheets, and how formulas spell them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from xlsxwriter.utility import xl_range_abs

from regfuncs.limits import SHEET_ROWS

from .wire import Part


@dataclass(frozen=True)
class Place:
    """Rows and columns count from 1. An empty `book` is the report, before it joins a workbook."""

    book: str
    sheet: str
    row: int = 1
    column: int = 1
    height: int = 1
    width: int = 1

    @property
    def rows(self) -> range:
        return range(self.row, self.row + self.height)

    @property
    def columns(self) -> range:
        return range(self.column, self.column + self.width)

    @property
    def address(self) -> str:
        cells = xl_range_abs(self.row - 1, self.column - 1, self.rows[-1] - 1, self.columns[-1] - 1)
        return re.sub(r"\$\d+", "", cells) if self.height == SHEET_ROWS else cells

    def prefix(self, seen_from: str) -> str:
        """What precedes the address in a formula of the workbook `seen_from`."""
        name = self.sheet if self.book == seen_from else f"[{self.book}]{self.sheet}"
        return "'" + name.replace("'", "''") + "'!"

    def overlaps(self, other: "Place") -> bool:
        spans = (self.rows, other.rows), (self.columns, other.columns)
        is_same_sheet = (self.book, self.sheet) == (other.book, other.sheet)
        return is_same_sheet and all(a.start < b.stop and b.start < a.stop for a, b in spans)


@dataclass(frozen=True)
class Area:
    """A place with its cells. `shown` lists the offsets of its rows that are not hidden, if VBA was asked."""

    place: Place
    part: Part
    shown: Sequence[int] = ()

    @classmethod
    def unpack(cls, packed: Any, book: str, sheet: str, row: float, column: float, runs: Any) -> "Area":
        """What VBA's `Described` sends. `runs` are the first row and the length of each visible stretch."""
        part = Part.unpack(*packed)
        place = Place(book, sheet, int(row), int(column), part.height, part.width)
        starts = ((int(first) - place.row, int(length)) for first, length in runs or ())
        return cls(place, part, sorted({i for start, length in starts for i in range(start, start + length)}))

    def without_hidden_rows(self) -> "Area":
        rows, corner = [self.part.rows[i] for i in self.shown], self.part.corner
        sheet_rows = [corner[0] + i for i in self.shown] if corner else ()
        return replace(self, part=replace(Part.unpack(rows), corner=corner, sheet_rows=sheet_rows))


def spell(places: Iterable[Place], seen_from: str) -> list[str]:
    """The references of a range's areas, with columns that adjoin made one area."""
    merged: list[Place] = []
    for place in places:
        if merged and place == replace(merged[-1], column=merged[-1].columns.stop, width=place.width):
            merged[-1] = replace(merged[-1], width=merged[-1].width + place.width)
        else:
            merged.append(place)
    return [place.prefix(seen_from) + place.address for place in merged]
