"""The limits that only results need."""

from collections.abc import Iterable

from linkviz.methods.outside_result import Snapshot
from linkviz.runtime import limits

TEXT_BYTES = 128_000_000  # numpy.savetxt takes 100 MB for a matrix of 2,000 variables
MATRIX_CELLS = 8_000**2  # over all generations: the largest consensus matrix, at half a gigabyte
GENERATIONS = 10_000  # more than a timeline has pixels


class Budget:
    """What a result holds so far, since many generations could fill the memory together."""

    def __init__(self) -> None:
        self.cells = self.bits = self.members = 0

    def spend(self, cells: int = 0, bits: int = 0, members: int = 0) -> None:
        self.cells += cells
        self.bits += bits
        self.members += members
        limits.require(self.cells, MATRIX_CELLS, "cells of matrices")
        limits.require(self.bits, limits.POPULATION_BITS, "bits of strings")
        limits.require(self.members, 2 * limits.PAIRS, "variables in links and groups")

    def spend_on(self, snapshots: Iterable[Snapshot]) -> None:
        for snapshot in snapshots:
            self.spend(
                0 if snapshot.matrix is None else snapshot.matrix.size,
                0 if snapshot.strings is None else snapshot.strings.size,
                sum(map(len, snapshot.groups or ()))
                + (0 if snapshot.links is None else snapshot.links.size),
            )
