"""Links as graphs and groups. networkx is slow to import, so it loads on first use."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, combinations
from typing import TYPE_CHECKING

import numpy as np

from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits, Ints, Links, link_tuples

if TYPE_CHECKING:
    import networkx as nx


def link_graph(variables: int, links: Links) -> nx.Graph[int]:
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(variables)
    graph.add_edges_from(link_tuples(links))
    return graph


def components(variables: int, links: Links) -> Ints:
    """For each variable, the number of its connected component, in order of first member."""
    # Every start lays a problem out, and networkx takes 150 ms to load. At 10,000 variables it
    # then needs 62 ms where this needs 1.3 ms. The window never loads SciPy.
    root = np.arange(variables)
    while len(apart := (ends := root[links])[ends[:, 0] != ends[:, 1]]):
        root[apart.max(axis=1)] = apart.min(axis=1)
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]


def clique_links(groups: Sequence[Sequence[int]]) -> Links:
    """Every pair within each group, group after group."""
    limits.require(sum(len(g) * (len(g) - 1) // 2 for g in groups), limits.PAIRS, "links")
    pairs = chain.from_iterable(chain.from_iterable(combinations(group, 2) for group in groups))
    return np.fromiter(pairs, np.int64).reshape(-1, 2)


def members_by_label(labels: Ints) -> list[list[int]]:
    """The indices that share each label, in order of first member."""
    groups: dict[int, list[int]] = {}
    for index, label in enumerate(labels.tolist()):
        groups.setdefault(label, []).append(index)
    return list(groups.values())


def link_matrix(variables: int, links: Links) -> Bits:
    """The symmetric structure matrix, with 1 for a link."""
    matrix = np.zeros((variables, variables), np.uint8)
    i, j = links.T
    matrix[i, j] = matrix[j, i] = 1
    return matrix
