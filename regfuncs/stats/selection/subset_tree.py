"""The binary tree of all subsets of a model's terms, walked many nodes at a time.

A node has decided the first few terms. It holds the triangular factor of the undecided columns and y, after the
included ones are taken out. Including the next term strikes out its rows and columns; excluding it strikes out
its columns and rotates the rest back into a triangle. No sum of squares is ever subtracted from another.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ... import limits
from ...errors import RegfuncsError
from ..linear.fit import Fit, bic
from ..solver.data import EPSILON

BATCH_CELLS = 2**18


@dataclass(frozen=True)
class Nodes:
    """Nodes of one level, along the last axis of each array."""

    level: int
    factors: np.ndarray
    masks: np.ndarray  # Bit t is set if term t is included.
    parameters: np.ndarray

    def __len__(self) -> int:
        return len(self.masks)

    def take(self, which: np.ndarray | slice) -> "Nodes":
        factors = self.factors[..., which] if isinstance(which, slice) else self.factors.take(which, axis=-1)
        return Nodes(self.level, factors, self.masks[which], self.parameters[which])

    def batches(self) -> Iterator["Nodes"]:
        size = max(BATCH_CELLS // len(self.factors) ** 2, 1)
        return (self.take(slice(start, start + size)) for start in range(0, len(self), size))

    @property
    def residual_norms(self) -> np.ndarray:
        """Of each node's own model, with no more terms added."""
        return np.sqrt(np.einsum("ib,ib->b", self.factors[:, -1], self.factors[:, -1]))


