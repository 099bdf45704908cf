"""A sheet that is styled as a journal's table: horizontal rules only, and no merged cell or empty column."""

import textwrap
from collections.abc import Iterator, Sequence

from xlsxwriter import Workbook

from ..cells.values import Cell
from ..output.journal import Figure, Journal
from ..output.text import printable
from .layout import Layout
from .printing import LANDSCAPE_WIDTH, Area, set_up_printing
from .sheet import set_geometry
from .strips import PADDING, WIDEST_HEADER, WIDEST_LABEL, Strip
from .styles import Style, text_pixels

# All sizes are in pixels. A table is widened to the narrowest, to leave room for its notes.
NARROWEST_TABLE, WIDEST_NOTES = 480, 900
WIDEST_PANEL = 1350  # Of a table that needs several pages across.
TALLEST_PAGE = 1500  # A taller table would be too small to read on one page.


def build_journal_sheet(
    book: Workbook, name: str, journal: Journal, record: Sequence[str]
) -> tuple[Layout, int, int]:
    """As `build_sheet`."""
    layout, rows = Layout(), journal.rows
    rules = {0: "both", len(journal.body): "below", len(rows) - 1: "below"}
    columns = list(zip(*rows, strict=True))
    layout.add_strips([strip for j, cells in enumerate(columns) for strip in _strips(j, cells, rules)])
    if (spare := NARROWEST_TABLE - layout.left(len(columns))) > 0:
        layout.widths = {j: width + spare // len(columns) for j, width in layout.widths.items()}

    room, row = min(layout.left(len(columns)), WIDEST_NOTES), len(rows)
    for paragraphs, look in ((journal.notes, "journal note"), (record, "note")):
        lines = [line for text in paragraphs for line in _lines(text, look, room)]
        layout.strips.append(Strip(row, 0, lines, Style(look)))
        row += len(lines) + 1
    height = row - 1 - (not record)

    sheet = book.add_worksheet(name)
    set_geometry(sheet, layout)
    sheet.freeze_panes(1, 0)
    areas = [Area(height, 0, len(columns))]
    if layout.left(len(columns)) > LANDSCAPE_WIDTH:
        areas = list(_panels(layout, len(columns), height, len(rows)))
        sheet.repeat_columns(0)
    if not (is_short := layout.top(height) <= TALLEST_PAGE):
        sheet.repeat_rows(0)
    set_up_printing(sheet, areas, layout.top, layout.left, one_page=is_short and not areas[1:])
    return layout, height, len(columns)


def _strips(column: int, cells: Sequence[Cell | Figure], rules: dict[int, str]) -> Iterator[Strip]:
    limit = WIDEST_HEADER if column else WIDEST_LABEL
    for row, cell in enumerate(cells):
        style = Style("journal", "center" if column else "left", rule=rules.get(row, ""))
        pixels = text_pixels(str(cell), "journal") + PADDING
        if isinstance(cell, Figure):
            yield Strip(row, column, [cell.value], style._replace(number_format=_number_format(cell)), pixels)
        else:
            yield Strip(row, column, [cell], style._replace(wrap=pixels > limit), min(pixels, limit))


def _number_format(figure: Figure) -> str:
    """Stars and parentheses are part of the format, so that the cell still holds a number."""
    code = "0.00E+00" if figure.decimals is None else f"#,##0.{'0' * figure.decimals}".rstrip(".")
    if figure.in_parentheses:
        return f"\\({code}\\)"
    if figure.is_p_value:
        return f'[<0.001]"<0.001";{code}'
    return f'{code}"{"*" * figure.stars}"' if figure.stars else code


def _lines(text: str, look: str, room: int) -> list[str]:
    """A line to a cell, because text that wraps across columns would need merged cells."""
    text = printable(text)
    for width in range(max(len(text) * room // max(text_pixels(text, look), 1), 20), 19, -2):
        lines = textwrap.wrap(text, width, break_on_hyphens=False)
        if all(text_pixels(line, look) <= room for line in lines):
            break
    return lines


def _panels(layout: Layout, columns: int, height: int, table_rows: int) -> Iterator[Area]:
    """The columns of each page. Only the first has the notes."""
    left = 0
    while left < columns:
        room = WIDEST_PANEL - layout.widths[0] * bool(left)
        right = min(layout.column_at(layout.left(left) + room, left), columns)
        yield Area(table_rows if left else height, left, right)
        left = right
