"""Probing's search.

A round takes one string and tests pairs of sets on it until every pair of variables not yet linked
has stood on opposite sides once. Each link found is followed up at once, because the string that
showed it is likely to show the rest of its block.
"""

from collections.abc import Iterator
from functools import partial
from itertools import count
from math import log2

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.probe_kernel import holds_any, likeliest_first, next_sets, strike
from linkviz.methods.evaluation.prober import Prober, packed, unpacked
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.witness import Witness, witnessed_pairs
from linkviz.methods.probe import PATIENCE
from linkviz.methods.randomness import Stream, perturbation_order, random_stream
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import timeline_of_witnesses
from linkviz.runtime.arrays import Bits, Floats, Ints, Words
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count as counted

_PATIENCE_FOR_SLOW_LINKS = 4  # times the rounds that the last find took
_UNFLIPPED_SHARE = 0.3  # the share of variables that every other round leaves unflipped
_RECENT_PARTNERS = 8  # whose partners are tried first; bounds the work on a dense graph
_DRAWN_AFRESH = 500  # variables
_RISK = 0.01  # of missing one link, at the order that the closing note names

# A variable, a promising string for it, and perhaps another variable to flip in that string first.
_FollowUp = tuple[int, Words, int | None]


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    examiner = Examiner(fitness, settings.seed)
    search = examiner.supervise(partial(_search, examiner, settings, progress))
    rounds = len(search.strings)
    return Run(
        settings=settings,
        variables=fitness.variables,
        population=settings.population or rounds,
        evaluations=fitness.evaluations,
        timeline=timeline_of_witnesses(witnessed_pairs(search.witnesses), search.spent),
        witnesses=search.witnesses,
        sample=Population.of(np.array(search.strings)),
        notes=() if search.is_complete else (_detection_limit(rounds),),
    )


def _search(examiner: Examiner, settings: Settings, progress: Progress) -> "_Search":
    search = _Search(examiner, settings, progress)
    last_find = 0
    for rounds in count(1):
        before = len(search.witnesses)
        search.round(rounds)
        last_find = rounds if len(search.witnesses) > before else last_find
        # Links that were slow to show make more of their kind likely.
        patience = max(PATIENCE, _PATIENCE_FOR_SLOW_LINKS * last_find)
        budget = settings.population or last_find + patience
        search.share = rounds / budget
        if rounds >= budget or search.is_complete:
            break
    return search


def _detection_limit(rounds: int) -> str:
    # A block of order k shows a link on at least one string in 2^(k − 2).
    safe = 2 + int(-log2(1 - _RISK ** (1 / max(rounds - 2, 1))))
    return (
        f"After {counted(rounds, 'round')}, an interaction of order {safe + 1} or more could "
        f"still have been missed; a link of lower order has about a {_RISK:.0%} chance or less."
    )


class _Search:
    def __init__(self, examiner: Examiner, settings: Settings, progress: Progress) -> None:
        fitness = examiner.fitness
        self.witnesses: list[Witness] = []
        self.spent: list[int] = []
        self.strings: list[Bits] = []  # by round
        self.share = 0.0
        self.prober = Prober(examiner)
        self._examiner, self._fitness, self._progress = examiner, fitness, progress
        self._rng = random_stream(settings.seed, Stream.SEARCH)
        self._variables = fitness.variables
        self._order = perturbation_order(settings, fitness.variables)
        self._partners: list[list[int]] = [[] for _ in range(self._variables)]
        everyone = packed(np.ones(self._variables, bool))
        # For each variable, a set of the others.
        self._unlinked = np.array([everyone ^ self.prober.only(v) for v in range(self._variables)])
        self._untested = np.zeros_like(self._unlinked)

    @property
    def is_complete(self) -> bool:
        return len(self.witnesses) == self._variables * (self._variables - 1) // 2

    def round(self, number: int) -> None:
        # The optimum of a needle-in-a-haystack block is often all ones or all zeros.
        density = {1: 1.0, 2: 0.0}.get(number, 0.5)
        bits = (self._rng.random(self._variables) < density).astype(np.uint8)
        self.strings.append(bits)
        self.prober.forget()
        self._examiner.check_repeatable(bits[None])
        string = packed(bits)
        if number == 1:  # testing each variable alone is cheaper at first than halving both sets
            for variable in self._order.tolist():
                if not self._partners[variable]:
                    self._follow([(variable, string, None)])
        self._untested[:] = self._unlinked
        # Sets of all available variables can miss parity, so some variables stay unflipped.
        unflipped_share = _UNFLIPPED_SHARE if number % 2 else 0.0
        draws = self._orders_and_coins()
        while holds_any(self._untested):
            order, coins = next(draws)
            unflipped = self._rng.binomial(self._variables, unflipped_share)
            sets = next_sets(self._unlinked, self._untested, order, unflipped, coins)
            first, second = sets[0], sets[1]
            self._report()
            if holds_any(sets) and self.prober.changes(string, first, second):
                suspects = order[unpacked(first, self._variables)[order] == 1]
                odds = np.ones(len(suspects))
                variable, context, _ = self.prober.halve(string, second, suspects, odds)
                self._follow(self._find_partner(context, variable, second, order))

    def _orders_and_coins(self) -> Iterator[tuple[Ints, Floats]]:
        """For each test of a round. Drawing many afresh would take longer than the test."""
        rng, size = self._rng, self._variables
        while size <= _DRAWN_AFRESH:
            yield rng.permutation(size), rng.random(size)
        order, coins = rng.permutation(size), np.tile(rng.random(size), 2)
        shuffle = np.tile(rng.permutation(size), 2)
        while True:
            cut = int(rng.random() * size)  # as with cards, so that no variable keeps its place
            order = order.take(shuffle[cut : cut + size])
            yield order, coins[cut:].take(order)

    def _follow(self, pending: list[_FollowUp]) -> None:
        """Test each pending variable against all that it is not linked to."""
        while pending:
            variable, string, flip = pending.pop()
            if len(self._partners[variable]) == self._variables - 1:
                continue
            if flip is not None:
                string = string ^ self.prober.only(flip)
            others = self._unlinked[variable]
            if self.prober.changes(string, self.prober.only(variable), others):
                pending += self._find_partner(string, variable, others, self._order)
                self._report()

    def _find_partner(
        self, string: Words, variable: int, others: Words, order: Ints
    ) -> list[_FollowUp]:
        """Find which of `others` changes the df of `variable`, and return what to test next."""
        recent = np.array(self._partners[variable][-_RECENT_PARTNERS:], np.int64)
        candidates = likeliest_first(self._unlinked, recent, others, order)
        partner, context, search = self.prober.halve(
            string, self.prober.only(variable), *candidates
        )
        witness = self.prober.witness(context, variable, partner, search)
        if not witness:  # it was noise, or a change just past the tolerance was split in two
            return []
        self._partners[variable].append(partner)
        self._partners[partner].append(variable)
        strike(self._unlinked, variable, partner)
        strike(self._untested, variable, partner)
        self.witnesses.append(witness)
        self.spent.append(self._fitness.evaluations)
        return [
            (partner, context, variable),
            (partner, string, None),
            (variable, context, partner),
            (variable, string, None),
        ]

    def _report(self) -> None:
        self._progress(self.share, f"Probing: {len(self.witnesses):,} links so far")
