"""A black box has no known truth, so its links are put to the function itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linkviz.analysis.score import Score
from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.prober import Prober, packed
from linkviz.methods.evaluation.witness import WitnessSearch, varied_strings, witnesses_in
from linkviz.methods.evidence.behaviour import Behaviour
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Links, link_tuples
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import count

_STRINGS_A_LINK = 512  # searched for a witness; a run may have many links to test
_STRINGS_FOR_ONE_LINK = 2048  # a single link can afford more
_LINKS_AT_ONCE = 16  # between reports of progress


class Tested(NamedTuple):
    witnesses: list[Witness | None]  # by link
    strings: int  # on which a link with none was tried
    behaviour: Behaviour


def search_witness(problem: Problem, settings: Settings, link: tuple[int, int]) -> Tested:
    """Put one link to the test. This needs no known truth."""
    strings = varied_strings(_STRINGS_FOR_ONE_LINK, problem.variables, settings.seed)
    return _test(Fitness(problem, settings), settings, np.array([link]), strings, silent)


def explain_black_box(
    problem: Problem, run: Run, score: Score | None, progress: Progress
) -> tuple[list[Finding], Behaviour]:
    """The links that no witness confirms or, with expected blocks, each that differs from them."""
    fitness = Fitness(problem, run.settings)
    fitness.behaviour = run.behaviour
    found = score.spurious if score else run.links
    doubtful = np.concatenate([found, score.missed]) if score else found
    strings = varied_strings(_STRINGS_A_LINK, problem.variables, run.seed)
    tested = _test(fitness, run.settings, doubtful, strings, progress, _claimed_witnesses(run))
    none = f"None of {count(tested.strings, 'further string')} is a witness"
    steps = run.found_in(found) if run.steps else [None] * len(found)
    step_of = dict(zip(link_tuples(found), steps, strict=True))

    def findings() -> Iterator[Finding]:
        for link, witness in zip(link_tuples(doubtful), tested.witnesses, strict=True):
            step = step_of.get(link)
            if link not in step_of:
                reason = (
                    _why_missed(fitness, run, link)
                    if witness
                    else ("only-expected", f"{none}, so the function may not have this link.")
                )
                yield Finding(link, "missed", *reason)
            elif not witness:
                kind = "spurious" if score else "unconfirmed"
                text = f"{none}, so this link is probably spurious."
                yield Finding(link, kind, "no-witness", text, step)
            elif score:
                text = "A witness shows that this link is real. The expected blocks lack it."
                yield Finding(link, "spurious", "not-expected", text, step)

    return list(findings()), tested.behaviour


def _claimed_witnesses(run: Run) -> dict[frozenset[int], Witness]:
    """A run's witnesses may be too rare for other strings to show."""
    return {frozenset(witness[:2]): witness for witness in run.witnesses or ()}


def _test(
    fitness: Fitness,
    settings: Settings,
    links: Links,
    strings: Bits,
    progress: Progress,
    claimed: dict[frozenset[int], Witness] | None = None,
) -> Tested:
    examiner = Examiner(fitness, settings.seed)

    def work() -> Tested:
        search = WitnessSearch(examiner, strings)
        witnesses: list[Witness | None] = []
        for start in range(0, len(links), _LINKS_AT_ONCE):
            progress(start / len(links), "Looking for witnesses")
            witnesses += search.find(links[start : start + _LINKS_AT_ONCE])
        for index, link in enumerate(links.tolist()):
            if not witnesses[index] and (claim := (claimed or {}).get(frozenset(link))):
                string = claim.string(fitness.variables)
                witnesses[index] = Prober(examiner).witness(packed(string), *link)
        return Tested(witnesses, search.size, fitness.behaviour)

    return examiner.supervise(work)._replace(behaviour=fitness.behaviour)


def _why_missed(fitness: Fitness, run: Run, link: tuple[int, int]) -> tuple[str, str]:
    real = "A witness shows that this link is real"
    if (
        run.sample
        and run.threshold is None
        and not fitness.behaviour.noise
        and not any(witnesses_in(fitness, run.sample, np.array([link])))
    ):
        return "rare-context", f"{real}, but none of the run's own strings is one."
    return "unknown", f"{real}. Why the run missed it cannot be checked on a black box."
