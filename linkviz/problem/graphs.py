"""Links as networkx graphs. networkx is slow to import, so it loads on first use."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from linkviz import limits
from linkviz.arrays import Links, link_tuples

if TYPE_CHECKING:
    import networkx as nx


def link_graph(variables: int, links: Links) -> nx.Graph[int]:
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(variables)
    graph.add_edges_from(link_tuples(links))
    return graph


def maximal_cliques(graph: nx.Graph[int]) -> list[list[int]]:
    """The overlapping groups of a graph. An unlinked variable is a group of its own."""
    import networkx as nx

    cliques = list(islice(nx.find_cliques(graph), limits.BLOCKS + 1))
    limits.require(len(cliques), limits.BLOCKS, "or more groups")
    return sorted(sorted(clique) for clique in cliques)
