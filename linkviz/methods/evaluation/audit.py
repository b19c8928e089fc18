"""Checking a sample of a black box's groups, which rest on correlations, against witnesses."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linkviz.methods.evaluation.examiner import Examiner
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evaluation.prober import Prober, packed
from linkviz.methods.evaluation.witness import WitnessSearch, varied_strings, witnesses_in
from linkviz.methods.evidence.population import Population
from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.run import Run
from linkviz.problem.blackbox import NoFitnessError
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Link, Links, partners
from linkviz.runtime.progress import Progress
from linkviz.runtime.user_code import ConsentError
from linkviz.runtime.words import count

_SAMPLE = 30  # links, and variables. With none wrong, fewer than 1 in 10 of all are.
_STRINGS_A_LINK, _STRINGS_A_VARIABLE = 256, 32
_FEW_STRINGS = 8  # where nearly any string would show a link


class _Tally(NamedTuple):
    checked: int
    total: int
    wrong: list[Link]


def audited_if_possible(run: Run, fitness: Fitness, strings: Bits, progress: Progress) -> Run:
    try:
        return audited(run, fitness, strings, progress) if fitness.is_black_box else run
    except (NoFitnessError, ConsentError):  # given strings need no function
        unchecked = "No fitness function could be run, so nothing has checked these groups."
        return replace(run, notes=(*run.notes, unchecked))


def audited(run: Run, fitness: Fitness, promising: Bits, progress: Progress) -> Run:
    """The run with a note on how far it can be trusted. `promising` strings are tried early."""
    examiner, spent = Examiner(fitness, run.seed), fitness.evaluations
    strings = varied_strings(_STRINGS_A_LINK, run.variables, run.seed)
    mixed_in = promising[: len(strings) // 4]
    strings[2 : 4 * len(mixed_in) : 4] = mixed_in

    def check() -> tuple[_Tally, _Tally]:
        progress(0.95, "Checking the groups")
        rng = random_stream(run.seed, Stream.AUDIT)
        links = _check_links(examiner, run.links, strings, rng)
        return links, _check_variables(examiner, run.links, strings, rng, progress)

    links, variables = examiner.supervise(check)
    cost = fitness.evaluations - spent
    return replace(run, notes=(*run.notes, _describe(links, variables)), audit_evaluations=cost)


def share_with_a_witness(problem: Problem, run: Run) -> tuple[float, int]:
    """Of a sample of the run's links, on a few strings, and the evaluations that it took."""
    fitness, rng = Fitness(problem, run.settings), random_stream(run.seed, Stream.AUDIT)
    sample = rng.permutation(run.links)[:_SAMPLE]
    strings = Population.of(varied_strings(_FEW_STRINGS, run.variables, run.seed))
    witnessed = len(list(witnesses_in(fitness, strings, sample)))
    return witnessed / len(sample), fitness.evaluations


def _check_links(
    examiner: Examiner, links: Links, strings: Bits, rng: np.random.Generator
) -> _Tally:
    sample = rng.permutation(links)[:_SAMPLE]
    witnesses = WitnessSearch(examiner, strings).find(sample)
    wrong = [(i, j) for (i, j), found in zip(sample.tolist(), witnesses, strict=True) if not found]
    return _Tally(len(sample), len(links), wrong)


def _check_variables(
    examiner: Examiner, links: Links, strings: Bits, rng: np.random.Generator, progress: Progress
) -> _Tally:
    """Missed links are few among all pairs, so a variable is tested against many at once."""
    prober, everyone = Prober(examiner), np.arange(strings.shape[1])
    sample, wrong = rng.permutation(everyone)[:_SAMPLE].tolist(), []
    for variable in sample:
        progress(0.95, "Checking the groups")
        alone = prober.only(variable)
        outside = np.setdiff1d(everyone, [variable, *partners(links, variable)])
        for string in map(packed, strings[:_STRINGS_A_VARIABLE]):
            half = outside[rng.random(len(outside)) < 0.5]  # all of them would be blind to parity
            if len(half) and prober.changes(string, alone, packed(np.isin(everyone, half))):
                partner, context, _ = prober.halve(string, alone, half, np.ones(len(half)))
                if prober.witness(context, variable, partner):
                    wrong.append((min(variable, partner), max(variable, partner)))
                    break
    return _Tally(len(sample), len(everyone), wrong)


def _describe(links: _Tally, variables: _Tally) -> str:
    def example(tally: _Tally) -> str:
        i, j = min(tally.wrong)
        return f", such as s{i + 1}–s{j + 1}"

    def of(tally: _Tally, noun: str) -> str:
        sampled = "sampled " * (tally.checked < tally.total)
        return count(tally.checked, sampled + noun)

    findings = []
    if links.wrong:
        findings.append(f"{len(links.wrong)} of {of(links, 'link')} had no witness{example(links)}")
    elif links.checked:
        findings.append(f"{links.checked} of {of(links, 'link')} had a witness")
    findings.append(
        f"{len(variables.wrong)} of {of(variables, 'variable')} showed a link that the groups lack"
        + (example(variables) if variables.wrong else "")
    )
    if variables.wrong:
        trust = "The groups are not the function's structure"
    elif links.wrong:
        trust = "The groups may be too large"
    elif links.checked == links.total and variables.checked == variables.total:
        trust = "The groups passed a check against the function"
    else:
        trust = "The groups passed a spot check, which could overlook faults in up to 1 in 10"
    return f"{trust}: {', and '.join(findings)}."
