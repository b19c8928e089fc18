"""The record of an LLLC run."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from linkviz.methods.lllc.matrices import CoAssociation
from linkviz.methods.run import Run
from linkviz.runtime.arrays import Bits, Floats, Ints


class Climb(NamedTuple):
    optimum: int  # where it ended, as a row of HighModals
    flips: Ints
    fitness: Floats  # at the start and after each flip


@dataclass(frozen=True, eq=False)
class Search:
    optima: Bits  # HighModals: each optimum once, in the order found
    repeats: Ints  # by optimum: how often it was reached
    fitness: Floats | None  # by optimum; None for optima that were given
    climbs: list[Climb]
    evaluations: int

    @property
    def is_exhaustive(self) -> bool:
        """So many climbs ended in so few optima that more would hardly find others."""
        return bool(self.repeats.sum() >= 10 * len(self.optima))

    def string_after(self, climb: int, flips: int) -> Bits:
        """Where a climber stood after some of its flips."""
        optimum, made, _ = self.climbs[climb]
        to_come = np.bincount(made[flips:], minlength=self.optima.shape[1])
        string: Bits = self.optima[optimum] ^ (to_come % 2).astype(np.uint8)
        return string


@dataclass(frozen=True, eq=False)
class Grouping:
    merges: Floats  # the dendrogram, as SciPy's linkage matrix
    leaves: Ints  # the variables in the dendrogram's order
    cut: float  # the height
    clusters: Ints  # by variable: its cluster below the cut
    groups: list[list[int]]  # sorted, and overlapping where variables are shared
    has_blocks: bool  # False where the optima show no block structure


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OptimaRun(Run):
    search: Search
    grouping: Grouping

    @property
    def optima(self) -> Bits:
        return self.search.optima

    @cached_property
    def coassociation(self) -> CoAssociation:
        return CoAssociation(self.optima)

    def coassociation_of(self, count: int | None, alone: bool = False) -> CoAssociation:
        """Of the first `count` optima or, if `alone`, of the last of those only."""
        count = len(self.optima) if count is None else count
        if count == len(self.optima) and not alone:
            return self.coassociation
        return CoAssociation(self.optima[max(count - 1, 0) if alone else 0 : count])

    @property
    def groups(self) -> list[list[int]]:
        return self.grouping.groups
