"""Fourier Analysis, and Excel's text for complex numbers."""

import cmath
from dataclasses import replace
from typing import Annotated, Any

import numpy as np

from ...cells.columns import Column
from ...cells.grids import Range
from ...cells.labels import is_word
from ...cells.parsing import Place, range_place, read_columns
from ...cells.samples import one_sample
from ...cells.text import Conventions
from ...cells.values import NUM, Cell
from ...errors import RegfuncsError
from ...output.tables import Table
from ...stats.samples.fourier import transform
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import SeriesOptions
from .series import series_table

TITLE = "Fourier Analysis"

Signal = Annotated[
    Range, "Input range", "One column or row, of any length, of numbers or complex numbers such as 3+4i."
]
Inverse = Annotated[bool, "Inverse", "TRUE turns a transform back into its series."]


@worksheet_function("RF_FOURIER", category=TOOLPAK, tools=[Tool(TITLE, "fourier")])
def fourier(data: Signal, inverse: Inverse = False, *, options: SeriesOptions) -> Table:
    """The discrete Fourier transform or its inverse, as complex-number text for IMABS, IMREAL and the like.

    The length need not be a power of 2. Only the inverse divides by the length. A gap is refused, because
    every result depends on every value.
    """
    labels, top = options.labels, [cell for row in data.rows[:9] for cell in row]
    if labels is None and any(map(_parse_complex, top)):  # Complex numbers would pass for words.
        labels = is_word(top[0]) and _parse_complex(top[0]) is None
    frame = replace(options, labels=labels).frame(data)
    place = range_place("data", frame.first_row, frame.by_rows)
    parts = [_complex_parts(column, place) for column in frame.columns]
    series = one_sample(replace(frame, columns=tuple(real for real, _ in parts)))
    values = series.columns[0]
    if (gaps := np.isnan(values)).any():
        raise RegfuncsError(
            f"There is no value in {frame.lines[1]} {frame.row_number(int(gaps.argmax()))} of data, "
            "and a Fourier transform needs every one. Fill that cell."
        )
    if (imaginary := np.sum([part for _, part in parts], axis=0)).any():
        values = values + 1j * imaginary
    texts = _complex_texts(transform(values, inverse))
    return series_table(TITLE, [texts], frame.by_rows).add_notes(series.notes)


def _complex_parts(column: Column, place: Place) -> tuple[Column, np.ndarray]:
    """The column with each complex number cut to its real part, and each cell's imaginary part."""
    found = list(map(_parse_complex, column.cells[: len(column.values)]))
    if not any(value is not None for value in found):
        return column, np.zeros(len(column.values))
    cells = [[cell if z is None else z.real] for cell, z in zip(column.cells, found, strict=False)]
    real = read_columns(cells, [column.name], place, Conventions()).columns[0]
    return real, np.array([value or 0 for value in found], complex).imag


def _parse_complex(cell: Any) -> complex | None:
    text = cell.replace(" ", "") if isinstance(cell, str) else ""
    if not text.endswith(("i", "j")):
        return None
    try:
        value = complex(text[:-1].replace(",", ".") + "j")  # Excel writes the user's own decimal mark.
    except ValueError:
        return None
    return value if cmath.isfinite(value) else None


def _complex_texts(values: np.ndarray) -> list[Cell]:
    """As COMPLEX writes them: 15 digits, no part that is 0, and i for 1i."""
    real, imaginary = _digits(values.real + 0.0), _digits(np.abs(values.imag))
    imaginary[imaginary == "1"] = ""
    real[(values.real == 0) & (values.imag != 0)] = ""
    signs = np.where(values.imag < 0, "-", np.where(values.real == 0, "", "+"))
    texts = np.where(values.imag == 0, real, real + signs + imaginary + "i")
    texts[~np.isfinite(values)] = NUM
    return texts.tolist()


def _digits(numbers: np.ndarray) -> np.ndarray:
    """Each distinct number is formatted once: the transform of a real series has most of them twice."""
    distinct, positions = np.unique(numbers, return_inverse=True)
    return np.array([f"{number:.15G}" for number in distinct.tolist()], object)[positions]
