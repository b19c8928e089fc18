"""Probing's search.

A round takes one string and tests pairs of sets on it until every pair of variables not yet linked
has stood on opposite sides once. Each link found is followed up at once, because the string that
showed it is likely to show the rest of its block.
"""

from functools import partial
from itertools import count
from math import log2
from typing import NamedTuple

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.probe_kernel import next_sets
from linkviz.methods.evaluation.prober import Prober
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.witness import Halving, Witness, flipped, witnessed_pairs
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
_RISK = 0.01  # of missing one link, at the order that the closing note names


class _FollowUp(NamedTuple):
    """A variable and a promising string for it. Many wait at once, so the string is packed."""

    variable: int
    packed: Bits
    flip: tuple[int, ...] = ()  # in that string first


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
        words = -(-self._variables // 64)
        # Bit matrices. A variable counts as linked to itself.
        self._linked: Words = np.zeros((self._variables, words), np.uint64)
        self._untested = self._linked.copy()
        variables = np.arange(self._variables)
        self._linked.view(np.uint8)[variables, variables >> 3] = 1 << (variables & 7)
        present = np.arange(64 * words) < self._variables
        self._all_variables = np.packbits(present, bitorder="little").view(np.uint64)

    @property
    def is_complete(self) -> bool:
        return len(self.witnesses) == self._variables * (self._variables - 1) // 2

    def round(self, number: int) -> None:
        # The optimum of a needle-in-a-haystack block is often all ones or all zeros.
        density = {1: 1.0, 2: 0.0}.get(number, 0.5)
        string = (self._rng.random(self._variables) < density).astype(np.uint8)
        self.strings.append(string)
        self.prober.forget()
        self._examiner.check_repeatable(string[None])
        if number == 1:  # testing each variable alone is cheaper at first than halving both sets
            for variable in self._order.tolist():
                if not self._partners[variable]:
                    self._follow([_FollowUp(variable, np.packbits(string))])
        np.bitwise_xor(self._linked, self._all_variables, out=self._untested)
        # Sets of all available variables can miss parity, so some variables stay unflipped.
        unflipped_share = _UNFLIPPED_SHARE if number % 2 else 0.0
        while self._untested.any():
            order, coins = self._rng.permutation(self._variables), self._rng.random(self._variables)
            unflipped = order[: self._rng.binomial(self._variables, unflipped_share)]
            side = next_sets(self._linked, self._untested, order, unflipped, coins)[order]
            first, second = order[side == 1], order[side == 2]
            self._report()
            if len(first) and self.prober.test(string, first, second).changed:
                odds = np.ones(len(first))
                context, variable = self.prober.halve(string, second, first, odds, [])
                self._follow(self._find_partner(context, variable, second))

    def _follow(self, pending: list[_FollowUp]) -> None:
        """Test each pending variable against all that it is not linked to."""
        while pending:
            variable, packed, flip = pending.pop()
            string = flipped(np.unpackbits(packed, count=self._variables), np.array(flip, int))
            linked = np.unpackbits(self._linked[variable].view(np.uint8), bitorder="little")
            others = self._order[linked[self._order] == 0]
            if len(others) and self.prober.test(string, np.array([variable]), others).changed:
                pending += self._find_partner(string, variable, others)
                self._report()

    def _find_partner(self, string: Bits, variable: int, others: Ints) -> list[_FollowUp]:
        """Find which of `others` changes the df of `variable`, and return what to test next."""
        alone = np.array([variable])
        trail, candidates = [Halving.of(others, True)], self._likeliest_first(variable, others)
        context, partner = self.prober.halve(string, alone, *candidates, trail)
        witness = self.prober.witness(context, variable, partner, tuple(trail))
        if not witness:  # it was noise, or a change just past the tolerance was split in two
            return []
        for one, other in (variable, partner), (partner, variable):
            self._partners[one].append(other)
            self._linked[one, other >> 6] |= np.uint64(1 << (other & 63))
            self._untested[one] &= ~self._linked[one]
        self.witnesses.append(witness)
        self.spent.append(self._fitness.evaluations)
        start, packed = np.packbits(string), witness.packed
        return [
            _FollowUp(partner, packed, (variable,)),
            _FollowUp(partner, start),
            _FollowUp(variable, packed, (partner,)),
            _FollowUp(variable, start),
        ]

    def _likeliest_first(self, variable: int, others: Ints) -> tuple[Ints, Floats]:
        """Candidates with their odds. The partners of a variable's partners are the likeliest."""
        recent = self._partners[variable][-_RECENT_PARTNERS:]
        two_apart = [v for partner in recent for v in self._partners[partner]]
        common = np.bincount(two_apart, minlength=self._variables)[others]
        near = np.flatnonzero(common)
        near = near[np.argsort(-common[near], kind="stable")]
        odds = np.full(len(others), 1 / len(others))
        odds[: len(near)] += common[near] ** 2 / 2
        return np.concatenate([others[near], others[common == 0]]), odds

    def _report(self) -> None:
        self._progress(self.share, f"Probing: {len(self.witnesses):,} links so far")
