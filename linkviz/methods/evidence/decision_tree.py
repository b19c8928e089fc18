"""A decision tree to look at: its nodes, their strings, and the gains behind each choice."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linkviz.methods.evidence.population import Population
from linkviz.runtime.arrays import Bits, Flags, Floats, Ints

LEAF = -1
TIE = 1e-12  # gains closer than this are equal
_ZERO_DF = 1e-11  # of the largest df; a mean under it is rounding


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are numbered in preorder, the 0 branch first. All arrays but `rows` go by node."""

    tests: Ints  # a variable, or LEAF
    parent: Ints  # −1 for the root
    depth: Ints
    start: Ints  # a node's strings are rows[start : start + size]
    size: Ints
    rows: Ints

    def rows_of(self, node: int) -> Ints:
        return self.rows[self.start[node] : self.start[node] + self.size[node]]

    def branch(self, node: int) -> int:
        """The value of the parent's variable that leads to `node`."""
        return int(self.parent[node] != node - 1)

    def branch_sums(self, values: Flags) -> Ints:
        """By node: the sum over itself and all the nodes below it."""
        sums = values.astype(np.int64)
        for depth in range(self.depth.max(), 0, -1):
            level = self.depth == depth
            np.add.at(sums, self.parent[level], sums[level])
        return sums

    def path(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]


def entropy(counts: Ints | Floats) -> Floats:
    """The entropy, in bits, of the class counts along the first axis."""
    shares = counts / np.maximum(counts.sum(axis=0), 1e-300)
    bits: Floats = 0.0 - (shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=0)
    return bits


def gains(strings: Bits, classes: Ints) -> Floats:
    """Each variable's information gain on some strings. NaN where it is constant in them."""
    if not len(strings):
        return np.full(strings.shape[1], np.nan)
    order = np.argsort(classes)
    _, starts, sizes = np.unique(classes[order], return_index=True, return_counts=True)
    return _gains(np.add.reduceat(strings[order], starts, axis=0, dtype=np.int64), sizes)


def gains_in(sample: Population, rows: Ints, classes: Ints) -> Floats:
    """The same from packed strings, which is quicker for many variables."""
    if not len(rows):
        return np.full(sample.columns.shape[1], np.nan)
    present, sizes = np.unique(classes, return_counts=True)
    return _gains(np.array([sample.ones_in(rows[classes == one]) for one in present]), sizes)


def _gains(ones: Ints, sizes: Ints) -> Floats:
    share = ones.sum(axis=0) / sizes.sum()
    gain = entropy(sizes) - share * entropy(ones) - (1 - share) * entropy(sizes[:, None] - ones)
    return np.where((share > 0) & (share < 1), np.maximum(gain, 0), np.nan)


@dataclass(frozen=True, eq=False)
class StepDetail:
    """Everything that one perturbation saw, string by string."""

    step: int
    variable: int
    fitness: Floats
    differences: Floats
    tolerance: float
    classes: Ints  # numbered from 0 in rising order of df
    candidates: Flags  # the variables that the tree may test
    tree: Tree

    @property
    def class_values(self) -> Floats:
        """The mean df of each class, with rounding noise about zero removed."""
        means = np.bincount(self.classes, self.differences) / np.bincount(self.classes)
        return np.where(np.abs(means) < _ZERO_DF * np.abs(means).max(), 0.0, means)
