"""Fourier Analysis, and Excel's text for complex numbers."""

import cmath
from typing import Annotated, Any

import numpy as np

from ...cells.columns import Frame
from ...cells.ranges import Range
from ...cells.values import NUM, Cell, Grid
from ...errors import RegfuncsError
from ...output.tables import Table
from ...stats.samples.fourier import transform
from ..arguments import Labels, cell_range, flag
from ..catalogue import OUTPUT, TOOLPAK, Tool, worksheet_function
from .arguments import toolpak_macro
from .inputs import add_series, lines, one_variable, read_frame

TITLE = "Fourier Analysis"

Signal = Annotated[
    Range,
    cell_range(
        "Input range", "One column or row, of any length, of numbers or complex numbers such as 3+4i."
    ),
]
Inverse = Annotated[bool, flag("Inverse", "TRUE turns a transform back into its series.")]


@worksheet_function(
    "RF_FOURIER",
    category=TOOLPAK,
    tools=[Tool(TITLE, "fourier", toolpak_macro("Fourier", "data", OUTPUT, "inverse", "labels"))],
)
def fourier(data: Signal, inverse: Inverse = False, labels: Labels = None) -> Table:
    """The discrete Fourier transform or its inverse, as complex-number text for IMABS, IMREAL and the like.

    The length need not be a power of 2. Only the inverse divides by the length. A gap is refused, because
    every result depends on every value.
    """
    real_parts, imaginary_parts = _split_complex(data)
    frame = read_frame(real_parts, labels, totals=False)
    series = one_variable(frame)
    values = series.columns[0]
    if (gaps := np.isnan(values)).any():
        raise RegfuncsError(
            f"There is no value in {lines(frame)[1]} {frame.row_number(int(gaps.argmax()))} of data, "
            "and a Fourier transform needs every one. Fill that cell."
        )
    if imaginary_parts is not None:
        by_position = imaginary_parts.sum(axis=0 if frame.by_rows else 1)
        values = values + 1j * by_position[frame.first_row - 1 :][: len(values)]
    texts = _complex_texts(transform(values, inverse))
    return add_series(Table(TITLE), [texts], frame.by_rows).add_notes(series.notes)


def _split_complex(data: Range) -> tuple[Range, np.ndarray | None]:
    """The range with each complex number cut to its real part, and each cell's imaginary part."""
    if isinstance(data, Frame) and any(column.levels or column.faults for column in data.columns):
        data = data.to_grid(header=data.labelled)
    if not isinstance(data, Grid) or str not in data.types:
        return data, None
    cells = [cell for row in data.rows for cell in row]
    imaginary_parts = np.zeros(len(cells))
    for i, cell in enumerate(cells):
        if (value := _parse_complex(cell)) is not None:
            cells[i], imaginary_parts[i] = value.real, value.imag
    rows = list(zip(*(cells[j :: data.width] for j in range(data.width)), strict=True))
    return Grid(rows), imaginary_parts.reshape(data.height, data.width)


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
