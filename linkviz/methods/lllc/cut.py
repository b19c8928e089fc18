"""Where to cut the dendrogram when nobody says how many blocks there are."""

from math import log, sqrt
from typing import NamedTuple

from linkviz.methods.lllc.statistics import ALIKE, FEW_OPTIMA, Singles
from linkviz.runtime.arrays import Floats

_SAME_BLOCK = 0.6  # of the correlation within two clusters, that between them must reach
_CHANCE_MARGIN = 1.3  # times the largest correlation that chance gives among so many variables


class _Cluster(NamedTuple):
    total: Singles  # of its members' rows, each turned to agree with the others
    size: int
    square: float  # of the length of `total`

    @property
    def within(self) -> float:
        """The mean correlation of its pairs."""
        return (self.square - self.size) / max(self.size * (self.size - 1), 1)


def merges_within_blocks(bits: Singles, merges: Floats) -> int:
    """How many of the dendrogram's merges to keep: the number that best parts true from false.

    A merge is true when the two clusters correlate beyond chance, and nearly as much as their own
    members do. Neighbouring blocks correlate too, but far less than that.
    """
    variables, optima = bits.shape
    error = 1 / sqrt(optima)
    chance = _CHANCE_MARGIN * sqrt(2 * log(variables + 20)) * error
    needed = ALIKE if optima < FEW_OPTIMA else min(chance, ALIKE)
    clusters = [_Cluster(row, 1, 1.0) for row in bits]
    tally = best = kept = 0
    for number, pair in enumerate(merges[:, :2].astype(int).tolist(), start=1):
        one, other = clusters[pair[0]], clusters[pair[1]]
        dot = float(one.total @ other.total)
        between, within = abs(dot) / (one.size * other.size), max(one.within, other.within)
        beyond_chance = abs(dot) >= needed * sqrt(one.square * other.square)
        comparable = between >= _SAME_BLOCK * (within - 2 * error * (1 - within**2))
        tally += 1 if beyond_chance and comparable else -1
        if tally >= best:
            best, kept = tally, number
        total = one.total + other.total if dot > 0 else one.total - other.total
        square = one.square + other.square + 2 * abs(dot)
        clusters.append(_Cluster(total, one.size + other.size, square))
    return kept
