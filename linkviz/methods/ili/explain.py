"""Why ILI's links are wrong."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from linkviz.methods.diagnosis.missed import Miss, explain_missed
from linkviz.methods.diagnosis.variety import Variety
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.findings import Finding, Reason
from linkviz.methods.ili.modified import grow
from linkviz.methods.ili.record import IliRun
from linkviz.methods.ili.spurious import StepReview
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, Links, link_tuples


def explain(problem: Problem, run: IliRun, spurious: Links, missed: Links) -> Iterator[Finding]:
    by_step, variety = defaultdict(list), Variety(problem, run)
    for link, step in zip(link_tuples(spurious), run.found_in(spurious), strict=True):
        by_step[step].append(link)
    for step, links in by_step.items():
        yield from StepReview(problem, run, step, variety).findings(links)
    yield from explain_missed(problem, run, missed, _MissReview(problem, run).reason)


class _MissReview:
    def __init__(self, problem: Problem, run: IliRun) -> None:
        self._problem, self._run = problem, run
        self._step_of = {v: step for step, v in enumerate(run.timeline.variables.tolist())}
        self._tested_without_noise = cache(self._grow_again)

    def reason(self, miss: Miss) -> Reason:
        one, other = map(self._problem.name, miss.link)
        found = self._removed(miss.link) or self._noise_or_tolerance(miss.link)
        if found := found or miss.poor_sample():
            return found
        return "masked", (
            f"{miss.witnesses_held}, but other splits made the leaves pure before {one} or "
            f"{other} was needed. {miss.rarity}"
        )

    def _removed(self, link: Link) -> Reason | None:
        timeline, name = self._run.timeline, self._problem.name
        if (removed_in := timeline.set_aside_in) is None:
            return None
        first, later = sorted(link, key=lambda v: int(removed_in[v]))
        if (root := int(timeline.variables[removed_in[first]])) == first:
            return None
        return "removed", (
            f"{name(first)} was removed with the group of {name(root)}, so the tree that "
            f"took {name(later)} could no longer test it."
        )

    def _noise_or_tolerance(self, link: Link) -> Reason | None:
        """Grow the link's trees again on the same strings, leaving out what may have hurt."""
        settings = self._run.settings

        def is_found(tolerance: float | None) -> bool:
            return any(
                other in self._tested_without_noise(root, tolerance)
                for root, other in (link, link[::-1])
                if root in self._step_of
            )

        finds = "the same strings give a tree that finds this link"
        if settings.noise and is_found(settings.tolerance):
            return "noise", f"Without the noise, {finds}."
        if settings.tolerance and is_found(None):
            without = f"Without the tolerance of {settings.tolerance:g}"
            return "tolerance", f"{without}{' and the noise' * bool(settings.noise)}, {finds}."
        return None

    def _grow_again(self, root: int, tolerance: float | None) -> set[int]:
        run, roots = self._run, np.array([root])
        fitness = Fitness(self._problem, replace(run.settings, noise=0, tolerance=tolerance))
        candidates = run.candidates(self._step_of[root])
        trees = grow(run.sample, roots, fitness.differences(run.sample, roots), candidates)
        return set(trees.sightings[:, 1].tolist())
