"""The one question that probing asks: does flipping one set change the effect of another?"""

from typing import NamedTuple

import numpy as np

from linkviz.arrays import Bits, Floats, Ints
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.probe_kernel import block_interaction, corner_keys
from linkviz.detectors.randomness import Stream, random_stream
from linkviz.detectors.settings import Settings

_SIGMAS = 7  # a change must stand this far out of the noise
_REPEATS = 32
_ANY_VARIABLE = np.zeros(1, np.int64)


class Effect(NamedTuple):
    before: float  # the df of the first set
    after: float  # the same, with the second set flipped
    changed: bool


class Prober:
    """Remembers the strings it has paid for, since successive tests share most of theirs."""

    def __init__(self, fitness: Fitness, settings: Settings) -> None:
        self.noise_seen = 0.0  # the standard deviation of repeated evaluations
        self._fitness = fitness
        self._noise = settings.noise
        self._rng = random_stream(settings.seed, Stream.NOISE)
        self._tolerance = settings.tolerance or 0.0
        self._tags = np.random.default_rng(0).bit_generator.random_raw(fitness.variables)
        self._known: dict[np.int64, float] = {}  # f by hash; with blocks, only the noise on it

    def check_repeatable(self, string: Bits) -> None:
        """Evaluate a string twice. If the values differ, measure the noise and allow for it."""
        if not self.noise_seen:
            one, other = self._pay([string, string])
            rounding = self._rounding() if self._fitness.is_black_box else 0
            if abs(one - other) > rounding:
                repeats = [one, other, *self._pay([string] * _REPEATS)]
                self.noise_seen = float(np.std(repeats, ddof=1))
                self._tolerance = max(self._tolerance, _SIGMAS * 2 * self.noise_seen)
        self._known.clear()

    def test(self, string: Bits, first: Ints, second: Ints) -> Effect:
        keys = corner_keys(self._tags, string, first, second)
        known = self._known
        if unpaid := [corner for corner in range(4) if keys[corner] not in known]:
            strings = [string] * len(unpaid)
            if self._fitness.is_black_box:
                sets = [first[:0], first, second, np.concatenate([first, second])]
                strings = [flipped(string, sets[corner]) for corner in unpaid]
            known.update(zip([keys[corner] for corner in unpaid], self._pay(strings), strict=True))
        before = known[keys[0]] - known[keys[1]]
        change = known[keys[2]] - known[keys[3]] - before
        if self._fitness.is_black_box:
            rounding = self._rounding()
        else:
            blocks = self._fitness.shortcut
            exact, exact_change, rounding = block_interaction(
                *blocks.tables, blocks.block_rounding, string, first, second
            )
            before, change = before + exact, change + exact_change
        return Effect(before, before + change, abs(change) > max(rounding, self._tolerance))

    def _rounding(self) -> float:
        return float(self._fitness.tolerance(_ANY_VARIABLE)[0])

    def _pay(self, strings: list[Bits]) -> list[float]:
        values: Floats | float = 0.0
        if self._fitness.is_black_box:
            values = self._fitness.evaluate(np.array(strings))
        else:
            self._fitness.evaluations += len(strings)
            if not self._noise:
                return [0.0] * len(strings)
        noisy: list[float] = (values + self._rng.normal(0, self._noise, len(strings))).tolist()
        return noisy


def flipped(string: Bits, variables: Ints) -> Bits:
    result = string.copy()
    result[variables] ^= 1
    return result
