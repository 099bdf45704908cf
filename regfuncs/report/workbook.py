"""The workbook: XlsxWriter's styles, charts and sheet settings, with the cells streamed in."""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range

from ..output.tables import Table
from .layout import Layout
from .paging import pages, sheet_name
from .sheet import build_sheet
from .sheet_xml import rows_xml
from .styles import Style
from .target import check_target, whole_file

ZIP64_CELLS = 20_000_000  # A sheet of more cells could pass the 2 GB that a plain zip entry holds.


@dataclass(frozen=True)
class WrittenSheet:
    """A sheet of a report. Sizes are counted from A1."""

    name: str
    table: Table  # Where a table passes the end of a sheet, the part on this one, with no `function`.
    rows: int  # The table's own cells.
    columns: int
    used_rows: int  # Those and the record, the charts and the charts' data.
    used_columns: int


def write_report(
    tables: Iterable[Table],
    path: str | Path,
    *,
    overwrite: bool = False,
    record: Sequence[str] = (),
    progress: Callable[[str], None] | None = None,
) -> list[WrittenSheet]:
    """Write each table on a sheet of its own, from A1.

    `record` is lines that say which data and options were used; they go on the first sheet. `progress` is
    called now and then with a phrase that says what is being done. A table whose `function` is set is laid
    out so that the formula can replace it: no cell is merged, and its charts' axes follow the values.
    """
    check_target(Path(path), overwrite=overwrite)
    skeleton = io.BytesIO()
    book = Workbook(skeleton, {"in_memory": True})
    written: list[WrittenSheet] = []
    layouts: dict[str, Layout] = {}
    for table in chain.from_iterable(map(pages, tables)):
        name = sheet_name(table.name, [sheet.name for sheet in written])
        layout, used_rows, used_columns = build_sheet(book, name, table, () if written else record)
        written.append(WrittenSheet(name, table, table.height, table.width, used_rows, used_columns))
        layouts[f"xl/worksheets/sheet{len(written)}.xml"] = layout
    indexes = _add_styles(book, layouts.values())
    book.close()

    with (
        whole_file(Path(path), overwrite=overwrite) as file,
        zipfile.ZipFile(skeleton) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for part in source.namelist():
            layout = layouts.get(part, Layout())
            large = sum(len(strip.cells) for strip in layout.strips) > ZIP64_CELLS
            with archive.open(part, "w", force_zip64=large) as entry:
                if layout.strips:
                    _write_sheet(entry, source.read(part), layout, indexes, progress)
                else:
                    entry.write(source.read(part))
    return written


def _add_styles(book: Workbook, layouts: Iterable[Layout]) -> dict[Style, int]:
    """Add the styles in use to the workbook, and return the numbers by which cells refer to them."""
    styles = dict.fromkeys(
        style
        for layout in layouts
        for strip in layout.strips
        for style in ([strip.styles] if isinstance(strip.styles, Style) else strip.styles)
    )
    return {style: book.add_format(style.properties())._get_xf_index() for style in styles}


def _write_sheet(
    entry: IO[bytes],
    empty_sheet: bytes,
    layout: Layout,
    indexes: dict[Style, int],
    progress: Callable[[str], None] | None,
) -> None:
    before, after = re.split(rb"<sheetData/>|<sheetData>.*</sheetData>", empty_sheet)
    rows = layout.rows
    dimension = f'<dimension ref="{xl_range(0, 0, rows - 1, layout.columns - 1)}"/>'
    entry.write(re.sub(rb"<dimension [^>]*>", dimension.encode(), before) + b"<sheetData>")
    for done, xml in rows_xml(layout.strips, layout.heights, indexes.__getitem__):
        entry.write(xml.encode())
        if progress:
            progress(f"Writing the report: row {done:,} of {rows:,}")
    entry.write(b"</sheetData>" + after)
