"""The subsets of a model's terms with the lowest BIC."""

import math
from dataclasses import dataclass

import numpy as np

from .subset_tree import Nodes, SubsetTree

EXACT_TERMS = 24
# Past EXACT_TERMS, probabilities are shares among at least this many of the best subsets.
FEWEST_COVERED = 100
SLACK = 1e-7  # For rounding, when a bound is compared with a BIC.


@dataclass(frozen=True)
class Search:
    """The best subsets, best first."""

    subsets: list[list[int]]  # The terms in each.
    parameters: np.ndarray
    residual_norms: np.ndarray
    probabilities: np.ndarray
    covered: int | None  # How many subsets share the probability; None for all.
    worst_bic: float  # On the tree's scale: no subset above it counts.


def search(tree: SubsetTree, top: int) -> Search:
    """Branch and bound. To EXACT_TERMS it skips only subsets that together hold under 1e-17 of the probability."""
    is_exact = len(tree.order) <= EXACT_TERMS
    wanted = top if is_exact else max(top, FEWEST_COVERED)
    negligible = 2 * (40 + len(tree.order) * math.log(2)) if is_exact else 0.0

    def worst_of_use(leaves: Nodes) -> float:
        scores = tree.bic(leaves)
        return max(scores.max(), scores.min() + negligible) + SLACK if len(leaves) >= wanted else math.inf

    worst_bic = worst_of_use(_good_guesses(tree, wanted))
    best, log_total, stack = None, -math.inf, [tree.root]
    while stack:
        nodes = stack.pop()
        if not tree.is_leaf(nodes):
            stack += tree.branch(tree.resolved(nodes), worst_bic)[0].batches()
            continue
        scores = tree.bic(nodes)
        log_total = np.logaddexp(
            log_total, np.log(np.exp((scores.min() - scores) / 2).sum()) - scores.min() / 2
        )
        if best is not None and len(best) == wanted:
            nodes = nodes.take(np.flatnonzero(scores <= tree.bic(best).max()))
        best = _lowest(tree, nodes if best is None else _joined(best, nodes), wanted)
        worst_bic = min(worst_bic, worst_of_use(best))
    assert best is not None  # The subset with no terms is always allowed.

    scores = tree.bic(best)
    order = np.lexsort((best.masks, scores))[:top]
    shares = np.exp(-scores / 2 - log_total) if is_exact else posterior(scores)
    norms = np.maximum(best.residual_norms, tree.exact_norm) * tree.spreads[-1]
    covered = None if is_exact or len(best) < wanted else wanted
    subsets = [[t for t in range(mask.bit_length()) if mask >> t & 1] for mask in best.masks[order].tolist()]
    return Search(subsets, best.parameters[order], norms[order], shares[order], covered, worst_bic)


def posterior(bics: np.ndarray) -> np.ndarray:
    """Each model's probability, under equal priors."""
    weights = np.exp((bics.min() - bics) / 2)
    return weights / weights.sum()


def _lowest(tree: SubsetTree, nodes: Nodes, count: int) -> Nodes:
    return nodes if len(nodes) <= count else nodes.take(np.argpartition(tree.bic(nodes), count)[:count])


def _joined(a: Nodes, b: Nodes) -> Nodes:
    pairs = (a.factors, b.factors), (a.masks, b.masks), (a.parameters, b.parameters), (a.idle, b.idle)
    return Nodes(a.level, *(np.concatenate(pair, axis=-1) for pair in pairs))


def _good_guesses(tree: SubsetTree, count: int) -> Nodes:
    """A beam search, to give the first bound."""
    nodes = tree.root
    while not tree.is_leaf(nodes):
        nodes = _lowest(tree, tree.branch(tree.resolved(nodes), math.inf)[0], count)
    return nodes
