"""Witnesses: strings on which flipping one variable changes the effect of flipping another."""

import numpy as np

from linkviz.arrays import Bits, Ints, Links
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.population import Population
from linkviz.detectors.randomness import Stream, random_stream

NONE = -1
_CELLS_AT_ONCE = 1 << 20
_WITNESS_DRAWS = 1 << 20  # keeps the noise on these strings apart from that of any run


class WitnessSearch:
    """Looks through some strings for witnesses, trying only as many as each link needs."""

    def __init__(self, fitness: Fitness, strings: Bits) -> None:
        self._fitness = fitness
        self._strings = strings
        self._stages: dict[int, Population] = {}

    def first_witnesses(self, links: Links) -> Ints:
        """For each link, the first of the strings that is its witness, or NONE."""
        found = np.full(len(links), NONE)
        start, end = 0, 4
        while start < len(self._strings) and len(open_links := np.flatnonzero(found == NONE)):
            if start not in self._stages:
                self._stages[start] = Population.of(self._strings[start:end], _WITNESS_DRAWS + start)
            stage = self._stages[start]
            for part in np.array_split(open_links, 1 + len(open_links) * stage.size // _CELLS_AT_ONCE):
                variables, partners = links[part].T
                plain, _ = self._fitness.differences(stage, variables)
                flipped, tolerance = self._fitness.differences(stage, variables, partners)
                changed = np.abs(plain - flipped) > tolerance[:, None]
                found[part] = np.where(changed.any(axis=1), start + changed.argmax(axis=1), NONE)
            start, end = end, 4 * end
        return found


def varied_strings(size: int, variables: int, seed: int | None) -> Bits:
    """Strings of every density, which reach the all-ones and all-zeros corners of wide blocks."""
    rng = random_stream(seed, Stream.CHECKS)
    density = rng.beta(0.5, 0.5, (size, 1)).astype(np.float32)
    return (rng.random((size, variables), np.float32) < density).view(np.uint8)
