"""How a sheet prints: one page wide, without the charts' data, and with nothing cut that belongs together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from xlsxwriter.utility import quote_sheetname, xl_range_abs

from ..output.blocks import Block

# Pixels of the sheet. Much more than LANDSCAPE_WIDTH on one page shrinks the text past reading.
PORTRAIT_WIDTH = 950
LANDSCAPE_WIDTH = 1400
# The width and height that print at full size on both A4 and Letter, with a little height to spare.
PORTRAIT_PAGE, LANDSCAPE_PAGE = (740, 930), (1045, 680)
MOST_SQUEEZED = 970  # A sheet up to this height is shrunk to one page, rather than cut in two.
SHORT_TABLE, FIRST_ROWS = 25, 5  # Of a longer table, only the first rows need stay with the heading.
LONG_LISTING = 40  # Rows. More may run on to another page.
MOST_AREAS = 100  # Their addresses make one formula, of at most 8,192 characters.

Pixels = Callable[[int], int]  # Those before a row or a column.


class Area(NamedTuple):
    """The first `rows` of the columns from `left` up to, but not including, `right`."""

    rows: int
    left: int
    right: int
    together: Sequence[range] = ()  # Runs of rows that no page may end within.


def set_up_printing(
    sheet: Any,
    areas: Sequence[Area],
    top: Pixels,
    left: Pixels,
    *,
    header: int | None = None,
    one_page: bool = False,
) -> None:
    """`areas` lie side by side. They print together if they fit across a page, or else one after another.

    The row `header` is repeated on the pages after its own.
    """
    together = [rows for area in areas for rows in area.together]
    whole = Area(max(area.rows for area in areas), 0, areas[-1].right, together)
    width = left(whole.right)
    is_small = width <= LANDSCAPE_WIDTH and top(whole.rows) <= MOST_SQUEEZED
    # Beside a table, charts would leave few rows at which a page could end.
    if one_page := one_page or is_small:
        areas = [whole._replace(together=())]
    width = max(left(area.right) - left(area.left) for area in areas)
    page_width, page_height = PORTRAIT_PAGE
    if width > PORTRAIT_WIDTH:
        sheet.set_landscape()
        page_width, page_height = LANDSCAPE_PAGE
    repeated = 0
    if header is not None and not one_page:
        sheet.repeat_rows(header)
        repeated = top(header + 1) - top(header)
    if is_fitted := width < 4 * PORTRAIT_WIDTH:
        sheet.fit_to_pages(1, int(one_page))

    def pages(area: Area) -> Iterable[tuple[int, int]]:
        """Excel shrinks all the areas as much as the widest, but LibreOffice fits each on its own."""
        shrinking = max((left(area.right) - left(area.left)) / page_width, 1) if is_fitted else 1
        return pairwise([*_page_starts(area.together, top, page_height * shrinking - repeated), area.rows])

    # Fitting to pages overrides manual page breaks, but each block of a print area starts a page.
    # XlsxWriter's print_area takes only one block.
    sheet.print_area_range = ",".join(
        f"{quote_sheetname(sheet.name)}!{xl_range_abs(start, area.left, stop - 1, area.right - 1)}"
        for area in areas
        for start, stop in pages(area)
    )
    sheet.set_margins(0.4, 0.4, 0.4, 0.6)
    sheet.set_footer("&L&8&A&R&8Page &P of &N")


def listing_header(blocks: Iterable[Block]) -> int | None:
    """The header row of a long table, if no other starts below it: a sheet can repeat only one."""
    tables = [block for block in blocks if block.role == "table"]
    last = max(tables, key=lambda block: (block.row, len(block.rows)), default=None)
    return last.row if last and last.header and len(last.rows) > LONG_LISTING else None


def tables_with_headings(blocks: Iterable[Block]) -> Iterator[range]:
    """The rows of each table, or its first ones, from the headings above it."""
    heading = None
    for block in blocks:
        start = block.row if heading is None else min(heading, block.row)
        if block.role in ("title", "heading"):
            heading = start
        else:
            count = len(block.rows) if len(block.rows) <= SHORT_TABLE else FIRST_ROWS
            yield range(start, block.row + count)
            heading = None


def _page_starts(together: Iterable[range], top: Pixels, page_height: float) -> list[int]:
    """The rows at which a page must start. Within a long table, Excel adds its own."""
    runs: list[range] = []
    for rows in sorted(together, key=lambda rows: rows.start):
        if runs and rows.start < runs[-1].stop:
            runs[-1] = range(runs[-1].start, max(rows.stop, runs[-1].stop))
        else:
            runs.append(rows)
    starts = [0]
    for rows in runs:
        if top(rows.stop) - top(starts[-1]) > page_height and rows.start > starts[-1]:
            starts.append(rows.start)
    return starts[:MOST_AREAS]
