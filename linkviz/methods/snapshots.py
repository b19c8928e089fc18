"""The links that a snapshot stands for, with its weights, and never by way of the truth."""

from collections import Counter
from math import log

import numpy as np

from linkviz.methods.evidence.generation import Generation
from linkviz.methods.evidence.information import Information
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.weights import DenseWeights, ListedWeights, automatic_threshold
from linkviz.methods.outside_result import Snapshot
from linkviz.problem.graphs import clique_links
from linkviz.runtime import limits
from linkviz.runtime.arrays import Links

_WEIGHT = "weight"


def interpret(
    snapshot: Snapshot, variables: int, may_nest: bool = True
) -> tuple[Generation, Links]:
    """Without `may_nest`, every pair within any group is a link."""
    label = snapshot.label
    if snapshot.strings is not None:
        from linkviz.methods.clustering import groups_below_cut, linkage_tree  # loads SciPy

        information = Information.of_population(Population.of(snapshot.strings))
        tree = linkage_tree(information.population)
        groups = groups_below_cut(tree)
        found = Generation(
            label, groups, information, hierarchy=tree, converged=information.converged
        )
        return found, clique_links(groups)
    if snapshot.matrix is not None:
        weights = DenseWeights(variables, _WEIGHT, snapshot.matrix)
        threshold = automatic_threshold(weights.values())
        return Generation(label, None, weights, threshold), weights.links_from(threshold)
    if snapshot.groups is not None:
        if may_nest and _are_nested(snapshot.groups):
            return _of_family(label, snapshot.groups, variables)
        pairs = sum(len(group) * (len(group) - 1) // 2 for group in snapshot.groups)
        limits.require(pairs, limits.PAIRS, "pairs within groups")
        return Generation(label, snapshot.groups), clique_links(snapshot.groups)
    assert snapshot.links is not None
    if snapshot.link_weights is None or not len(snapshot.links):
        return Generation(label), snapshot.links
    listed = ListedWeights(variables, _WEIGHT, snapshot.links, snapshot.link_weights)
    if 2 * len(snapshot.links) == variables * (variables - 1):  # a matrix, written as a list
        threshold = automatic_threshold(listed.by_link)
        return Generation(label, None, listed, threshold), listed.links_from(threshold)
    return Generation(label, None, listed, float(listed.by_link.min())), snapshot.links


def _parents(groups: list[list[int]]) -> list[tuple[list[int], int]]:
    """Each group of two or more, with the size of the smallest larger one that holds it, or 0."""
    holders: dict[int, list[set[int]]] = {}
    found = []
    for group in sorted((group for group in groups if len(group) > 1), key=len, reverse=True):
        members = set(group)
        around = (other for other in reversed(holders.get(group[0], ())) if members < other)
        found.append((group, len(next(around, ()))))
        for variable in group:
            holders.setdefault(variable, []).append(members)
    return found


def _are_nested(groups: list[list[int]]) -> bool:
    return any(parent for _, parent in _parents(groups))


def _of_family(label: str, groups: list[list[int]], variables: int) -> tuple[Generation, Links]:
    """A pair weighs 1 over the size of the smallest group that holds it.

    The threshold is at the size whose groups last longest before they become part of others.
    """
    limits.require(variables, limits.DENSE_VARIABLES, "variables in nested groups")
    matrix, lasting = np.zeros((variables, variables)), Counter[int]()
    for group, parent in _parents(groups):  # the largest first
        matrix[np.ix_(group, group)] = 1 / len(group)
        lasting[len(group)] += round(1000 * len(group) * log((parent or variables) / len(group)))
    weights = DenseWeights(variables, "1 / group size", matrix)
    threshold = 1 / lasting.most_common(1)[0][0]
    return Generation(label, None, weights, threshold, family=groups), weights.links_from(threshold)
