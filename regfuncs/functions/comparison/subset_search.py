"""The best subsets of a model's terms, and the average over all of them."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from ... import limits
from ...cells.names import listed
from ...design.design import Design
from ...design.terms import model_label
from ...errors import RegfuncsError, counted
from ...models.linear import Model
from ...output.tables import PValue, Table
from ...stats.linear.fit import fit_data
from ...stats.selection.averaging import average
from ...stats.selection.subset_tree import SubsetTree
from ...stats.selection.subsets import Search, search
from ..arguments import whole_number
from ..catalogue import COMPARISON, worksheet_function
from ..options import FitOptions, Predictors, Response
from .named_models import EXACT_FITS_NOTE, bic_table, require_variation

Top = Annotated[
    int,
    whole_number(
        "Subsets to list", "How many of the best subsets to list. 10 if omitted.", most=limits.SEARCH_RESULTS
    ),
]


@worksheet_function("BICSEARCH", category=COMPARISON)
def best_subsets(y: Response, x: Predictors, top: Top = 10, *, options: FitOptions) -> Table:
    """The subsets of the predictors with the lowest BIC, best first, with their probabilities.

    Up to 24 terms the probabilities are over all subsets, the intercept alone included. From 25 to 40 terms they
    are shares among the best 100, or the best `top` if that is more. A column of words enters or leaves whole.
    Only subsets with at most one parameter to every three rows count.
    """
    return search_subsets(options.design(y, x), top).table()


@worksheet_function("BICAVERAGE", category=COMPARISON)
def model_average(y: Response, x: Predictors, options: FitOptions) -> Table:
    """Each term's probability of belonging in the model, and its coefficient averaged over the subsets.

    Subsets are weighted by their probability in BICSEARCH, and count a term that they lack as 0. The standard
    error covers both the error within each subset and the disagreement between them.
    """
    design = options.design(y, x)
    return search_subsets(design, 1).average_table()


@dataclass(frozen=True)
class Subsets:
    model: Model
    tree: SubsetTree
    found: Search

    def table(self) -> Table:
        fit, found, terms = self.model.fit, self.found, self.model.design.coding.terms
        labels = [
            model_label((terms[t].name for t in found.terms(place)), fit.data.intercept)
            for place in range(len(found.masks))
        ]
        table = bic_table(
            labels,
            found.parameters,
            found.residual_norms,
            fit.total_norm,
            fit.df_total,
            fit.observations,
            found.probabilities,
        )
        table.name = "Best subsets"
        return table.add_notes(self.notes)

    def average_table(self) -> Table:
        design, result = self.model.design, average(self.model.fit, self.tree, self.found.worst_bic)
        rows: list[list[Any]] = [["Term", "Inclusion Probability", "Coefficient", "Standard Error"]]
        rows += map(
            list, zip(design.names, map(PValue, result.inclusion), result.coef, result.stderr, strict=True)
        )
        return Table("Model average").add(rows).add_notes([*self.notes, *design.coding.notes(baselines=True)])

    @property
    def notes(self) -> list[str]:
        fit, tree, design = self.model.fit, self.tree, self.model.design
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
        if np.any(self.found.residual_norms <= tree.exact_norm * tree.spreads[-1]):
            notes.append(EXACT_FITS_NOTE)
        if self.found.covered:
            notes.append(
                f"With {len(tree.order)} terms, the probabilities cover the best {self.found.covered:,} subsets, "
                "found by branch and bound, and not all subsets."
            )
        return notes


def search_subsets(design: Design, top: int) -> Subsets:
    terms = [term.columns for term in design.coding.terms]
    limits.require_within(len(terms), limits.SEARCH_TERMS, "terms to search", "Leave out the least likely.")
    if design.data.rows < 3:
        raise RegfuncsError("A search needs at least 3 rows for each parameter. Add rows.", "#NUM!")
    model = Model(design, fit_data(design.data))
    require_variation(model)
    tree = SubsetTree(model.fit, terms)
    return Subsets(model, tree, search(tree, top))
