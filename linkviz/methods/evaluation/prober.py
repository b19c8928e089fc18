"""The one question that probing asks: does flipping one set change the effect of another?"""

from typing import NamedTuple

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.noise import average
from linkviz.methods.evaluation.probe_kernel import block_interaction, corner_keys
from linkviz.methods.evidence.behaviour import SteadyNoise
from linkviz.methods.evidence.witness import Halving, Witness, corners, flipped
from linkviz.methods.randomness import variable_tags
from linkviz.runtime.arrays import Bits, Floats, Ints


class Effect(NamedTuple):
    before: float  # the df of the first set
    after: float  # the same, with the second set flipped
    changed: bool


class Prober:
    """Remembers the strings it has paid for, since successive tests share most of theirs."""

    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._fitness = examiner, examiner.fitness
        self._tags = variable_tags(self._fitness.variables)
        self._paid: set[np.int64] = set()  # by hash, where blocks give the answers
        self._known: dict[np.int64, Floats] = {}  # the values of a string, by hash

    def forget(self) -> None:
        self._paid.clear()
        self._known.clear()

    def test(self, string: Bits, first: Ints, second: Ints) -> Effect:
        fitness, keys = self._fitness, corner_keys(self._tags, string, first, second)
        if fitness.is_exact:
            paid = len(self._paid)
            self._paid.update(keys)
            fitness.evaluations += len(self._paid) - paid
            blocks = fitness.shortcut
            before, change, rounding = block_interaction(
                *blocks.tables, blocks.block_rounding, string, first, second
            )
            changed = abs(change) > max(rounding, fitness.asked_tolerance)
            return Effect(before, before + change, changed)
        return self._test_by_value(corners(string, first, second), keys)

    def witness(
        self, string: Bits, variable: int, partner: int, search: tuple[Halving, ...] = ()
    ) -> Witness | None:
        """The string as a witness of a pair, if it is one on fresh evaluations too."""
        pair = np.array([variable]), np.array([partner])
        effect = self.test(string, *pair)
        is_steady = isinstance(self._fitness.behaviour.noise, SteadyNoise)
        if effect.changed and is_steady:
            self.forget()
            keys = corner_keys(self._tags, string, *pair)
            effect = self._test_by_value(corners(string, *pair), keys, to_report=True)
        witness = Witness(variable, partner, np.packbits(string), *effect[:2], search)
        if effect.changed and (is_steady or self._examiner.confirm(witness)):
            self._examiner.suspect_rounding(witness)
            return witness
        self._known.clear()  # a wrong value would mislead the next tests too
        return None

    def halve(
        self, string: Bits, fixed: Ints, suspects: Ints, odds: Floats, trail: list[Halving]
    ) -> tuple[Bits, int]:
        """One of the suspects that interacts with `fixed`, and a string at which it does."""
        total = np.concatenate([[0], np.cumsum(odds)])
        low, high = 0, len(suspects)
        while high - low > 1:
            middle = int(total.searchsorted((total[low] + total[high]) / 2))
            middle = min(max(middle, low + 1), high - 1)
            half = suspects[low:middle]
            changed = self.test(string, fixed, half).changed
            trail.append(Halving.of(half, changed))
            if changed:
                high = middle
            else:  # then the other half must make the change, once this one is flipped
                string, low = flipped(string, half), middle
        return string, int(suspects[low])

    def _test_by_value(
        self, strings: Bits, keys: tuple[np.int64, ...], to_report: bool = False
    ) -> Effect:
        fitness, known = self._fitness, self._known

        def sample(repeats: int) -> Floats:
            for key, string in zip(keys, strings, strict=True):
                have = known.get(key, np.zeros(0))
                if len(have) < repeats:
                    known[key] = np.append(have, fitness.repeat(string[None], repeats - len(have)))
            return np.array([known[key][:repeats] for key in keys])

        if isinstance(noise := fitness.behaviour.noise, SteadyNoise):
            values, changed = average(noise, sample, fitness.value_tolerance, to_report)
        else:
            if unpaid := [corner for corner in range(4) if keys[corner] not in known]:
                fresh = self._examiner.values(strings[unpaid])[:, None]
                known.update(zip([keys[corner] for corner in unpaid], fresh, strict=True))
            values = np.concatenate([known[key] for key in keys])
            change = values[0] - values[1] - values[2] + values[3]
            changed = abs(change) > fitness.value_tolerance
        return Effect(float(values[0] - values[1]), float(values[2] - values[3]), bool(changed))
