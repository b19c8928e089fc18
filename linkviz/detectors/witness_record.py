"""The record of a run whose every link has a witness: LINC's and probing's."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkviz.arrays import Bits, Ints, Links
from linkviz.detectors.record import Run


class Halving(NamedTuple):
    """One test of a search: did flipping these variables change the fitness difference?"""

    shown: Ints  # the first few of them
    size: int
    changed: bool


class Witness(NamedTuple):
    """At this string the df of `variable` is `before`, and `after` once `partner` is flipped."""

    variable: int
    partner: int
    packed: Bits
    before: float
    after: float
    search: tuple[Halving, ...] = ()

    def string(self, variables: int) -> Bits:
        return np.unpackbits(self.packed, count=variables)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WitnessRun(Run):
    witnesses: list[Witness]  # by sighting


def witnessed_pairs(witnesses: list[Witness]) -> Links:
    return np.array([witness[:2] for witness in witnesses], np.int64).reshape(-1, 2)
