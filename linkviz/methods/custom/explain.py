"""Why a user's detector is wrong, as far as the strings that it evaluated can tell."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from linkviz.methods.custom.detector import detect
from linkviz.methods.custom.record import CustomRun
from linkviz.methods.diagnosis.structure import explain_by_structure
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.findings import Finding, Reason
from linkviz.methods.randomness import variable_tags
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Ints, Link, Links, among, link_tuples
from linkviz.runtime.errors import CodeError
from linkviz.runtime.progress import silent
from linkviz.runtime.words import count

_WITHOUT_NOISE = "With the same seed and no noise, the detector {} this link."
_UNKNOWN = "The cause is unknown"


def explain(problem: Problem, run: CustomRun, spurious: Links, missed: Links) -> Iterator[Finding]:
    if run.settings.noise:
        quiet = replace(run.settings, noise=0.0)
        with suppress(CodeError):
            without = detect(Fitness(problem, quiet, is_trial=True), quiet, silent).links
            is_noise, is_lost = ~among(spurious, without), among(missed, without)
            by_noise = spurious[is_noise]
            for link, step in zip(link_tuples(by_noise), run.found_in(by_noise), strict=True):
                yield Finding(link, "spurious", "noise", _WITHOUT_NOISE.format("drops"), step)
            for link in link_tuples(missed[is_lost]):
                yield Finding(link, "missed", "noise", _WITHOUT_NOISE.format("finds"))
            spurious, missed = spurious[~is_noise], missed[~is_lost]
    yield from explain_by_structure(problem, run, spurious)
    witnesses = _Witnesses(problem, run)
    for link in link_tuples(missed):
        yield Finding(link, "missed", *witnesses.reason(link))


class _Witnesses:
    def __init__(self, problem: Problem, run: CustomRun) -> None:
        self._problem, self._run = problem, run
        self._tags = variable_tags(problem.variables)
        self._zero_in = lru_cache(maxsize=64)(self._with_one_more)

    def reason(self, link: Link) -> Reason:
        tested, witnesses = self._count(link)
        pair = " and ".join(map(self._problem.name, link))
        four = f"four strings that differ only in {pair}"
        sets = f"The detector evaluated {count(tested, 'set')} of {four}"
        if witnesses:
            seen = count(witnesses, "witness", "witnesses")
            return "unreported", (
                f"{sets}, with {seen} among them. "
                "Either it never compares those, or it drops the link."
            )
        if not self._run.evaluated.is_complete:
            return "unknown", f"{_UNKNOWN}: it evaluated too many strings to keep them all."
        if tested:
            return "never-witnessed", f"{sets}, and none is a witness."
        return "never-witnessed", f"The detector never evaluated {four}, so it saw no witness."

    def _count(self, link: Link) -> tuple[int, int]:
        """How many sets of four strings differ only in the pair, and how many are witnesses."""
        values, (one, other) = self._run.evaluated.values, link
        base, with_one = self._zero_in(one)
        with_other, has_other = self._find(base, other)
        with_both, has_both = self._find(with_one, other)
        change = values[base] - values[with_one] - values[with_other] + values[with_both]
        change = change[has_other & has_both]
        # These are whole values of f, so the rounding in all of its blocks counts.
        rounding = 4 * self._problem.lookup.block_rounding.sum()
        return len(change), int(np.count_nonzero(np.abs(change) > rounding))

    def _with_one_more(self, variable: int) -> tuple[Ints, Ints]:
        """The strings that were also evaluated with a variable turned from 0 to 1, and those."""
        places, is_there = self._find(np.arange(len(self._run.evaluated.hashes)), variable)
        return np.flatnonzero(is_there), places[is_there]

    def _find(self, strings: Ints, variable: int) -> tuple[Ints, Flags]:
        hashes = self._run.evaluated.hashes
        wanted = hashes[strings] + self._tags[variable]
        places = np.searchsorted(hashes, wanted) % max(len(hashes), 1)
        return places, hashes[places] == wanted
