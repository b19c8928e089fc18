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
from linkviz.runtime.arrays import Flags, Floats, Ints, Link, Links, among, link_tuples
from linkviz.runtime.errors import CodeError
from linkviz.runtime.progress import silent
from linkviz.runtime.words import count

_WITHOUT_NOISE = "With the same seed and no noise, the detector {} this link."
_TOO_MANY = "unknown", "The cause is unknown: it evaluated too many strings to keep them all."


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
    witnesses = _Witnesses(problem, run)
    for finding in explain_by_structure(problem, run, spurious):
        if finding.cause == "unknown":
            yield Finding(
                finding.link, "spurious", *witnesses.why_spurious(finding.link), finding.step
            )
        else:
            yield finding
    for link in link_tuples(missed):
        yield Finding(link, "missed", *witnesses.why_missed(link))


class _Witnesses:
    def __init__(self, problem: Problem, run: CustomRun) -> None:
        self._problem, self._run = problem, run
        self._tags = variable_tags(problem.variables)
        self._zero_in = lru_cache(maxsize=64)(self._with_one_more)

    def why_spurious(self, link: Link) -> Reason:
        changes = self._changes(link)
        evaluated = self._evaluated(link, len(changes))
        if not len(changes):
            untested = "untested", f"{evaluated}, so no test of that pair can be behind the link."
            return untested if self._run.evaluated.is_complete else _TOO_MANY
        if largest := changes.max():
            return "float-error", (
                f"{evaluated}. df changes by at most {largest:.1g}, which is the error of 64-bit "
                "floats. An exact comparison would take that for a link."
            )
        return "refuted", f"{evaluated}, and in none does one bit change the other's effect."

    def why_missed(self, link: Link) -> Reason:
        changes = self._changes(link)
        evaluated = self._evaluated(link, len(changes))
        # These are whole values of f, so the rounding in all of its blocks counts.
        rounding = 4 * self._problem.lookup.block_rounding.sum()
        if witnesses := int(np.count_nonzero(changes > rounding)):
            seen = count(witnesses, "witness", "witnesses")
            return "unreported", (
                f"{evaluated}, with {seen} among them. "
                "Either it never compares those, or it drops the link."
            )
        if not self._run.evaluated.is_complete:
            return _TOO_MANY
        ending = "and none is a witness" if len(changes) else "so it saw no witness"
        return "never-witnessed", f"{evaluated}, {ending}."

    def _evaluated(self, link: Link, sets: int) -> str:
        how_many = f"evaluated {count(sets, 'set')} of" if sets else "never evaluated"
        pair = " and ".join(map(self._problem.name, link))
        return f"The detector {how_many} four strings that differ only in {pair}"

    def _changes(self, link: Link) -> Floats:
        """The size of df's change, in each set of four strings that differ only in the pair."""
        values, (one, other) = self._run.evaluated.values, link
        base, with_one = self._zero_in(one)
        with_other, has_other = self._find(base, other)
        with_both, has_both = self._find(with_one, other)
        change = (values[base] - values[with_one]) - (values[with_other] - values[with_both])
        sizes: Floats = np.abs(change[has_other & has_both])
        return sizes

    def _with_one_more(self, variable: int) -> tuple[Ints, Ints]:
        """The strings that were also evaluated with a variable turned from 0 to 1, and those."""
        places, is_there = self._find(np.arange(len(self._run.evaluated.hashes)), variable)
        return np.flatnonzero(is_there), places[is_there]

    def _find(self, strings: Ints, variable: int) -> tuple[Ints, Flags]:
        hashes = self._run.evaluated.hashes
        wanted = hashes[strings] + self._tags[variable]
        places = np.searchsorted(hashes, wanted) % max(len(hashes), 1)
        return places, hashes[places] == wanted
