"""Normalised mutual information of bits, from popcounts and a table of x·log x."""

import numpy as np

from linkviz.runtime.arrays import Floats, Words
from linkviz.runtime.compiled import compiled, popcount


@compiled
def information_distances(rows: Words, size: int) -> Floats:
    """1 − MI(i, j) / H(i, j) for all pairs, in SciPy's condensed form. rows[v] packs variable v."""
    variables, words = rows.shape
    entropy = np.zeros(size + 1)  # of one outcome, by its count
    for count in range(1, size + 1):
        entropy[count] = -count / size * np.log2(count / size)
    ones = np.zeros(variables, np.int64)
    for variable in range(variables):
        for word in range(words):
            ones[variable] += popcount(rows[variable, word])
    alone = entropy[ones] + entropy[size - ones]
    distances, at = np.empty(variables * (variables - 1) // 2), 0
    for i in range(variables):
        for j in range(i + 1, variables):
            both = 0
            for word in range(words):
                both += popcount(rows[i, word] & rows[j, word])
            neither = size - ones[i] - ones[j] + both
            joint = (
                entropy[both] + entropy[neither] + entropy[ones[i] - both] + entropy[ones[j] - both]
            )
            shared = (alone[i] + alone[j] - joint) / joint if joint > 0 else 0.0
            distances[at] = 1 - min(max(shared, 0.0), 1.0)
            at += 1
    return distances
