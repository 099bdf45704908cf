"""A least-squares model: a design and its fit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cells.names import listed
from ..design.design import Design
from ..errors import counted, quote
from ..stats.linear.fit import Fit
from ..stats.linear.inference import NEWEY_WEST, ErrorType, Inference
from ..stats.linear.influence import Influence, influence


@dataclass(frozen=True)
class Model:
    """A design and its fit."""

    design: Design
    fit: Fit
    error_type: ErrorType = ErrorType()

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.fit, self.error_type)

    @cached_property
    def influence(self) -> Influence:
        return influence(self.fit)

    @property
    def dropped_names(self) -> list[str]:
        return [self.design.names[j] for j in np.flatnonzero(self.fit.dropped)]

    @property
    def notes(self) -> list[str]:
        """What was done to the data, and what is unusual about the fit."""
        return [*self.design.notes, *self.fit_notes, *self._error_notes]

    @property
    def coefficient_notes(self) -> list[str]:
        """The same, and the baselines that a reader of the coefficients needs."""
        return [*self.notes, *self.design.coding.notes(baselines=True)]

    @property
    def collinearity_notes(self) -> list[str]:
        dropped = self.dropped_names
        cause = f"{'it' if len(dropped) == 1 else 'each'} is constant or a combination of the other columns"
        return [f"Dropped as collinear: {listed(dropped, 40)}; {cause}."] if dropped else []

    @property
    def fit_notes(self) -> list[str]:
        fit, notes = self.fit, self.collinearity_notes
        if not fit.df_residual:
            notes.append(
                f"With {counted(fit.observations, 'row')} and as many coefficients there are no residual degrees "
                "of freedom, so errors and tests are undefined. Add rows or remove predictors."
            )
        elif not fit.total_norm:
            notes.append(
                f"{quote(self.design.response)} is the same in every row, so there is nothing to explain."
            )
        elif fit.is_exact:
            notes.append("The fit is exact, to within rounding, so its errors and tests mean nothing.")
        return notes

    @property
    def _error_notes(self) -> list[str]:
        if self.error_type.kind == NEWEY_WEST:
            lags = counted(self.error_type.lags_for(self.fit.observations), "lag")
            return [f"Standard errors are Newey-West with {lags}, taking the rows used as consecutive."]
        return [f"Standard errors are robust ({self.error_type.kind})."] if self.inference.is_robust else []
