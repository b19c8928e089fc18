"""A weight for each pair of variables. A large matrix is computed a part at a time, when asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from linkviz.methods.evidence.optima import Optima
from linkviz.runtime import limits
from linkviz.runtime.arrays import NO_LINKS, Floats, Ints, Links, link_keys

_CELLS_AT_ONCE = 1 << 22
_SPARSE = 0.25  # with this share of weights at exactly 0, every larger one is meant as a link


@dataclass(frozen=True, eq=False)
class Weights:
    variables: int
    name: str  # of the measure, such as "|φ|"
    is_stored: ClassVar[bool] = False  # rather than worked out from strings

    def block(self, rows: Ints, columns: Ints) -> Floats:
        raise NotImplementedError

    def strips(self) -> Iterator[tuple[Ints, Floats]]:
        """All rows, a few at a time, with 0 on the diagonal."""
        everyone = np.arange(self.variables)
        for rows in np.array_split(everyone, 1 + self.variables**2 // _CELLS_AT_ONCE):
            strip = self.block(rows, everyone)
            strip[np.arange(len(rows)), rows] = 0
            yield rows, strip

    def matrix(self) -> Floats:
        return np.concatenate([strip for _, strip in self.strips()])

    def values(self) -> Floats:
        """Each pair's weight, but for pairs that are left out because they weigh 0."""
        above = (strip[np.arange(self.variables) > rows[:, None]] for rows, strip in self.strips())
        return np.concatenate(list(above))

    def of(self, links: Links) -> Floats:
        """For sorted links."""
        parts = []
        for rows, strip in self.strips():
            start, end = np.searchsorted(links[:, 0], [rows[0], rows[-1] + 1])
            parts.append(strip[links[start:end, 0] - rows[0], links[start:end, 1]])
        return np.concatenate(parts)

    def links_from(self, threshold: float) -> Links:
        """The pairs that weigh at least this much, sorted."""
        parts, found = [NO_LINKS], 0
        for rows, strip in self.strips():
            row, column = np.nonzero(
                (strip >= threshold) & (np.arange(self.variables) > rows[:, None])
            )
            parts.append(np.stack([rows[row], column], axis=1))
            limits.require(found := found + len(row), limits.PAIRS, "links at this threshold")
        return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class DenseWeights(Weights):
    whole: Floats
    is_stored = True

    def block(self, rows: Ints, columns: Ints) -> Floats:
        return self.whole.take(rows, axis=0).take(columns, axis=1)


@dataclass(frozen=True, eq=False)
class Correlations(Weights):
    """|φ|, which is 0 for a bit that never varies."""

    optima: Optima

    def block(self, rows: Ints, columns: Ints) -> Floats:
        # Rounded, so that a threshold parts the same pairs however the rows are batched.
        return np.nan_to_num(np.abs(self.optima.coassociation.phi(rows, columns))).round(12)


@dataclass(frozen=True, eq=False)
class ListedWeights(Weights):
    """Those of some sorted links. Every other pair weighs 0."""

    links: Links
    by_link: Floats
    is_stored = True

    def block(self, rows: Ints, columns: Ints) -> Floats:
        row_of, column_of = np.full((2, self.variables), -1)
        row_of[rows], column_of[columns] = np.arange(len(rows)), np.arange(len(columns))
        block = np.zeros((len(rows) + 1, len(columns) + 1))  # the last ones take what is left out
        for one, other in self.links.T, self.links.T[::-1]:
            block[row_of[one], column_of[other]] = self.by_link
        return block[:-1, :-1]

    def values(self) -> Floats:
        return self.by_link

    def of(self, links: Links) -> Floats:
        keys = link_keys(links)
        places = np.searchsorted(self._keys, keys)
        return np.where(self._keys[places] == keys, np.append(self.by_link, 0)[places], 0)

    def links_from(self, threshold: float) -> Links:
        return (
            self.links[self.by_link >= threshold]
            if threshold > 0
            else super().links_from(threshold)
        )

    @cached_property
    def _keys(self) -> Ints:
        return np.append(link_keys(self.links), np.iinfo(np.int64).max)


def automatic_threshold(weights: Floats) -> float:
    """The least weight above the split that best parts low from high, by Otsu's method."""
    rising = np.sort(weights)
    if not len(rising):
        return 1.0
    if rising[-1] > 0 and (rising[0] == rising[-1] or np.mean(rising == 0) >= _SPARSE):
        return float(rising[rising > 0][0])
    below = np.arange(1, len(rising))
    gap = np.cumsum(rising - rising.mean())[:-1]
    parted = np.where(np.diff(rising) > 0, gap**2 / (below * below[::-1]), 0)
    return float(rising[parted.argmax() + 1] if parted.any() else rising[-1] + 1)
