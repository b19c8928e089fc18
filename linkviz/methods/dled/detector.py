"""DLED's search.

Two strings that agree on a variable's known partners, and differ in its sign, show that one is
still unknown. Where no earlier string agrees, one is made.
"""

from functools import partial

import numpy as np

from linkviz.methods.dled import PATIENCE
from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.witness import Witness, flipped, witnessed_pairs
from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import timeline_of_witnesses
from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.progress import Progress

_RECENT = 8  # partners whose own are tried first; bounds the work on a dense graph
_BATCH = 16  # strings whose signs are taken together
_STRINGS_UNDER_NOISE = 4  # for the failing run that is shown
_MOST_STRINGS = 4096  # with no population given; a dense function keeps yielding rare links


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    examiner = Examiner(fitness, settings.seed)
    search = examiner.supervise(partial(_search, examiner, settings, progress))
    size = len(search.strings)
    rare = f"A sign link that shows on fewer than 1 in {size // 4:,} strings"
    reach = f"{rare if size // 4 > 1 else 'With so few strings, any sign link'} could be missing."
    run = Run(
        settings=settings,
        variables=fitness.variables,
        population=size,
        evaluations=fitness.evaluations,
        timeline=timeline_of_witnesses(witnessed_pairs(search.witnesses), search.spent),
        witnesses=search.witnesses,
        sample=Population.of(np.array(search.strings)),
        notes=(reach,),
    )
    if noise := fitness.behaviour.noise:
        raise UnsettledError(
            f"No sign can be trusted, because the function is noisy: {noise}.", run, "noise"
        )
    return run


def _search(examiner: Examiner, settings: Settings, progress: Progress) -> "_Search":
    fitness, search = examiner.fitness, _Search(examiner, settings)
    given = Population.asked_for(settings, fitness.variables)
    last_find, budget = 0, given.size if given else PATIENCE
    if fitness.behaviour.noise:
        budget = min(budget, _STRINGS_UNDER_NOISE)
    while (done := len(search.strings)) < budget:
        end = min(done + _BATCH, budget)
        sample = given or Population.random(end, fitness.variables, settings.seed)
        strings = sample.strings[done:end].copy()
        for string, signs in zip(
            strings, search.signs(strings, np.arange(fitness.variables)), strict=True
        ):
            before = len(search.witnesses)
            search.add(string, signs)
            last_find = len(search.strings) if len(search.witnesses) > before else last_find
            progress(len(search.strings) / budget, f"DLED: {len(search.witnesses):,} links so far")
        if not given and not fitness.behaviour.noise:
            budget = min(last_find + max(PATIENCE, last_find), _MOST_STRINGS)
    return search


class _Search:
    def __init__(self, examiner: Examiner, settings: Settings) -> None:
        self.witnesses: list[Witness] = []
        self.spent: list[int] = []
        self.strings: list[Bits] = []
        self._examiner, self._fitness = examiner, examiner.fitness
        self._rng = random_stream(settings.seed, Stream.SEARCH)
        # By variable: its known partners, and for each setting of them a string with its sign.
        self._partners: list[list[int]] = [[] for _ in range(self._fitness.variables)]
        self._seen: list[dict[bytes, tuple[Bits, int]]] = [{} for _ in self._partners]

    def signs(self, strings: Bits, variables: Ints) -> Ints:
        """Of what turning each variable from 0 to 1 gains, with shape (strings, variables)."""
        differences, tolerance = self._fitness.differences(Population.of(strings), variables)
        gains: Floats = differences.T * np.where(strings[:, variables], 1, -1)
        signs: Ints = (np.sign(gains) * (np.abs(gains) > tolerance)).astype(np.int64)
        return signs

    def add(self, string: Bits, signs: Ints) -> None:
        self.strings.append(string)
        for variable, sign in enumerate(signs.tolist()):
            pending = [(variable, string, sign)]
            while pending:
                pending += self._compare(*pending.pop())

    def _sign(self, string: Bits, variable: int) -> int:
        return int(self.signs(string[None], np.array([variable]))[0, 0])

    def _compare(self, variable: int, string: Bits, sign: int) -> list[tuple[int, Bits, int]]:
        """Look for one more partner, and return what is worth comparing next."""
        known, seen = self._partners[variable], self._seen[variable]
        if len(known) == len(string) - 1:
            return []
        context = string[known].tobytes()
        if context in seen:
            other, its_sign = seen[context]
        else:
            seen[context] = string, sign
            other = self._rng.integers(2, size=len(string), dtype=np.uint8)
            other[known] = string[known]
            its_sign = self._sign(other, variable)
        if its_sign == sign or not (partner := self._halve(variable, string, sign, other)):
            return []
        found, at = partner
        return [
            (found, at, self._sign(at, found)),
            (variable, other, its_sign),
            (variable, string, sign),
        ]

    def _halve(
        self, variable: int, string: Bits, sign: int, other: Bits
    ) -> tuple[int, Bits] | None:
        """Walk toward the other string until one flip changes the sign, and link that variable."""
        suspects = np.flatnonzero(string != other)
        suspects = suspects[suspects != variable]
        # The partners of its partners are the likeliest, so they are the first half.
        near = [v for known in self._partners[variable][-_RECENT:] for v in self._partners[known]]
        is_near = np.isin(suspects, near)
        suspects, first = np.append(suspects[is_near], suspects[~is_near]), int(is_near.sum())
        while len(suspects) > 1:
            half, first = suspects[: first if 0 < first < len(suspects) else len(suspects) // 2], 0
            if self._sign(moved := flipped(string, half), variable) == sign:
                string, suspects = moved, suspects[len(half) :]
            else:
                suspects = half
        if not len(suspects):  # only noise gives one string two signs
            return None
        partner, pair = int(suspects[0]), np.array([string, flipped(string, suspects)])
        values, tolerance = self._fitness.differences(Population.of(pair), np.array([variable]))
        before, after = values[0].tolist()
        if np.ptp(np.sign(values) * (np.abs(values) > tolerance)) == 0:
            return None
        witness = Witness(variable, partner, np.packbits(string), before, after)
        if not self._fitness.behaviour.noise:
            self._examiner.confirm(witness)  # which finds out about noise
        for one, another in (variable, partner), (partner, variable):
            self._partners[one].append(another)
            self._seen[one].clear()
        self.witnesses.append(witness)
        self.spent.append(self._fitness.evaluations)
        return partner, string
