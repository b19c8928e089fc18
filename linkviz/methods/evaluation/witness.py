"""Witnesses: strings on which flipping one variable changes the effect of flipping another."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.prober import Prober, packed
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.randomness import Stream, random_stream
from linkviz.runtime.arrays import Bits, Links

_CELLS_AT_ONCE = 1 << 20
_WITNESS_DRAWS = 1 << 20  # keeps the noise on these strings apart from that of any run
_NOISY_STRINGS = 64  # tried for each link under noise, where each costs many evaluations


def witnesses_in(
    fitness: Fitness, sample: Population, pairs: Links
) -> Iterator[tuple[int, Witness]]:
    """Test pairs on every string. Yields the index of each linked pair with its first witness."""
    batch = 1 + _CELLS_AT_ONCE // sample.size
    packed_string = cache(sample.packed_string)  # most witnesses are among the first few strings
    for start in range(0, len(pairs), batch):
        variables, partners = pairs[start : start + batch].T
        distinct, row = np.unique(variables, return_inverse=True)
        before = fitness.differences(sample, distinct).values[row]
        after, tolerance = fitness.differences(sample, variables, partners)
        changed = np.abs(before - after) > tolerance[:, None]
        for at in np.flatnonzero(changed.any(axis=1)).tolist():
            first = int(changed[at].argmax())
            ends = int(variables[at]), int(partners[at])
            effects = float(before[at, first]), float(after[at, first])
            yield start + at, Witness(*ends, packed_string(first), *effects)


class WitnessSearch:
    """Looks through some strings for witnesses, trying only as many as each link needs.

    Every witness holds on fresh evaluations too. It must run under the examiner's supervision.
    """

    def __init__(self, examiner: Examiner, strings: Bits) -> None:
        self._examiner = examiner
        self._strings = strings[:_NOISY_STRINGS] if examiner.fitness.behaviour.noise else strings
        self._stages: dict[int, Population] = {}

    @property
    def size(self) -> int:
        """How many strings a link that has no witness is tried on."""
        return len(self._strings)

    def find(self, links: Links) -> list[Witness | None]:
        if self._examiner.fitness.behaviour.noise:
            return [self._find_in_noise(*link) for link in links.tolist()]
        found: list[Witness | None] = [None] * len(links)
        start, end = 0, 8
        while start < self.size and not all(found):
            if start not in self._stages:
                self._stages[start] = Population.of(
                    self._strings[start:end], _WITNESS_DRAWS + start
                )
            wanted = [index for index, witness in enumerate(found) if not witness]
            stage = self._stages[start]
            for at, witness in witnesses_in(self._examiner.fitness, stage, links[wanted]):
                if self._examiner.confirm(witness):
                    self._examiner.suspect_rounding(witness)
                    found[wanted[at]] = witness
            start, end = end, 4 * end
        return found

    def _find_in_noise(self, variable: int, partner: int) -> Witness | None:
        prober = Prober(self._examiner)
        tries = (prober.witness(packed(string), variable, partner) for string in self._strings)
        return next(filter(None, tries), None)


def varied_strings(size: int, variables: int, seed: int | None) -> Bits:
    """Strings of every density, which reach the all-ones and all-zeros corners of wide blocks."""
    rng = random_stream(seed, Stream.CHECKS)
    density = rng.beta(0.5, 0.5, (size, 1)).astype(np.float32)
    density[::2] = 0.5
    density[1:4:2] = np.array([[1.0], [0.0]])
    return (rng.random((size, variables), np.float32) < density).view(np.uint8)
