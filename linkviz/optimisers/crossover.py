"""Which variables a child takes from its second parent, under each model of linkage."""

import numpy as np

from linkviz.optimisers.linkage import Linkage
from linkviz.runtime.arrays import Flags, Ints
from linkviz.runtime.compiled import compiled


def crossover_masks(linkage: Linkage, differs: Flags, rng: np.random.Generator) -> Flags:
    """`differs` says, by child and variable, whether its parents differ."""
    size, variables = differs.shape
    if linkage.kind == "positions":
        return np.arange(variables) >= rng.integers(1, max(variables, 2), size=(size, 1))
    masks = rng.integers(2, size=differs.shape, dtype=bool)
    members, starts, sizes = linkage.masks
    if len(sizes):
        by_variable = np.argsort(members, kind="stable")
        first_use = np.searchsorted(members[by_variable], np.arange(variables + 1))
        holders = np.arange(len(sizes)).repeat(sizes)[by_variable]
        coins = rng.integers(2, size=(size, len(sizes)), dtype=bool)
        firsts = rng.integers(len(sizes), size=(size,))
        _swap_groups(members, starts, sizes, first_use, holders, differs, coins, firsts, masks)
    return masks


@compiled
def _swap_groups(
    members: Ints,
    starts: Ints,
    sizes: Ints,
    first_use: Ints,
    holders: Ints,
    differs: Flags,
    coins: Flags,
    firsts: Ints,
    masks: Flags,
) -> None:
    """Groups that share a variable in which the parents differ go together, or one would be cut.

    Such a cluster stops at half of all groups, so that even a dense model recombines.
    """
    groups, variables = len(sizes), differs.shape[1]
    queue = np.empty(groups, np.int64)
    group_seen, variable_seen = np.zeros(groups, np.int64), np.zeros(variables, np.int64)
    for child in range(len(masks)):
        mark = child + 1
        for offset in range(groups):
            first = (firsts[child] + offset) % groups
            if group_seen[first] == mark:
                continue
            queue[0], group_seen[first], done, queued = first, mark, 0, 1
            while done < queued:
                start = starts[queue[done]]
                for variable in members[start : start + sizes[queue[done]]]:
                    if variable_seen[variable] == mark:
                        continue
                    variable_seen[variable], masks[child, variable] = mark, coins[child, first]
                    for other in holders[first_use[variable] : first_use[variable + 1]]:
                        is_free = group_seen[other] != mark and 2 * queued < groups
                        if is_free and differs[child, variable]:
                            queue[queued], group_seen[other] = other, mark
                            queued += 1
                done += 1
