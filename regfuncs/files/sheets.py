"""The cells of one sheet or text file, before any table is found in them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Sheet:
    name: str | None  # None for a text file.
    rows: Sequence[Sequence[Any]]  # A rectangle from A1.
    filled: np.ndarray  # Which of those cells are not blank.
    delimiter: str | None = None
    lengths: np.ndarray | None = None  # The number of fields on each line of a text file.
