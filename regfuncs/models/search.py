"""The best subsets of a model's terms, and the average over all of them."""

from functools import cached_property

import numpy as np

from .. import limits
from ..cells.names import listed
from ..design.design import Design
from ..design.terms import model_label
from ..errors import RegfuncsError, counted
from ..stats.linear.fit import bic
from ..stats.selection.averaging import Average, average
from ..stats.selection.subset_tree import SubsetTree
from ..stats.selection.subsets import search
from .comparison import EXACT_FITS_NOTE, Ranking, SumsOfSquares, require_variation
from .linear import LinearModel


class SubsetSearch:
    def __init__(self, design: Design, top: int) -> None:
        terms = [term.columns for term in design.coding.terms]
        limits.require_within(
            len(terms), limits.SEARCH_TERMS, "terms to search", "Leave out the least likely."
        )
        if design.data.rows < 3:
            raise RegfuncsError("A search needs at least 3 rows for each parameter. Add rows.", "#NUM!")
        model = LinearModel(design)
        require_variation(model)
        self.design, self._fit, self._tree = design, model.fit, SubsetTree(model.fit, terms)
        self._found = search(self._tree, top)

    @cached_property
    def ranking(self) -> Ranking:
        fit, found, terms = self._fit, self._found, self.design.coding.terms
        labels = [model_label((terms[t].name for t in each), fit.data.intercept) for each in found.subsets]
        norms, parameters = found.residual_norms, found.parameters
        squares = SumsOfSquares(norms, fit.observations - parameters, fit.total_norm, fit.df_total)
        bics = bic(norms, fit.observations, parameters)
        return Ranking(labels, parameters, bics, found.probabilities, self.notes, squares)

    @cached_property
    def average(self) -> Average:
        return average(self._fit, self._tree, self._found.worst_bic)

    @property
    def term_inclusion(self) -> list[tuple[str, float]]:
        """Each term's probability. A category's dummies enter together, so the first speaks for them all."""
        by_column = self.average.inclusion[self._fit.data.predictors]
        return [(term.name, by_column[term.columns[0]]) for term in self.design.coding.terms if term.columns]

    def finalists(self, count: int) -> list[Design]:
        """The best few subsets, and the whole model if half the rows could fit it."""
        chosen, every_term = self._found.subsets[:count], list(range(len(self.design.spec.terms)))
        if every_term not in chosen and self._fit.df_residual > self._fit.observations / 2:
            chosen.append(every_term)
        return [self.design.with_terms(terms) for terms in chosen]

    @property
    def notes(self) -> list[str]:
        fit, tree, design = self._fit, self._tree, self.design
        notes = list(design.notes)
        if constant := [term.name for t, term in enumerate(design.coding.terms) if t not in tree.columns]:
            notes.append(f"Left out of the search as constant: {listed(constant)}.")
        if fit.data.intercept + len(tree.column_order) > tree.most_parameters:
            notes.append(
                f"With {counted(fit.observations, 'row')}, only subsets with at most "
                f"{counted(tree.most_parameters, 'parameter')} (n/3) count, as larger ones can fit pure noise."
            )
        if fit.df_regression < len(tree.column_order) and fit.df_residual:
            notes.append(
                "Some terms are collinear. Subsets in which one is a combination of others do not count."
            )
        if np.any(self._found.residual_norms <= tree.exact_norm * tree.spreads[-1]):
            notes.append(EXACT_FITS_NOTE)
        if self._found.covered:
            notes.append(
                f"With {len(tree.order)} terms, the probabilities cover the best {self._found.covered:,} subsets, "
                "found by branch and bound, and not all subsets."
            )
        return notes
