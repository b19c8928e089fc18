"""The one question that probing asks: does flipping one set change the effect of another?"""

from functools import cache, cached_property, partial

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.noise import average
from linkviz.methods.evaluation.probe_kernel import (
    MOST_HALVINGS,
    Blocks,
    block_test,
    copy_paid,
    corner_keys,
    halve,
    mark_sharers,
)
from linkviz.methods.evidence.behaviour import SteadyNoise
from linkviz.methods.evidence.witness import Witness
from linkviz.problem.lookup import Lookup
from linkviz.runtime.arrays import Bits, Flags, Floats, Ints, Words

# The df of one set before and after another is flipped, and whether they differ.
Effect = tuple[float, float, bool]

_NO_BLOCKS, _NO_ANSWERS = Lookup(0, []), np.zeros(0, bool)


def packed(bits: Bits | Flags) -> Words:
    """A string or a set of variables, as a `Prober` takes it."""
    words = np.zeros(-(-len(bits) // 64), np.uint64)
    words.view(np.uint8)[: -(-len(bits) // 8)] = np.packbits(bits, bitorder="little")
    return words


def unpacked(words: Words, variables: int) -> Bits:
    return np.unpackbits(words.view(np.uint8), -1, variables, "little")


def _only(variables: int, variable: int) -> Words:
    words = np.zeros(-(-variables // 64), np.uint64)
    words[variable >> 6] = 1 << (variable & 63)
    return words


class Prober:
    """Remembers the strings it has paid for, since successive tests share most of theirs."""

    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._fitness = examiner, examiner.fitness
        self._tolerance = float(self._fitness.asked_tolerance)
        self.only = cache(partial(_only, self._fitness.variables))  # the set of one variable
        self.forget()

    def forget(self) -> None:
        self._known: dict[int, Floats] = {}  # the values of a string, by hash
        # Where blocks give the answers, a table of the hashes alone.
        self._paid, self._paid_count = np.zeros(0, np.int64), 0
        self._count(0)

    def changes(self, string: Words, first: Words, second: Words) -> bool:
        return self._test(string, first, second)[2]

    def witness(
        self, string: Words, variable: int, partner: int, search: Ints | None = None
    ) -> Witness | None:
        """The string as a witness of a pair, if it is one on fresh evaluations too."""
        pair = self.only(variable), self.only(partner)
        before, after, changed = self._test(string, *pair)
        is_steady = isinstance(self._fitness.behaviour.noise, SteadyNoise)
        if changed and is_steady:
            self.forget()
            before, after, changed = self._test_by_value(string, *pair, to_report=True)
        bits = np.packbits(unpacked(string, self._fitness.variables))
        witness = Witness(variable, partner, bits, before, after, search)
        if changed and (is_steady or self._examiner.confirm(witness)):
            self._examiner.suspect_rounding(witness)
            return witness
        self._known.clear()  # a wrong value would mislead the next tests too
        return None

    def halve(
        self, string: Words, fixed: Words, suspects: Ints, odds: Floats
    ) -> tuple[int, Words, Ints]:
        """A suspect that interacts with `fixed`, a string at which it does, and the search."""
        answers, half = _NO_ANSWERS, np.empty_like(string)
        while True:
            context = string.copy()
            found, search, cost = halve(
                self._blocks,
                self._tolerance,
                self._paid,
                context,
                fixed,
                suspects,
                odds,
                answers,
                half,
            )
            if found >= 0:
                self._count(cost)
                return found, context, search
            answers = np.append(answers, self.changes(context, fixed, half))

    @cached_property
    def _blocks(self) -> Blocks:
        lookup = self._fitness.shortcut if self._fitness.is_exact else _NO_BLOCKS
        sharers = np.zeros((lookup.variables, -(-lookup.variables // 64)), np.uint64)
        mark_sharers(lookup.tables.first_member, lookup.tables.member, sharers)
        return *lookup.tables, lookup.block_rounding, sharers

    def _count(self, cost: int) -> None:
        """Charge for new strings, and keep room in the table for a whole search."""
        self._fitness.evaluations += cost
        self._paid_count += cost
        slots = 2 * self._paid_count + 4 * MOST_HALVINGS
        if slots > len(self._paid):
            paid, self._paid = self._paid, np.zeros(1 << slots.bit_length(), np.int64)
            copy_paid(paid, self._paid)

    def _test(self, string: Words, first: Words, second: Words) -> Effect:
        if not self._fitness.is_exact:
            return self._test_by_value(string, first, second)
        before, after, changed, cost = block_test(
            self._blocks, self._tolerance, self._paid, string, first, second
        )
        self._count(cost)
        return before, after, changed

    def _test_by_value(
        self, string: Words, first: Words, second: Words, to_report: bool = False
    ) -> Effect:
        fitness, known, keys = self._fitness, self._known, corner_keys(string, first, second)
        corners = np.array([string, string ^ first, string ^ second, string ^ first ^ second])
        strings = unpacked(corners, fitness.variables)

        def sample(repeats: int) -> Floats:
            for key, bits in zip(keys, strings, strict=True):
                have = known.get(key, np.zeros(0))
                if len(have) < repeats:
                    known[key] = np.append(have, fitness.repeat(bits[None], repeats - len(have)))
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
        return float(values[0] - values[1]), float(values[2] - values[3]), bool(changed)
