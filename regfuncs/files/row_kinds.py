"""What a row of a sheet looks like: data, a header or a note."""

import re
from collections.abc import Iterable
from datetime import date, time, timedelta
from typing import Any

import numpy as np

from ..cells.labels import is_word
from ..cells.names import name_key
from ..cells.text import readings
from ..cells.values import spelled
from .sheets import Sheet

SAMPLE_ROWS = 20
COMMENT = re.compile(r"#+(?: |$)|##|// ")
_REMARK = re.compile(r"(?:data )?(?:sources?|notes?|quellen?|fuentes?) ?:|.+:$", re.IGNORECASE)
_SLIP = re.compile(r"#\S+[!?]|(?:\w+ )?[^\w\s(\[]*\d\S*(?: \S+)?")  # #REF!, 12O0, about 7, 5 kg
_UNIT = re.compile(r"[(\[].*[)\]]|in .*|.*/.*|.{0,3}")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


def is_number(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(readings(name_key(cell)))
    return isinstance(cell, float | int | date | time | timedelta)


class Row:
    """A row's cells in some columns, of which those marked `numeric` hold numbers in most rows."""

    def __init__(self, sheet: Sheet, index: int, columns: list[int], numeric: Iterable[bool]) -> None:
        cells = list(map(sheet.rows[index].__getitem__, columns))
        over_numbers = [cell for cell, is_numeric in zip(cells, numeric, strict=True) if is_numeric]
        words = [spelled(cell) for cell in over_numbers if is_word(cell)]
        self.texts = list(map(spelled, cells))
        self.filled = list(filter(None, self.texts))
        self.label = next(iter(self.filled), "")
        self.numbers = [spelled(cell) for cell in over_numbers if is_number(cell)]
        self.odd_words = [word for word in words if not _SLIP.fullmatch(word)]  # Where numbers belong.
        self.is_labelled = sum(map(is_word, cells)) > len(words)
        has_few_numbers = len(self.numbers) < 2
        self.is_remark = bool(COMMENT.match(self.label) or (has_few_numbers and _REMARK.match(self.label)))
        self.is_data = len(self.numbers) + len(words) > 2 * len(self.odd_words) and not self.is_remark
        self.starts_data = self.is_data and self.label not in self.odd_words  # Not: Updated, 2024-06-28
        self.is_full = 2 * len(self.filled) > len(cells)

    @property
    def is_names(self) -> bool:
        """Whether words fill the row. The corner above a column of row names may be empty."""
        return bool(self.odd_words) and not self.numbers and (self.is_full or all(self.texts[1:]))

    @property
    def is_units(self) -> bool:
        return bool(self.odd_words) and all(map(_UNIT.fullmatch, self.odd_words))

    @property
    def has_sentence(self) -> bool:
        return any(len(text.split()) > 2 for text in self.odd_words)

    def is_years_over(self, below: "Row") -> bool:
        """Whether its numbers are years at even steps, over figures of another kind."""
        years = [int(text) for text in self.numbers if _YEAR.fullmatch(text)]
        is_series = len(years) == len(self.numbers) and set(np.diff(years)) in ({1}, {-1}, {5}, {10})
        return is_series and not all(map(_YEAR.fullmatch, below.numbers or [""]))


class Block:
    """Columns of a sheet, whose rows are judged against a sample of their data."""

    def __init__(self, sheet: Sheet, columns: list[int], sample: np.ndarray) -> None:
        self.sheet, self.columns = sheet, columns
        cells = [list(map(sheet.rows[i].__getitem__, columns)) for i in sample[:SAMPLE_ROWS]]
        samples = ([row[j] for row in cells] for j in range(len(columns)))
        self.numeric = [2 * sum(map(is_number, one)) > sum(map(is_word, one)) for one in samples]

    def __getitem__(self, row: int) -> Row:
        return Row(self.sheet, row, self.columns, self.numeric)
