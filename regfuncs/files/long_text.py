"""Long text files, read without making a Python string of every cell, which takes three times as long."""

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..cells.contents import Contents, sort_cells
from ..cells.text import Conventions
from ..limits import FILE_CELLS
from .sheets import Sheet

_SAMPLE_ROWS = 200
_COMMON_GAPS = ["", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "?"]


class Lines(Sequence[list[str]]):
    """The rows of a text file that has one on each line. A row is split only when it is asked for."""

    def __init__(self, data: bytes, starts: np.ndarray, lengths: np.ndarray, delimiter: str) -> None:
        self._data, self._starts, self._lengths, self._delimiter = data, starts, lengths, delimiter
        self._width = int(lengths.max())

    def __len__(self) -> int:
        return len(self._lengths)

    def __getitem__(self, row: Any) -> Any:
        line = self._data[self._starts[row] : self._starts[row + 1]].decode()
        cells = next(csv.reader([line], delimiter=self._delimiter))
        return cells + [""] * (self._width - len(cells))

    def contents(self, rows: np.ndarray, columns: list[int], conventions: Conventions) -> dict[int, Contents]:
        """Each column's cells by kind. Where pandas finds only numbers, and they have one reading, they stand."""
        tops = list(zip(*map(self.__getitem__, rows[:_SAMPLE_ROWS]), strict=True))
        found = {j: sort_cells(tops[j], conventions) for j in columns}
        marks = conventions.given & {".", ","} or {one for j in columns for one in found[j].evidence}
        mark = "," if "," in marks and "." not in marks and self._delimiter != "," else "."
        is_certain = marks & {".", ","} == {mark} or ("," not in marks and conventions.point_is_usual)
        numeric = [j for j in columns if is_certain and not found[j].holds_words()]
        result = {}
        for j, values in self._parse(rows, numeric, decimal=mark, na_values=_COMMON_GAPS).items():
            if values.dtype.kind in "if" and not (np.abs(values) >= 1e15).any():  # An id needs every digit.
                # The reader must learn which markers these gaps were, as they are then gaps among words too.
                gaps = sort_cells([self[i][j] for i in rows[np.isnan(values)][:_SAMPLE_ROWS]], conventions)
                result[j] = Contents((), values.astype(float), found[j].evidence, kinds=gaps.kinds)
        texts = self._parse(rows, [j for j in columns if j not in result], dtype=object, na_filter=False)
        result |= {j: sort_cells(cells.tolist(), conventions) for j, cells in texts.items()}
        return {position: result[j] for position, j in enumerate(columns)}

    def _parse(self, rows: np.ndarray, columns: list[int], **options: Any) -> dict[int, np.ndarray]:
        import pandas as pd

        if not columns:
            return {}
        if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):  # Until then the default lost a digit.
            options["float_precision"] = "round_trip"
        header = self._delimiter.join(map(str, range(self._width))).encode() + b"\n"
        body = memoryview(self._data)[self._starts[rows[0]] : self._starts[rows[-1] + 1]]
        table = pd.read_csv(
            io.BytesIO(header + body),
            sep=self._delimiter,
            usecols=columns,
            index_col=False,
            skip_blank_lines=False,
            keep_default_na=False,
            low_memory=False,
            **options,
        )
        return {j: table[str(j)].to_numpy()[rows - rows[0]] for j in columns}


def index_lines(text: str, delimiter: str) -> Sheet | None:
    """The sheet of a file whose every delimiter and line end parts two cells, or else None."""
    # Looking for the last character alone is much quicker, and mostly enough.
    has_padding = any(odd[-1] in text and odd in text for odd in ('""', delimiter + " ", "\n "))
    if has_padding or delimiter == " " or not delimiter.isascii():
        return None
    data = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).encode()
    data += b"" if data.endswith(b"\n") else b"\n"
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero((codes == ord(delimiter)) | (codes == ord("\n")))
    if b'"' in data and (np.searchsorted(np.flatnonzero(codes == ord('"')), ends) % 2).any():
        return None
    line_ends = np.flatnonzero(codes[ends] == ord("\n"))
    lengths, sizes = np.diff(line_ends, prepend=-1), np.diff(ends, prepend=-1) - 1
    if len(lengths) * lengths.max() > FILE_CELLS or sizes.max() > csv.field_size_limit():
        return None
    filled = np.arange(lengths.max()) < lengths[:, None]
    filled[filled.copy()] = sizes > 0
    starts = np.concatenate([[0], ends[line_ends] + 1])
    return Sheet(None, Lines(data, starts, lengths, delimiter), filled, delimiter, lengths)