class SubsetTree:
    """Columns and y are scaled to a spread of 1, which shifts every BIC by the same amount."""

    def __init__(self, fit: Fit, terms: Sequence[range]) -> None:
        data = fit.data
        self.observations = data.rows
        self.most_parameters = max(data.rows // 3, 1)
        self.work = 0
        sizes = np.linalg.norm(fit.basis.coordinates, axis=0) * fit.basis.scale
        self.spreads = np.append(fit.spreads[data.predictors], fit.total_norm)
        varies = self.spreads > 4 * EPSILON * sizes[data.intercept :]
        varies[-1] |= not fit.is_exact  # What the fit can resolve of y, the search must not lose.
        offsets = sizes[data.predictors][varies[:-1]] / self.spreads[:-1][varies[:-1]]
        self.smallest_pivot = 1000 * EPSILON * offsets.max(initial=1) if fit.dropped.any() else 0.0
        # Exact fits differ only by rounding, so they all count as this, and the smallest wins.
        rounding = fit.rounding_norm if fit.is_exact and fit.df_residual else 0.0
        self.exact_norm = max(rounding, 64 * EPSILON * sizes[-1]) / fit.total_norm if fit.is_exact else 0.0

        columns = np.zeros((max(fit.rank + 1, len(self.spreads)), len(self.spreads)))
        columns[: fit.df_regression] = fit.coordinates[data.intercept :, data.intercept :]
        columns[fit.df_regression, -1] = fit.residual_norm
        columns /= np.where(varies, self.spreads, np.inf)
        self.columns = {t: usable for t, term in enumerate(terms) if (usable := _independent(columns, term))}
        self.order = _strongest_first(columns, self.columns)
        self.column_order = [j for term in self.order for j in self.columns[term]]
        factor = _triangle(columns[:, [*self.column_order, -1]])
        self.root = Nodes(0, factor[:, :, None], np.zeros(1, np.int64), np.full(1, int(data.intercept)))

    def bic(self, nodes: Nodes) -> np.ndarray:
        return bic(np.maximum(nodes.residual_norms, self.exact_norm), self.observations, nodes.parameters)

    def is_leaf(self, nodes: Nodes) -> bool:
        return nodes.level == len(self.order)

    def branch(self, nodes: Nodes, worst_bic: float) -> tuple[Nodes, np.ndarray]:
        """The children that may lead to a BIC of `worst_bic` or less, and their places among all the children.

        Those that include the next term come first, in their parents' order, then those that exclude it.
        """
        term, count = self.order[nodes.level], len(nodes)
        width = len(self.columns[term])
        self._spend(nodes.factors.size * width + 12 * count)
        factors = np.concatenate(
            [nodes.factors[width:, width:], _without_first(nodes.factors, width)], axis=-1
        )
        masks = np.concatenate([nodes.masks | 1 << term, nodes.masks])
        parameters = np.append(nodes.parameters + width, nodes.parameters)
        children = Nodes(nodes.level + 1, factors, masks, parameters)

        # The largest residual norm that each number of parameters could afford; -1 where none would do.
        sizes = np.arange(self.root.parameters[0] + len(self.column_order) + 2)
        affordable = np.exp((worst_bic - bic(1.0, self.observations, sizes)) / (2 * self.observations))
        affordable[(sizes > self.most_parameters) | (affordable < self.exact_norm)] = -1
        alive = np.abs(factors[-1, -1]) <= affordable[children.parameters + (not self.is_leaf(children))]
        if not (self.is_leaf(children) or alive.all()):  # Adding no more terms may still do.
            alive |= children.residual_norms <= affordable[children.parameters]
        for i in range(width if self.smallest_pivot else 0):
            alive[:count] &= np.abs(nodes.factors[i, i]) > self.smallest_pivot
        places = np.flatnonzero(alive)
        return children if alive.all() else children.take(places), places

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > limits.SEARCH_WORK:
            raise RegfuncsError(
                "Too many subsets fit almost equally well for the search to finish. Use fewer terms or "
                "categories, or more rows.",
                "#NUM!",
            )


def _triangle(matrices: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.qr(matrices, mode="r"))


def _without_first(factors: np.ndarray, width: int) -> np.ndarray:
    """The triangular factors of what is left when the first columns are struck out."""
    if width > 1:
        return _triangle(factors[:, width:].transpose(2, 0, 1)).transpose(1, 2, 0)
    size = len(factors) - 1
    result = np.zeros((size, size, factors.shape[2]))
    carried = factors[0, 1:]
    for i in range(size):  # Givens rotations. The tiny term makes that of two zeros the identity.
        row, above = factors[i + 1, i + 1 :], carried[0] + 1e-150
        length = result[i, i] = np.sqrt(above * above + row[0] * row[0])
        if i + 1 < size:
            cosine, sine = above / length, row[0] / length
            result[i, i + 1 :] = cosine * carried[1:] + sine * row[1:]
            carried = cosine * row[1:] - sine * carried[1:]
    return result


def _independent(columns: np.ndarray, term: range) -> list[int]:
    """A term's columns, without any that are constant or that its others determine."""
    varying = [j for j in term if columns[:, j].any()]
    if len(varying) < 2:
        return varying
    from scipy.linalg import qr

    factor, pivots = qr(columns[:, varying], mode="r", pivoting=True)
    return sorted(varying[j] for j in pivots[: np.count_nonzero(np.abs(factor.diagonal()) > 1e-10)])


def _strongest_first(columns: np.ndarray, terms: dict[int, list[int]]) -> list[int]:
    """Wide terms, which keeps the many deep nodes small, then forward selection, which makes bounds bite early."""
    order = sorted((t for t in terms if len(terms[t]) > 1), key=lambda t: -len(terms[t]))
    waiting = [t for t in terms if len(terms[t]) == 1]
    rest = columns[:, [*(terms[t][0] for t in waiting), -1]]
    while waiting:
        norms = np.linalg.norm(rest[:, :-1], axis=0) + 1e-9
        best = int(np.argmax(np.abs(rest[:, -1] @ rest[:, :-1]) / norms))
        direction = rest[:, best] / norms[best]
        rest = np.delete(rest - np.outer(direction, direction @ rest), best, axis=1)
        order.append(waiting.pop(best))
    return order
