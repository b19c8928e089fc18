"""The maximal cliques of a graph, by Bron and Kerbosch's search with a pivot.

Sets of variables are the bits of an integer. networkx would need gigabytes for a dense graph.
"""

from collections.abc import Iterator

import numpy as np

from linkviz.runtime import limits
from linkviz.runtime.arrays import Links
from linkviz.runtime.errors import InputError

_MOST_STEPS = 10_000_000  # sets compared, since few groups can still take very long to find


def maximal_cliques(variables: int, links: Links) -> list[list[int]]:
    """The overlapping groups of a graph. An unlinked variable is a group by itself."""
    cliques, members = [], 0
    for clique in _search(_neighbours(variables, links)):
        cliques.append(sorted(clique))
        limits.require(len(cliques), limits.BLOCKS, "or more groups")
        limits.require(members := members + len(clique), limits.PAIRS, "or more members of groups")
    return sorted(cliques)


def _neighbours(variables: int, links: Links) -> list[int]:
    rows = np.zeros((variables, variables // 8 + 1), np.uint8)
    for one, other in links.T, links.T[::-1]:
        np.bitwise_or.at(rows, (one, other >> 3), 1 << (other & 7).astype(np.uint8))
    return [int.from_bytes(row.tobytes(), "little") for row in rows]


def _search(neighbours: list[int]) -> Iterator[list[int]]:
    everyone, steps = (1 << len(neighbours)) - 1, 0
    clique: list[int] = []
    # For each depth: those that may join, those already tried, and those still to try.
    stack = [(everyone, 0, everyone)]
    while stack:
        candidates, tried, untried = stack.pop()
        if not untried:
            continue
        bit = 1 << (variable := untried.bit_length() - 1)
        clique[len(stack) :] = [variable]
        stack.append((candidates ^ bit, tried | bit, untried ^ bit))
        candidates, tried = candidates & neighbours[variable], tried & neighbours[variable]
        if candidates:
            pivot, compared = _pivot(neighbours, candidates, tried)
            stack.append((candidates, tried, candidates ^ candidates & neighbours[pivot]))
            if (steps := steps + compared) > _MOST_STEPS:
                raise InputError("These links overlap in too many ways to list them as groups.")
        elif not tried:
            yield clique


def _pivot(neighbours: list[int], candidates: int, tried: int) -> tuple[int, int]:
    """A variable that is linked to all candidates but one, or else to most. And the steps taken."""
    enough, most, best, steps = candidates.bit_count() - 1, -1, 0, 0
    for rest in tried, candidates:
        while rest and most < enough:
            rest ^= 1 << (variable := rest.bit_length() - 1)
            steps += 1
            if (linked := (candidates & neighbours[variable]).bit_count()) > most:
                most, best = linked, variable
    return best, steps
