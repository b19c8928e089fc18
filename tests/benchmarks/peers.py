"""The same algorithms as a careful user would write them on NumPy, SciPy and scikit-learn."""

import numpy as np
from scipy import special
from scipy.cluster import hierarchy
from scipy.spatial import distance
from scipy.spatial.distance import squareform
from sklearn.tree import DecisionTreeClassifier


class Traps:
    """Trap blocks of one order."""

    def __init__(self, problem):
        self.variables = problem.variables
        self.blocks = np.array([block.variables for block in problem.blocks])
        self.values = np.array(problem.blocks[0].outputs)
        self.holding = [self.blocks[problem.block_numbers_of(v)] for v in range(self.variables)]

    def differences(self, strings, variable):
        """From the variable's own blocks only, as linkviz does."""
        ones = strings[:, self.holding[variable]].sum(axis=2, dtype=int)
        after = ones + 1 - 2 * strings[:, [variable]].astype(int)
        return (self.values[ones] - self.values[after]).sum(axis=1)


def ili(traps, size, rng):
    strings = rng.integers(2, size=(size, traps.variables)).astype(np.float32)
    links = set()
    for variable in range(traps.variables):
        classes = np.unique(traps.differences(strings, variable), return_inverse=True)[1]
        for bit in 0, 1:  # the root is given, so each of its branches is a tree
            if (rows := strings[:, variable] == bit).any():
                tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
                tested = tree.fit(strings[rows], classes[rows]).tree_.feature
                links |= {
                    (min(variable, u), max(variable, u)) for u in tested[tested >= 0].tolist()
                }
    return links


def bisection(problem, rng):
    traps, truth = Traps(problem), set(problem.graph.edges)

    def passes(size):
        failures = successes = 0
        while failures < 2 and successes < 29:
            exact = ili(traps, size, rng) == truth
            successes, failures = successes + exact, failures + (not exact)
        return failures < 2

    low, high = 0, 1
    while not passes(high):
        low, high = high, 2 * high
    while high - low >= 2:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    return high


def lllc(problem, climbs, rng):
    """For separate blocks, all climbers at once. It is told the number of blocks."""
    traps = Traps(problem)
    block_of = np.argsort(traps.blocks.ravel()) // traps.blocks.shape[1]
    strings = rng.integers(2, size=(climbs, traps.variables), dtype=np.int8)
    moving = np.arange(climbs)
    while len(moving):
        bits = strings[moving]
        ones = bits[:, traps.blocks].sum(axis=2, dtype=np.int8)[:, block_of]
        gains = traps.values[ones + 1 - 2 * bits] - traps.values[ones]
        best, gaining = gains.argmax(axis=1), gains.max(axis=1) > 0
        moving = moving[gaining]
        strings[moving, best[gaining]] ^= 1
    distances = 1 - np.abs(np.corrcoef(np.unique(strings, axis=0).T))
    merges = hierarchy.linkage(squareform(distances.clip(0), checks=False), "complete")
    return hierarchy.fcluster(merges, len(traps.blocks), "maxclust")


def linkage_tree(strings):
    bits = strings.astype(np.float32)
    one, both = bits.mean(axis=0), bits.T @ bits / len(bits)
    shares = both, one[:, None] - both, one - both, 1 - one[:, None] - one + both
    joint = sum(special.entr(np.maximum(share, 0)) for share in shares)
    alone = special.entr(one) + special.entr(1 - one)
    distances = 1 - (alone[:, None] + alone - joint) / np.maximum(joint, 1e-9)
    return hierarchy.linkage(distance.squareform(distances.clip(0), checks=False), "average")
