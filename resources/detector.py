"""A linkage detector for linkviz. Each time you save this file, it runs again."""

import numpy as np


def detect(fitness, rng, population=30, tolerance=1e-9):
    """Link two variables when flipping one changes the effect of flipping the other.

    fitness(strings) takes an (n, fitness.variables) array of 0 and 1, and returns n values.
    Yield all the links so far, once a step. Variables count from 0.
    """
    strings = rng.integers(2, size=(population, fitness.variables))
    flip = np.eye(fitness.variables, dtype=int)
    base = fitness(strings)
    effect = [fitness(strings ^ flip[i]) - base for i in range(fitness.variables)]
    links = []
    for i in range(fitness.variables):
        for j in range(i + 1, fitness.variables):
            together = fitness(strings ^ flip[i] ^ flip[j]) - base
            if np.abs(together - effect[i] - effect[j]).max() > tolerance:
                links.append((i, j))
        yield links
