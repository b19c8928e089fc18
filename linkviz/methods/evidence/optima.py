"""A set of local optima with the climbs that reached them, and a dendrogram of the variables."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.runtime.arrays import Bits, Floats, Ints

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
        return CoAssociation(self.strings[max(count - 1, 0) if alone else 0 : count])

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
