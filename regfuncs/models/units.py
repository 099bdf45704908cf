"""A transformed response, such as log(y), taken back to the units of its column."""

from dataclasses import dataclass

import numpy as np

from ..cells.columns import Column
from ..design.derived import Derivation
from ..design.design import Design
from ..design.expressions.tree import Call, Name, parts
from ..design.transforms import derivative
from ..errors import RegfuncsError, quote


@dataclass(frozen=True)
class OwnUnits:
    design: Design

    @property
    def name(self) -> str:
        return self.design.rows.column(self.design.spec.response.column).name or "Y"

    @property
    def values(self) -> np.ndarray:
        """Of the rows fitted."""
        return self.design.rows.take(self.design.rows.column(self.design.spec.response.column).values)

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
        if not np.isfinite(total := np.log(slopes).sum()):
            raise RegfuncsError(
                f"{quote(response.name)} is flat or infinitely steep at a value in the data, such as 0, so its BIC "
                "cannot be compared with that of another response. Use CVCOMPARE.",
                "#NUM!",
            )
        return total


def own_units(design: Design) -> OwnUnits | None:
    """None if the response cannot be undone, as abs(y) cannot."""
    units = OwnUnits(design)
    try:
        units.undo(design.data.y[:1])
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
