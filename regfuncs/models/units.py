"""A transformed response, such as log(y), taken back to the units of its column."""

from dataclasses import dataclass

import numpy as np

from ..cells.columns import Column
from ..design.design import Design
from ..design.expressions.tree import Call, Name, names_in, parts
from ..design.time.derived import Derivation, is_a_change
from ..design.transforms import derivative
from ..errors import RegfuncsError, quote


@dataclass(frozen=True)
class OwnUnits:
    design: Design

    @property
    def column(self) -> Column:
        return self.design.rows.column(self.design.spec.response.column)

    @property
    def name(self) -> str:
        return self.column.name or "Y"

    @property
    def values(self) -> np.ndarray:
        """Of the rows fitted."""
        return self.design.rows.take(self.column.values)

    def undo(self, responses: np.ndarray) -> np.ndarray:
        response, values = self.design.spec.response, self.values
        derivation = Derivation({response.column: Column("", values)}, len(values), None, self.design.centres)
        formula = derivation.settled(response.formula or Name(response.column), response.name)
        return derivation.undo(formula, responses, np.zeros(1, int), response.name)

    @property
    def log_jacobian(self) -> float:
        """What turns the log-likelihood of the response into that of its column."""
        response = self.design.spec.response
        slopes = np.abs(derivative(response, self.values, self.design.centres).high)
        return self._log_product(slopes)

    def _log_product(self, slopes: np.ndarray) -> float:
        if not np.isfinite(total := np.log(slopes).sum()):
            raise RegfuncsError(
                f"{quote(self.design.response)} is flat or infinitely steep at a value in the data, such as 0, so "
                "its BIC cannot be compared with that of another response. Use CVCOMPARE.",
                "#NUM!",
            )
        return total


class Levels(OwnUnits):
    """For a change such as diff(log(y)). Only the rows fitted can be undone, each from the actual earlier y."""

    @property
    def column(self) -> Column:
        [position] = names_in(self.design.spec.response.source)
        return self.design.rows.frame.columns[position]

    def undo(self, responses: np.ndarray) -> np.ndarray:
        return self.design.own_values(np.flatnonzero(self.design.used), responses)

    @property
    def log_jacobian(self) -> float:
        """By differences on either side, which disagree where there is no slope."""
        responses = self.design.data.y
        step = 1e-4 * (responses.std() or 1)
        below, above = np.diff([self.undo(responses + k * step) for k in (-1, 0, 1)], axis=0)
        slopes = np.where(np.isclose(below, above, rtol=0.1, atol=0), 2 * step / (below + above), np.nan)
        return self._log_product(np.abs(slopes))


def own_units(design: Design, *, levels: bool = False) -> OwnUnits | None:
    """None if the response cannot be undone, as abs(y) cannot. `levels` undoes a change too."""
    units = Levels(design) if levels and is_a_change(design.spec.response) else OwnUnits(design)
    try:
        units.undo(design.data.y)
    except RegfuncsError:
        return None
    return units


def median_note(design: Design, subject: str) -> list[str]:
    """Undoing a curve keeps the middle value, but not the mean."""
    response = design.spec.response
    nodes = [*parts(response.source), *(parts(response.formula) if response.formula else ())]
    functions = {node.function for node in nodes if isinstance(node, Call)}
    if not functions & {"log", "log10", "sqrt", "exp", "^", "/"}:
        return []
    # Other arithmetic may turn the curve over, as in log(100 - y).
    mean = " The mean is somewhat higher." * (functions <= {"log", "log10", "sqrt", "diff", "+"})
    return [
        f"The model is of {quote(response.name)}, so {subject} is a median: the outcome is as likely to be above it "
        f"as below.{mean}"
    ]
