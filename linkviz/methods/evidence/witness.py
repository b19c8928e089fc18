"""A witness: four strings that show a link, and the search that led to them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from linkviz.runtime.arrays import Bits, Ints, Links

MEMBERS_SHOWN = 7  # a figure names only the first few of a set, so no more are kept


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
    search: Ints | None = None  # a row for each test: its size, its answer and the members shown

    @property
    def halvings(self) -> list[Halving]:
        rows = () if self.search is None else self.search
        return [Halving(row[2:][: row[0]], int(row[0]), bool(row[1])) for row in rows]

    def string(self, variables: int) -> Bits:
        return np.unpackbits(self.packed, count=variables)

    def corners(self, variables: int) -> Bits:
        return corners(self.string(variables), np.array([self.variable]), np.array([self.partner]))


def flipped(string: Bits, variables: Ints) -> Bits:
    result = string.copy()
    result[variables] ^= 1
    return result


def corners(string: Bits, first: Ints, second: Ints) -> Bits:
    """A string with neither of two sets flipped, the first, the second, and both."""
    strings = np.tile(string, (4, 1))
    strings[1::2, first] ^= 1
    strings[2:, second] ^= 1
    return strings


def witnessed_pairs(witnesses: list[Witness]) -> Links:
    ends = [end for witness in witnesses for end in (witness.variable, witness.partner)]
    return np.array(ends, np.int64).reshape(-1, 2)
