"""Nested masks for optimal mixing: every cluster of a tree but its root and its leaves."""

import numpy as np

from linkviz.methods.clustering import merges_of
from linkviz.methods.evidence.population import Population
from linkviz.optimisers.linkage import Masks
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.compiled import compiled

_ALIKE = 1e-9  # a distance that is 0 but for rounding


def masks_of_tree(strings: Bits, rng: np.random.Generator) -> Masks:
    """Few strings make many ties, which must not fall the same way every time."""
    order = rng.permutation(strings.shape[1])
    return Masks(*_clusters(merges_of(Population.of(strings.take(order, axis=1))), order))


def masks_of_neighbours(variables: int, rng: np.random.Generator) -> Masks:
    """The stretches that come of cutting the string at random, and each part again."""
    stretches, uncut = [], [(0, variables)]
    for share in rng.random(variables - 1).tolist():
        start, size = uncut.pop()
        left = 1 + int(share * (size - 1))
        parts = [part for part in [(start, left), (start + left, size - left)] if part[1] > 1]
        stretches += parts
        uncut += parts
    return Masks(np.arange(variables), *np.array(stretches, np.int64).reshape(-1, 2).T.copy())


@compiled
def _clusters(merges: Floats, order: Ints) -> tuple[Ints, Ints, Ints]:
    """Where two clusters merge at no distance, only their union is of use."""
    leaves, masks = len(order), 0
    members, starts, sizes = order.copy(), np.empty(leaves, np.int64), np.empty(leaves, np.int64)
    start_of = np.zeros(leaves, np.int64)  # by merge
    for merge in range(leaves - 2, -1, -1):
        start = start_of[merge]
        for side in range(2):
            node = np.int64(merges[merge, side])
            if node < leaves:
                members[start], size = order[node], 1
            else:
                start_of[node - leaves], size = start, int(merges[node - leaves, 3])
                if merges[merge, 2] > _ALIKE:
                    starts[masks], sizes[masks] = start, size
                    masks += 1
            start += size
    return members, starts[:masks], sizes[:masks]
