"""A set of local optima with the climbs that reached them, and a dendrogram of the variables."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.runtime.arrays import Bits, Floats, Ints

NO_CUT = -np.inf  # of a hierarchy whose every cluster is used
_REPEATS_WHEN_EXHAUSTED = 10  # climbs an optimum, on average


class Climb(NamedTuple):
    optimum: int  # where it ended, as a row of the optima
    flips: Ints
    fitness: Floats  # at the start and after each flip


@dataclass(frozen=True, eq=False)
class Optima:
    strings: Bits  # the LLLC paper's HighModals: each optimum once, in the order found
    repeats: Ints  # by optimum: how often it was reached
    fitness: Floats | None  # by optimum; None for optima that were given
    climbs: list[Climb]

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def is_exhaustive(self) -> bool:
        """So many climbs ended in so few optima that more would hardly find others."""
        return bool(self.repeats.sum() >= _REPEATS_WHEN_EXHAUSTED * len(self))

    @cached_property
    def coassociation(self) -> CoAssociation:
        return CoAssociation(self.strings)

    def coassociation_of(self, count: int | None, alone: bool = False) -> CoAssociation:
        """Of the first `count` optima or, if `alone`, of the last of those only."""
        count = len(self) if count is None else count
        if count == len(self) and not alone:
            return self.coassociation
        if alone:
            return CoAssociation(self.strings[max(count - 1, 0) : count], 1)
        return CoAssociation(self.strings[:count], self.coassociation.most_disagreements[count])

    def string_after(self, climb: int, flips: int) -> Bits:
        """Where a climber stood after some of its flips."""
        optimum, made, _ = self.climbs[climb]
        to_come = np.bincount(made[flips:], minlength=self.strings.shape[1])
        string: Bits = self.strings[optimum] ^ (to_come % 2).astype(np.uint8)
        return string


@dataclass(frozen=True, eq=False)
class Hierarchy:
    merges: Floats  # the dendrogram, as SciPy's linkage matrix
    leaves: Ints  # the variables in the dendrogram's order
    cut: float  # the height
    clusters: Ints  # by variable: its cluster below the cut
    has_blocks: bool  # False where no cut gives a block structure
    made: int | None = None  # how many of the merges to show; None for all

    def members(self, node: int) -> list[int]:
        """The variables under a node: a leaf's number, or the number of leaves plus a merge's."""
        start, size = self._spans[node]
        return sorted(self.leaves[start : start + size].tolist())

    @property
    def family(self) -> list[Ints]:
        """The clusters that merges make, each as it lies among the leaves."""
        return [
            self.leaves[start : start + size] for start, size in self._spans[len(self.leaves) :]
        ]

    @property
    def standing(self) -> list[list[int]]:
        """The clusters of two or more, once `made` merges are."""
        leaves, made = len(self.leaves), len(self.merges[: self.made])
        merged = set(self.merges[:made, :2].ravel().astype(int).tolist())
        return [self.members(node) for node in range(leaves, leaves + made) if node not in merged]

    @cached_property
    def _spans(self) -> list[tuple[int, int]]:
        """By node: its first place among the leaves, and its size."""
        spans = [(place, 1) for place in np.argsort(self.leaves).tolist()]
        for one, other, _, size in self.merges.astype(int).tolist():
            spans.append((min(spans[one][0], spans[other][0]), size))
        return spans
