"""`regfuncs.fit` and `fit_curve`: a regression or a curve from arrays or pandas objects."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar, cast

import numpy as np

from .cells.objects import as_range, assumed_finite
from .errors import RegfuncsError
from .functions.arguments import Confidence, read_as
from .functions.catalogue import read_options
from .functions.curves.arguments import CurveOptions, CurveText, Start
from .functions.curves.fitting import curve_table
from .functions.curves.inverse import Average, Repeats, inverse_table
from .functions.options import FamilyErrorOptions
from .functions.regression.checks import check_table
from .functions.regression.coefficients import coefficient_table
from .functions.regression.effects import Predictor, effects_table
from .functions.regression.prediction import prediction_table
from .functions.regression.residuals import residual_table
from .functions.regression.restrictions import Hypothesis, restriction_table
from .functions.regression.statistics import look_up
from .functions.regression.summary import noted_summary
from .functions.regression.terms import SumsOfSquares, term_table
from .models.curve import CurveModel
from .models.generalized.model import AnyModel
from .models.linear import LinearModel
from .output.tables import Table

# Undefined statistics are NaN, and the notes say why.
_quietly = np.errstate(all="ignore")
T = TypeVar("T")


def _figure(read: Callable[[Any], T]) -> T:
    """A property that gives a copy, so that changing it cannot change the model."""
    return cast(T, property(_quietly(lambda self: copy(read(self.model)))))


class _Fitted:
    """What a regression and a curve both offer."""

    model: Any

    coef = _figure(lambda model: model.coef)
    stderr = _figure(lambda model: model.stderr)
    t_values = _figure(lambda model: model.t_values)
    p_values = _figure(lambda model: model.p_values)
    covariance = _figure(lambda model: model.covariance)
    observations = _figure(lambda model: model.observations)
    df_residual = _figure(lambda model: model.df_residual)
    bic = _figure(lambda model: float(model.bic))
    fitted = _figure(lambda model: model.design.by_input_row(model.fitted))
    residuals = _figure(lambda model: model.design.by_input_row(model.residuals))

    @_quietly
    def predict(self, new_x: Any, confidence: float = 0.95, *, new_weights: Any = None) -> Table:
        """As REGPREDICT or CURVEPREDICT."""
        weights = None if new_weights is None else as_range(new_weights, "new_weights")
        return prediction_table(self.model, as_range(new_x, "new_x"), _level(confidence), weights)

    @_quietly
    def inverse(
        self,
        new_y: Any,
        confidence: float = 0.95,
        *,
        new_weights: Any = None,
        repeats: int = 1,
        average: bool = False,
    ) -> Table:
        """As REGINVERSE."""
        weights = None if new_weights is None else as_range(new_weights, "new_weights")
        readings, level = as_range(new_y, "new_y"), _level(confidence)
        counted = read_as(Repeats, repeats, "repeats"), read_as(Average, average, "average")
        return inverse_table(self.model, readings, level, weights, *counted)


@dataclass(frozen=True, repr=False)
class Regression(_Fitted):
    """A fitted model. Arrays by term have the intercept first, if there is one. It prints as the summary table.

    `fitted` and `residuals` have an entry for each row of the input, and NaN for one that was left out.
    """

    model: AnyModel

    names = _figure(lambda model: model.design.names)
    notes = _figure(lambda model: model.coefficient_notes)
    r_squared = _figure(lambda model: float(look_up(model, "R Square")))
    adjusted_r_squared = _figure(lambda model: float(look_up(model, "Adjusted R Square")))

    @_quietly
    def value(self, statistic: str, term: str | int | None = None, confidence: float = 0.95) -> float:
        """Any statistic that REGVALUE knows."""
        return float(look_up(self.model, statistic, term, _level(confidence)))

    @_quietly
    def summary(self, confidence: float = 0.95) -> Table:
        """As REGSTATS or LOGITSTATS."""
        return noted_summary(self.model, _level(confidence))

    @_quietly
    def coefficients(self, confidence: float = 0.95) -> Table:
        """As REGCOEF."""
        return coefficient_table(self.model, _level(confidence))

    @_quietly
    def anova(self, type: int = 2) -> Table:
        """As REGANOVA."""
        return term_table(self.model, read_as(SumsOfSquares, type, "type"))

    @_quietly
    def effects(self, predictor: str | int, at: Any = None, confidence: float = 0.95) -> Table:
        """As REGEFFECTS. `at` may also be a dict, such as {"Age": [30, 50], "Region": "North"}."""
        if isinstance(at, Mapping):
            at = list(zip_longest(*([name, *np.ravel(values).tolist()] for name, values in at.items())))
        label = read_as(Predictor, predictor, "predictor") or ""
        return effects_table(self.model, label, at, _level(confidence))

    @_quietly
    def test(self, hypothesis: str | Sequence[str], confidence: float = 0.95) -> Table:
        """As REGTEST."""
        typed = read_as(Hypothesis, hypothesis, "hypothesis") or ""
        return restriction_table(self.model, typed, _level(confidence))

    def influence(self) -> Table:
        """As REGRESID."""
        return residual_table(self.model)

    @_quietly
    def check(self) -> Table:
        """As REGCHECK."""
        if not isinstance(self.model, LinearModel):
            raise RegfuncsError(
                "The checks are for least squares, and take no family. See influence() instead."
            )
        return check_table(self.model).add_notes(self.model.notes)

    def __repr__(self) -> str:
        return str(self.summary())


@dataclass(frozen=True, repr=False)
class Curve(_Fitted):
    """A fitted curve, with arrays by parameter. It prints as the table of CURVEFIT."""

    model: CurveModel

    names = _figure(lambda model: model.names)
    notes = _figure(lambda model: model.notes)
    r_squared = _figure(lambda model: float(model.r_squared))

    @_quietly
    def summary(self, confidence: float = 0.95) -> Table:
        """As CURVEFIT."""
        return curve_table(self.model, _level(confidence))

    def __repr__(self) -> str:
        return str(self.summary())


def _level(confidence: float) -> float:
    return read_as(Confidence, confidence, "confidence")


@_quietly
def fit(
    y: Any,
    X: Any,
    intercept: bool = True,
    weights: Any = None,
    *,
    include: Any = None,
    se_type: str | None = None,
    missing: Any = None,
    cluster: Any = None,
    time_column: str | None = None,
    family: str | None = None,
    event: Any = None,
    exposure: Any = None,
) -> Regression:
    """Fit `y` on the columns of `X`, or model text on the table `X`, by least squares unless `family` is
    "logistic" or "poisson".

    Rows with a missing value are left out, and columns of words become dummies. No row of plain arrays or lists is
    taken for a total. Large float arrays are not copied, so do not change them while the result is in use.
    `cluster` and `exposure` are the label of a column of `X`, or a value for each row.
    A refusal is raised as RegfuncsError.
    """
    given = {
        "weights": weights,
        "include": include,
        "se_type": se_type,
        "missing": missing,
        "cluster": cluster,
        "time_column": time_column,
        "family": family,
        "event": event,
        "exposure": exposure,
    }
    options = read_options(FamilyErrorOptions, given | {"const": bool(intercept)})
    response = as_range(y, "y")
    # Looking for gaps takes a tenth as long as a large fit, and the solver refuses any that it meets.
    if not response.rows and (unchecked := assumed_finite(X)):
        with suppress(RegfuncsError):
            return Regression(options.fit_any(options.design(response, unchecked, totals=False)))
    are_plain = all(isinstance(one, np.ndarray | list | tuple | range) for one in (y, X))
    return Regression(options.fit_any(options.design(response, as_range(X, "x"), totals=not are_plain)))


@_quietly
def fit_curve(
    curve: str,
    table: Any,
    start: Any = None,
    weights: Any = None,
    *,
    include: Any = None,
    missing: Any = None,
) -> Curve:
    """Fit a curve such as "y = a*exp(-b*x) + c" to the labelled columns of `table`, as CURVEFIT does.

    `start` may be a dict, such as {"b": 0.5}. A refusal is raised as RegfuncsError.
    """
    options = read_options(CurveOptions, {"weights": weights, "include": include, "missing": missing})
    begun = None if start is None else read_as(Start, start, "start")
    return Curve(options.model(read_as(CurveText, curve, "curve") or "", as_range(table, "table"), begun))
