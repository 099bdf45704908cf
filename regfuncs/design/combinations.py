"""Combinations of categories for which a model has a coefficient, but the data has no rows."""

import numpy as np

from ..errors import quote
from .design import Design
from .encoding import level_numbers


def empty_combinations(design: Design) -> list[str]:
    """Each in words, such as: Type "Large" with Origin "non-USA"."""
    terms = ({f.variable: f.levels for f in term.factors if f.levels} for term in design.coding.terms)
    crossed = {frozenset(levels): levels for levels in terms if len(levels) > 1}
    found = []
    for variables, levels in crossed.items():
        if any(variables < other for other in crossed):
            continue
        has_rows = np.zeros([len(names) for names in levels.values()], bool)
        has_rows[tuple(level_numbers(v, names, design.rows) for v, names in levels.items())] = True
        for cell in np.argwhere(~has_rows):
            pairs = zip(levels.items(), cell, strict=True)
            found.append(" with ".join(f"{v.name} {quote(names[j])}" for (v, names), j in pairs))
    return found
