"""Excel's values as Python sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeAlias


@dataclass(frozen=True, slots=True)
class CellError:
    """An Excel error value, such as `CellError("#N/A")`."""

    code: str

    def __str__(self) -> str:
        return self.code


NA = CellError("#N/A")
NUM = CellError("#NUM!")
DIV0 = CellError("#DIV/0!")

Cell: TypeAlias = float | str | bool | CellError | None


class Grid:
    """A rectangle of cells, as rows. The rows are not copied, and their types are scanned at most once."""

    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        self.rows = rows
        self.height = len(rows)
        self.width = len(rows[0]) if self.height else 0

    @cached_property
    def body_types(self) -> frozenset[type]:
        """The types of the cells below the first row, which may hold labels."""
        return frozenset(map(type, chain.from_iterable(islice(self.rows, 1, None))))

    @property
    def types(self) -> frozenset[type]:
        return self.body_types.union(map(type, self.rows[0] if self.height else ()))


class Areas:
    """A reference of several areas, such as `(B1:B50,D1:D50)`. Each area is a Grid or a sequence of rows."""

    def __init__(self, *areas: Grid | Sequence[Sequence[Any]]) -> None:
        self.grids = tuple(area if isinstance(area, Grid) else Grid(area) for area in areas)
