"""LINEST, TREND, LOGEST and GROWTH, with Excel's arguments, arrays and errors."""

from typing import Annotated, Any

import numpy as np

from .. import limits
from ..cells.grids import Range
from ..cells.objects import as_range
from ..cells.values import NA
from ..errors import RegfuncsError
from ..models.linear import ArrayFit
from ..output.tables import Table
from .arguments import read_by, single_cell
from .catalogue import EXCEL_TWINS, worksheet_function


def _read_logical(value: Any, name: str) -> bool | Range:
    """As Excel reads one: a blank cell is FALSE, and any number but 0 is TRUE."""
    source = as_range(value, name)
    cell = source.cell
    if isinstance(cell, str) and cell.upper() not in ("TRUE", "FALSE"):
        raise RegfuncsError(f"{name} must be TRUE or FALSE.")
    cell = single_cell(source, name)
    return cell.upper() == "TRUE" if isinstance(cell, str) else bool(cell)


KnownY = Annotated[Range, "Known y", "The values to explain, in one column or one row."]
KnownX = Annotated[Range | None, "Known x", "The predictors, laid out as y is. 1, 2, 3 and so on if omitted."]
NewX = Annotated[Range | None, "New x", "The predictors to predict for. The same as x if omitted."]
Const = Annotated[
    bool, "Fit a constant", "FALSE fits no constant term. TRUE if omitted.", read_by(_read_logical)
]
Stats = Annotated[
    bool, "Statistics", "TRUE adds four rows of statistics. FALSE if omitted.", read_by(_read_logical)
]


@worksheet_function("RF_LINEST", category=EXCEL_TWINS, bare_errors=True)
def linest(y: KnownY, x: KnownX = None, const: Const = True, stats: Stats = False) -> Table:
    """Excel's LINEST, cell for cell: the slopes from last to first, then the intercept."""
    return _estimates(y, x, const, stats, exponential=False)


@worksheet_function("RF_LOGEST", category=EXCEL_TWINS, bare_errors=True)
def logest(y: KnownY, x: KnownX = None, const: Const = True, stats: Stats = False) -> Table:
    """Excel's LOGEST, cell for cell: the bases m from last to first, then b, for y = b * m1^x1 * m2^x2."""
    return _estimates(y, x, const, stats, exponential=True)


@worksheet_function("RF_TREND", category=EXCEL_TWINS, bare_errors=True)
def trend(y: KnownY, x: KnownX = None, new_x: NewX = None, const: Const = True) -> Table:
    """Excel's TREND, cell for cell: values along the least-squares line."""
    return _predictions(y, x, new_x, const, exponential=False)


@worksheet_function("RF_GROWTH", category=EXCEL_TWINS, bare_errors=True)
def growth(y: KnownY, x: KnownX = None, new_x: NewX = None, const: Const = True) -> Table:
    """Excel's GROWTH, cell for cell: values along the fitted exponential curve."""
    return _predictions(y, x, new_x, const, exponential=True)


def _predictor_axis(y: Range, x: Range | None) -> int | None:
    """The one along which x lists its predictors, or None for a single predictor, for which any shape will do."""
    if x is None or x.shape == y.shape:
        return None
    for axis in (1, 0):
        if y.shape[axis] == 1 and x.shape[1 - axis] == y.shape[1 - axis]:
            limits.require_within(x.shape[axis], limits.MODEL_COLUMNS, "predictors", "Use fewer.")
            return axis
    raise RegfuncsError("y and x differ in shape. Select the same rows for both.", "#REF!")


def _numbers(source: Range, name: str) -> np.ndarray:
    if (numbers := source.numbers()) is None:
        raise RegfuncsError(f"{name} must be one range with a number in every cell. REGSTATS allows gaps.")
    return numbers


def _observations(numbers: np.ndarray, axis: int | None) -> np.ndarray:
    return numbers.reshape(-1, 1) if axis is None else numbers if axis == 1 else numbers.T


def _fit(y: Range, x: Range | None, axis: int | None, const: bool, logarithm: bool) -> ArrayFit:
    response = _numbers(y, "y").ravel()
    predictors = np.arange(1.0, len(response) + 1) if x is None else _numbers(x, "x")
    if logarithm and response.min() <= 0:
        raise RegfuncsError("An exponential curve needs every y to be above zero.", "#NUM!")
    return ArrayFit(np.log(response) if logarithm else response, _observations(predictors, axis), const)


def _estimates(y: Range, x: Range | None, const: bool, stats: bool, exponential: bool) -> Table:
    fit = _fit(y, x, _predictor_axis(y, x), const, logarithm=exponential)
    anova, no_intercept = fit.anova, not fit.has_intercept
    coef = np.append(fit.coef[::-1], [0.0] * no_intercept)
    rows: list[list[Any]] = [(np.exp(coef) if exponential else coef).tolist()]
    if stats:
        # Excel shows 0 for the errors of a fit with no residual df, and R² = 1 for a constant y.
        stderr = fit.stderr if anova.df_residual else np.zeros(len(fit.coef))
        padding = [NA] * (len(coef) - 2)
        rows += [
            [*stderr[::-1].tolist(), *[NA] * no_intercept],
            [anova.r_squared if anova.y_varies else 1.0, anova.sigma if anova.df_residual else 0.0, *padding],
            [anova.f_statistic, anova.df_residual, *padding],
            [anova.ss_regression, anova.ss_residual, *padding],
        ]
    return Table().add(rows, header=False)


def _predictions(y: Range, x: Range | None, new_x: Range | None, const: bool, exponential: bool) -> Table:
    axis = _predictor_axis(y, x)
    result_shape = list((new_x or y).shape)
    if x is not None and axis is not None:
        if new_x is not None and new_x.shape[axis] != x.shape[axis]:
            raise RegfuncsError("new_x and x have different numbers of predictors.", "#REF!")
        result_shape[axis] = 1
    new = None if new_x is None else _observations(_numbers(new_x, "new_x"), axis)
    values = _fit(y, x, axis, const, logarithm=exponential).predict(new)
    values = (np.exp(values) if exponential else values).reshape(result_shape)
    return Table().add_columns(None, list(values.T))
