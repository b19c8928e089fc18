"""Slow and obvious versions of the algorithms, to hold the fast ones against."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import log2

import numpy as np


def fitness(problem, string):
    """In exact arithmetic."""
    total = Fraction(0)
    for block in problem.blocks:
        bits = [int(string[v]) ^ (v in block.negated) for v in block.variables]
        index = int("".join(map(str, bits)), 2) if block.is_table else sum(bits)
        total += Fraction(block.weight) * Fraction(block.outputs[index])
    return total


def flip(string, *variables):
    return [bit ^ (v in variables) for v, bit in enumerate(string)]


def all_strings(variables):
    return np.array(list(product((0, 1), repeat=variables)))


def second_differences(problem):
    """By pair: what flipping one does to the effect of the other, on every string."""
    size = problem.variables
    values = problem.evaluate(all_strings(size)).reshape((2,) * size)
    return {
        (i, j): np.diff(np.diff(values, axis=i), axis=j) for i, j in combinations(range(size), 2)
    }


def true_links(problem):
    return [
        pair for pair, change in second_differences(problem).items() if abs(change).max() > 1e-9
    ]


def entropy(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def gain(rows, variable):
    sides = [[label for string, label in rows if string[variable] == bit] for bit in (0, 1)]
    left = sum(len(side) / len(rows) * entropy(side) for side in sides)
    return entropy([label for _, label in rows]) - left


def id3(rows, candidates):
    """The variables that a tree tests, on rows of (string, label)."""
    varying = [v for v in candidates if len({string[v] for string, _ in rows}) == 2]
    if len({label for _, label in rows}) < 2 or not varying:
        return set()
    gains = {v: gain(rows, v) for v in varying}
    best = min(v for v in varying if gains[v] >= max(gains.values()) - 1e-11)
    return {best} | _below(rows, best, candidates)


def _below(rows, variable, candidates):
    sides = ([row for row in rows if row[0][variable] == bit] for bit in (0, 1))
    return set().union(*(id3(side, candidates) for side in sides))


def tree_of(problem, strings, variable, candidates):
    rows = [
        (s, round(fitness(problem, s) - fitness(problem, flip(s, variable)), 9)) for s in strings
    ]
    return _below(rows, variable, candidates)


def ili(problem, strings):
    everyone = range(problem.variables)
    found = ((v, u) for v in everyone for u in tree_of(problem, strings, v, everyone))
    return sorted({(min(pair), max(pair)) for pair in found})


def original_ili(problem, strings, order):
    left, groups = set(range(problem.variables)), []
    for variable in order:
        if variable in left:
            groups.append(sorted({variable} | tree_of(problem, strings, variable, sorted(left))))
            left -= set(groups[-1])
    return groups


def is_witness(problem, string, i, j):
    f = [fitness(problem, flip(string, *flipped)) for flipped in ((), (i,), (j,), (i, j))]
    return abs(f[0] - f[1] - f[2] + f[3]) > 1e-9


def linc(problem, strings):
    pairs = combinations(range(problem.variables), 2)
    return [pair for pair in pairs if any(is_witness(problem, s, *pair) for s in strings)]


def climb(problem, string):
    while True:
        here = fitness(problem, string)
        gains = [round(fitness(problem, flip(string, v)) - here, 9) for v in range(len(string))]
        if max(gains) <= 0:
            return string
        string = flip(string, gains.index(max(gains)))


def similarity(optima, k, q):
    size = range(len(optima[0]))
    counts = np.array([[sum(o[i] == k and o[j] == q for o in optima) for j in size] for i in size])
    return counts / max(counts.max(), 1)
