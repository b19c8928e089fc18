"""Why a true link was not found."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from linkviz.analysis.findings import Finding
from linkviz.analysis.neighbourhood import SAMPLED, Neighbourhood
from linkviz.analysis.variety import Variety
from linkviz.methods.evidence.witness import WitnessRun
from linkviz.methods.ili import modified as ili
from linkviz.methods.ili.record import IliRun, OriginalIliRun
from linkviz.methods.sampling.fitness import Fitness
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Link
from linkviz.runtime.words import count, listing

Reason = tuple[str, str]  # a cause, and its sentence


class MissReview:
    def __init__(self, problem: Problem, run: IliRun | WitnessRun, variety: Variety) -> None:
        self._problem, self._run, self._variety = problem, run, variety
        self._step_of = {variable: step for step, variable in enumerate(run.perturbed.tolist())}
        self._around = lru_cache(maxsize=16)(Neighbourhood)
        self._tested_without_noise = lru_cache(maxsize=None)(self._grow_again)

    def finding(self, link: Link) -> Finding:
        steps = [self._step_of[v] for v in link if v in self._step_of]
        return Finding(link, "missed", *self._reason(link), min(steps, default=None))

    def _reason(self, link: Link) -> Reason:
        run, name = self._run, self._problem.name
        if isinstance(run, OriginalIliRun):
            first, later = sorted(link, key=lambda v: int(run.removed_in[v]))
            if (root := int(run.perturbed[run.removed_in[first]])) != first:
                return "removed", (
                    f"{name(first)} was removed with the group of {name(root)}, so the tree that "
                    f"took {name(later)} could no longer test it."
                )
        shared = tuple(b for b in self._problem.blocks_of(link[0]) if link[1] in b.variables)
        around = self._around(shared, shared[0].variables[0])
        changes = around.changes(run.sample.by_variable[around.variables].T, link)
        drowned = self._lost_by_trees(link) if isinstance(run, IliRun) else self._too_weak(changes)
        if drowned:
            return drowned
        context = self._context(around, link, *around.witness_share(link))
        witnesses = count(int(np.count_nonzero(changes)), "witness", "witnesses")
        held = f"The {self._strings} hold {witnesses if changes.any() else 'no witness'}"
        if lack := self._variety.lack(around.variables):
            return "low-variety", f"{lack} {held}. {context}"
        if not changes.any():
            return "rare-context", f"{held}. {context}"
        if isinstance(run, IliRun):
            return "masked", (
                f"{held}, but other splits made the leaves pure before "
                f"{name(link[0])} or {name(link[1])} was needed. {context}"
            )
        if run.settings.noise:
            return "unknown", f"{held}. Noise may have hidden the link, or the other flips."
        return "masked", (
            f"{held}, but each test flipped other variables too, and none led to this pair. "
            + context
        )

    @property
    def _strings(self) -> str:
        strings = count(self._run.sample.size, "string")
        return f"{strings} of the rounds" if self._run.method == "probe" else strings

    def _too_weak(self, changes: Floats) -> Reason | None:
        """For LINC and probing, which compare each change with a threshold."""
        run, largest = self._run, changes.max()
        moves = f"On the {self._strings} the link moves df by at most {largest:.3g}"
        if 0 < largest <= (run.settings.tolerance or 0):
            return "tolerance", f"{moves}, which is within the tolerance."
        if 0 < largest < run.behaviour.resolution:
            resolution = f"{run.behaviour.resolution:.2g}"
            return "noise", f"{moves}, and the noise hides changes under {resolution}."
        if largest and run.method == "linc" and run.settings.noise:
            return "noise", f"{moves}, and noise brought every such change within the tolerance."
        return None

    def _lost_by_trees(self, link: Link) -> Reason | None:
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
        assert isinstance(run, IliRun)
        fitness = Fitness(self._problem, replace(run.settings, noise=0, tolerance=tolerance))
        candidates = run.candidates(self._step_of[root])
        trees = ili.grow(run.sample, roots, fitness.differences(run.sample, roots), candidates)
        return set(trees.sightings[:, 1].tolist())

    def _context(
        self, around: Neighbourhood, link: Link, share: float, witness: Bits | None
    ) -> str:
        if share == 1:
            return "Every string is one."
        rarity = f"about 1 in {1 / share:,.0f}" if share else f"fewer than 1 in {SAMPLED:,}"
        bits = [
            f"{self._problem.name(variable)} = {bit}"
            for variable, bit in zip(
                around.variables, [] if witness is None else witness, strict=False
            )
            if variable not in link
        ]
        example = f", such as any with {listing(bits, most=12)}" if bits else ""
        return f"Of all strings, {rarity} is one{example}."
