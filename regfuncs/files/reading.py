"""A data file becomes a frame."""

import gc
import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..cells.columns import Frame
from ..cells.missing import UNDECLARED, MissingCodes
from ..cells.names import distinct_names, name_key
from ..cells.text import Conventions
from ..cells.totals import without_totals
from ..cells.values import spelled
from ..errors import RegfuncsError, quote
from ..limits import UNPACKED_BYTES, require_within
from .addresses import parse_block
from .excel import OLE_SIGNATURE, ZIP_SIGNATURE, damaged, read_sheets
from .find_table import Region, find_tables, holds_numbers
from .regions import header_cells, read_region
from .sheets import Sheet

# Column names that the table must hold, or a test of its list of names.
Wanted: TypeAlias = Sequence[str] | Callable[[list[str]], bool]

_CURES = {
    ".": "Use --decimal to say whether . or , is the decimal mark.",
    "dmy": "Give --dates dmy or --dates mdy.",
}


@dataclass(frozen=True)
class FileTable:
    frame: Frame
    sheet: str | None  # None for a text file.
    address: str  # The block that was read, with its header: "A3:E53".


def read_table(
    path: str | os.PathLike[str],
    *,
    wanted: Wanted = (),
    sheet: str | None = None,
    block: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    labels: bool | None = None,
    missing: MissingCodes = UNDECLARED,
    totals: bool = True,
    ragged: bool = False,
) -> FileTable:
    """Read the first table in a file that holds the `wanted` columns, or else the one that comes closest.

    `sheet` and `block` (such as "A3:E53") narrow the search. `decimal` is "." or ",", and `date_order`
    "dmy" or "mdy"; without them, text that could be read either way is a fault of its column. Columns
    with no header row are named by their letters.
    """
    if decimal not in (None, ".", ",") or date_order not in (None, "dmy", "mdy"):
        raise RegfuncsError("--decimal must be . or , and --dates must be dmy or mdy.")
    path = Path(path)
    file = quote(path.name, 80)
    try:
        with _collector_paused(), closing(_sheets(path, file, sheet, encoding)) as sheets:
            found = _choose(sheets, wanted, block)
            if found is None:
                raise RegfuncsError(f"{file} has no table of data{f' in {block}' if block else ''}.")
            chosen, region = found
            conventions = Conventions(
                given=frozenset(filter(None, (decimal, date_order))),
                point_is_usual=chosen.delimiter in (",", " ", "\x1f"),
                comma_groups=chosen.delimiter == ",",
                cures=_CURES,
                missing=missing,
            )
            named = _share_held(wanted, header_cells(chosen, region)) > _share_held(wanted, [])
            frame = read_region(chosen, region, conventions, labels, named=named, exact=bool(block))
            table = FileTable(frame, chosen.name, region.address)
            return _without_totals(table, ragged) if totals else table
    except FileNotFoundError:
        raise RegfuncsError(f"There is no file {quote(path, 120)}. Check its name and folder.") from None
    except OSError as error:
        if path.is_dir():
            raise RegfuncsError(f"{file} is a folder. Give the name of a data file.") from None
        raise RegfuncsError(
            f"{file} cannot be opened ({error.strerror}). If another program has it open, close it there."
        ) from None
    except MemoryError:
        raise RegfuncsError(f"There is not enough memory for {file}. Use a smaller file.", "#NUM!") from None


def _without_totals(table: FileTable, ragged: bool) -> FileTable:
    def hint(row: int) -> str:
        return f" with --range {table.address.rstrip('0123456789')}{table.frame.row_number(row) - 1}"

    return replace(
        table, frame=replace(without_totals(table.frame, ragged=ragged, hint=hint), totals_checked=True)
    )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A file's rows form no cycles, and the collector's passes over them would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _sheets(path: Path, file: str, sheet: str | None, encoding: str | None) -> Generator[Sheet, None, None]:
    require_within(path.stat().st_size, UNPACKED_BYTES, f"bytes in {file}", "Use a smaller file.")
    with path.open("rb") as stream:
        is_text = stream.read(4) not in (ZIP_SIGNATURE, OLE_SIGNATURE)
    if not is_text:
        yield from read_sheets(path, file, sheet)
    elif path.suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".ods"):  # Some programs name text files .xls.
        raise damaged(file)
    elif sheet is not None:
        raise RegfuncsError(f"{file} is a text file, which has no sheets. Leave out --sheet.")
    else:
        from .delimited import read_delimited

        yield read_delimited(path.read_bytes(), file, encoding)


def _choose(sheets: Iterator[Sheet], wanted: Wanted, block: str | None) -> tuple[Sheet, Region] | None:
    """The first table of numbers that holds the wanted names, or else the closest to that."""
    best, best_score = None, (-1.0, False)
    for sheet in sheets:
        regions = list(_given_block(sheet, block) if block else find_tables(sheet))
        largest = max((len(region.rows) for region in regions), default=0)
        # A few lines of settings may look like a table, so those much smaller than another come last.
        for region in sorted(regions, key=lambda region: len(region.rows) < min(largest / 2, 8)):
            has_numbers = holds_numbers(sheet, region.rows[1:], region.columns)
            score = _share_held(wanted, header_cells(sheet, region)), has_numbers
            if score > best_score:
                best, best_score = (sheet, region), score
            if score == (1, True):
                return best
    return best


def _given_block(sheet: Sheet, block: str) -> Iterator[Region]:
    rows, columns = parse_block(block, *sheet.filled.shape)
    filled = sheet.filled[rows.start : rows.stop, columns.start : columns.stop]
    if filled.any():
        used_columns = columns.start + np.flatnonzero(filled.any(axis=0))
        yield Region(rows.start + np.flatnonzero(filled.any(axis=1)), used_columns.tolist())


def _share_held(wanted: Wanted, header: Sequence[Any]) -> float:
    names = distinct_names([spelled(cell) for cell in header])
    if callable(wanted):
        return float(bool(wanted(names)))
    keys = set(map(name_key, names))
    return sum(name_key(name) in keys for name in wanted) / len(wanted) if wanted else 1.0
