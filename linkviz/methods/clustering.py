"""The linkage tree of a population: average linkage on mutual information, and where to cut it."""

import numpy as np
from scipy.cluster import hierarchy

from linkviz.methods.evaluation.information_kernel import information_distances
from linkviz.methods.evidence.optima import Hierarchy
from linkviz.methods.evidence.population import Population
from linkviz.problem.graphs import members_by_label
from linkviz.runtime.arrays import Floats

_CHANCE_MARGIN = 6  # added to the chi-squared that the likeliest of all unrelated pairs reaches


def merges_of(population: Population) -> Floats:
    """As SciPy's linkage matrix, with 1 − the mean similarity as the height."""
    rows = np.ascontiguousarray(population.columns.T)
    if spare := -population.size % 64:  # a random population has bits past its last string
        rows = rows.copy()
        rows[:, -1] &= np.uint64(2 ** (64 - spare) - 1)
    if len(rows) < 2:
        return np.zeros((0, 4))
    merges: Floats = hierarchy.linkage(information_distances(rows, population.size), "average")
    return merges


def linkage_tree(population: Population) -> Hierarchy:
    merges, variables = merges_of(population), population.columns.shape[1]
    if variables < 2:
        return Hierarchy(merges, np.zeros(1, int), 0.0, np.zeros(1, int), True)
    # Two unrelated bits have 2n·MI, in nats, distributed as chi-squared, and about one bit or more
    # of joint entropy.
    chance = (4 * np.log(variables) + _CHANCE_MARGIN) / (2 * population.size * np.log(2)) / 2
    similarity = np.append(1 - merges[:, 2], 0)
    # As ratios, since a population that is still mixing has blocks of all strengths.
    gaps = -np.diff(np.log(np.maximum(similarity, min(chance, 0.99))))
    last = int(gaps.argmax())
    has_blocks = bool(gaps[last] > 0)
    # With no blocks, the cut lies below every merge.
    cut = 1 - similarity[last : last + 2].mean() if has_blocks else merges[0, 2] / 2 - 1e-9
    clusters = hierarchy.fcluster(merges, cut, "distance").astype(np.int64) - 1
    return Hierarchy(merges, hierarchy.leaves_list(merges), float(cut), clusters, has_blocks)


def groups_below_cut(tree: Hierarchy) -> list[list[int]]:
    return sorted(members_by_label(tree.clusters))
