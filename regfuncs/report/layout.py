"""The geometry of a sheet: the widths of its columns, the heights of its rows, and what is merged."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..output.blocks import Block
from ..output.tables import Table
from .strips import Strip, block_strips
from .styles import PROSE, Style, text_pixels

# All sizes are in pixels.
COLUMN = 64
NARROWEST = 76
ROW = 20
LINE = 19
TALLEST = 545  # Excel's limit of 409 points.
HEIGHT_OF_ROLE = {"title": 28, "heading": 22}
PROSE_ALONE = 640
PROSE_BESIDE_CHARTS = 320


@dataclass
class Layout:
    strips: list[Strip] = field(default_factory=list)
    widths: dict[int, int] = field(default_factory=dict)
    heights: dict[int, int] = field(default_factory=dict)
    merges: list[tuple[int, int, int, int]] = field(default_factory=list)  # Top, left, bottom, right.

    @property
    def rows(self) -> int:
        return max((strip.row + len(strip.cells) for strip in self.strips), default=0)

    @property
    def columns(self) -> int:
        ends = [strip.column for strip in self.strips] + [right for *_, right in self.merges]
        return max(ends, default=-1) + 1

    def left(self, column: int) -> int:
        return COLUMN * column + sum(width - COLUMN for j, width in self.widths.items() if j < column)

    def top(self, row: int) -> int:
        return ROW * row + sum(height - ROW for i, height in self.heights.items() if i < row)

    def column_at(self, pixels: int, start: int = 0) -> int:
        """The first column from `start` that begins at least this far from the sheet's edge."""
        edge = self.left(start)
        while edge < pixels:
            edge += self.widths.get(start, COLUMN)
            start += 1
        return start

    def row_at(self, pixels: int, start: int) -> int:
        while self.top(start) < pixels:
            start += 1
        return start

    def add(self, table: Table) -> None:
        """Add a table's cells, and make room for them."""
        self.add_strips([strip for block in table.blocks for strip in block_strips(block)])

    def add_strips(self, strips: list[Strip]) -> None:
        for strip in strips:
            if strip.pixels:
                self.widths[strip.column] = max(self.widths.get(strip.column, NARROWEST), strip.pixels)
        for strip in strips:
            if strip.style.wrap:
                for row, cell in enumerate(strip.cells, strip.row):
                    self._fit_row(row, str(cell), strip.style.look, self.widths[strip.column])
            elif height := HEIGHT_OF_ROLE.get(strip.style.look):
                self.heights[strip.row] = max(self.heights.get(strip.row, ROW), height)
        self.strips += strips

    def wrap_prose(self, table: Table) -> None:
        """Merge each long note or paragraph across the table, and wrap it there."""
        width = table.width
        least = PROSE_BESIDE_CHARTS if table.charts and not table.is_overview else PROSE_ALONE
        for index, strip, pixels in list(self.running_text()):
            if strip.style.look not in PROSE:
                continue
            left = self.left(strip.column)
            end = self.column_at(left + least, width)
            end = min([end, *(block.column for block in table.blocks if _is_right_of(block, strip))])
            room = self.left(end) - left
            # On an overview, text that ran on would push the charts down.
            if pixels > room or "\n" in str(strip.cells[0]) or table.is_overview:
                self.strips[index] = strip._replace(style=strip.style._replace(wrap=True))
                self._fit_row(strip.row, str(strip.cells[0]), strip.style.look, room)
                if end - 1 > strip.column:
                    self.merges.append((strip.row, strip.column, strip.row, end - 1))
        if table.is_overview:
            self._join_prose()

    def _join_prose(self) -> None:
        """Sentences that follow one another share a cell, so that the height to spare does not part them."""
        prose = {strip.row: strip for strip in self.strips if strip.style.look in PROSE}
        self.strips = [strip for strip in self.strips if strip.style.look not in PROSE]
        merges, self.merges = sorted(self.merges), []
        for row, left, _, right in merges:
            strip = prose[row]
            # Not notes: they end the sheet, and LibreOffice cuts off a last merged row in print.
            if row - 1 in prose and prose[row - 1].style == strip.style and strip.style.look != "note":
                above = self.strips.pop()
                strip = above._replace(cells=[f"{above.cells[0]}\n{strip.cells[0]}"])
                self.merges.pop()
            self.strips.append(strip)
            self.merges.append((strip.row, left, row, right))

    def add_box(self, text: str, look: str, row: int, column: int, columns: int) -> int:
        """Add text that wraps in merged cells, and so changes no row's height. Returns the row after it."""
        bottom = self.row_at(self.top(row) + _text_height(text, look, COLUMN * columns), row)
        self.strips.append(Strip(row, column, [text], Style(look, wrap=True)))
        self.merges.append((row, column, bottom - 1, column + columns - 1))
        return bottom

    def running_text(self) -> Iterator[tuple[int, Strip, int]]:
        """The strips of text that runs on over empty cells, each with its index and its length."""
        for index, strip in enumerate(self.strips):
            if not strip.pixels and strip.style.look != "table" and not strip.style.wrap:
                yield index, strip, text_pixels(str(strip.cells[0]), strip.style.look)

    def _fit_row(self, row: int, text: str, look: str, room: int) -> None:
        self.heights[row] = min(max(self.heights.get(row, ROW), _text_height(text, look, room)), TALLEST)


def _text_height(text: str, look: str, room: int) -> int:
    """Excel does not fit merged cells itself. Lines break between words, which wastes some of each."""
    widths = [text_pixels(line, look) for line in text.split("\n")]
    lines = sum(1 if width <= room else math.ceil(width / max(room - 20, room * 0.85)) for width in widths)
    return LINE * lines + 1


def _is_right_of(block: Block, strip: Strip) -> bool:
    return block.column > strip.column and block.row <= strip.row < block.row + len(block.rows)
