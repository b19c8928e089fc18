"""The largest count of optima in which one bit is 0 and another is 1, as optima are added."""

import numpy as np

from linkviz.runtime.arrays import Bits, Ints
from linkviz.runtime.compiled import compiled


@compiled
def most_disagreements(optima: Bits) -> Ints:
    """Among the first 0, 1, 2… of them. All cost no more than the last alone."""
    size, variables = optima.shape
    most, counts = np.zeros(size + 1, np.int64), np.empty(variables, np.int32)
    for i in range(variables):
        counts[:], largest = 0, np.int32(0)
        for added in range(size):
            optimum = optima[added]
            if not optimum[i]:
                for j in range(variables):
                    counts[j] = count = np.int32(counts[j] + optimum[j])
                    largest = max(largest, count)
            most[added + 1] = max(most[added + 1], largest)
    return most
