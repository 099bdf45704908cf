"""Regression and the rest of the Analysis ToolPak, for Excel and for Python."""

from .api import Curve, Regression, fit, fit_curve
from .cells.grids import Areas
from .cells.values import CellError
from .errors import RegfuncsError
from .functions import call, evaluate
from .output.tables import Table

__all__ = [
    "Areas",
    "CellError",
    "Curve",
    "RegfuncsError",
    "Regression",
    "Table",
    "call",
    "evaluate",
    "fit",
    "fit_curve",
]
