"""Why a true link was not found."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from linkviz.analysis.findings import Finding
from linkviz.analysis.inspection import step_detail
from linkviz.analysis.neighbourhood import SAMPLED, Neighbourhood
from linkviz.arrays import Bits, Link
from linkviz.detectors.ili_record import IliRun, OriginalIliRun
from linkviz.detectors.population import Population
from linkviz.detectors.record import Run
from linkviz.problem.model import Problem
from linkviz.words import count, listing


def explain_missed(problem: Problem, run: Run, links: list[Link]) -> Iterator[Finding]:
    review = _Review(problem, run)
    return (review.finding(link) for link in links)


class _Review:
    def __init__(self, problem: Problem, run: Run) -> None:
        self._problem, self._run = problem, run
        self._step_of = {variable: step for step, variable in enumerate(run.perturbed.tolist())}
        self._around = lru_cache(maxsize=16)(Neighbourhood)
        self._merges_classes = lru_cache(maxsize=None)(self._merges_classes_of)
        self._sample: Population | None = None
        if isinstance(run, IliRun):
            self._sample = run.sample
        elif run.method == "linc":
            self._sample = Population.asked_for(run.settings, run.variables) or Population.random(
                run.population, run.variables, run.seed
            )

    def finding(self, link: Link) -> Finding:
        steps = [self._step_of[v] for v in link if v in self._step_of]
        cause, text = self._reason(link)
        return Finding(link, "missed", cause, text, min(steps, default=None))

    def _reason(self, link: Link) -> tuple[str, str]:
        run, name = self._run, self._problem.name
        if isinstance(run, OriginalIliRun):
            first, later = sorted(link, key=lambda v: int(run.removed_in[v]))
            if (root := int(run.perturbed[run.removed_in[first]])) != first:
                return "removed", (
                    f"{name(first)} was removed with the group of {name(root)}, so the tree that "
                    f"took {name(later)} could no longer test it. Modified ILI removes nothing."
                )
        shared = tuple(b for b in self._problem.blocks_of(link[0]) if link[1] in b.variables)
        around = self._around(shared, shared[0].variables[0])
        share, witness = around.witness_share(link)
        if self._sample:
            changes = around.changes(self._sample.by_variable[around.variables].T, link)
            tried = f"None of the {count(self._sample.size, 'string')}"
        else:
            changes = np.zeros(0) if witness is None else around.changes(witness[None], link)
            tried = "No string that was probed"
        too_weak = changes.any() and changes.max() <= (run.settings.tolerance or 0)
        if too_weak or (changes.any() and any(map(self._merges_classes, link))):
            return "tolerance", (
                f"The link moves df by {changes.max():.3g}, but the tolerance of "
                f"{run.settings.tolerance:g} put different values into one class."
            )
        if not self._sample and run.settings.noise and changes.any() and share > 0.2:
            return "noise", f"The link moves df by {changes.max():.3g}, which the noise drowns."
        context = self._context(around, link, share, witness)
        if self._sample and changes.any():
            witnesses = count(int(np.count_nonzero(changes)), "witness", "witnesses")
            return "masked", (
                f"The population holds {witnesses}, but other splits made the leaves pure before "
                f"{name(link[0])} or {name(link[1])} was needed. {context}"
            )
        return "rare-context", f"{tried} is a witness. {context}"

    def _merges_classes_of(self, variable: int) -> bool:
        run = self._run
        if not (run.settings.tolerance and isinstance(run, IliRun) and variable in self._step_of):
            return False
        seen = step_detail(self._problem, run, self._step_of[variable]).classes
        around = Neighbourhood(self._problem.blocks_of(variable), variable)
        clean = around.classes(run.sample.by_variable[around.variables].T, variable)
        return len(set(zip(seen, clean, strict=True))) > len(set(seen))

    def _context(
        self, around: Neighbourhood, link: Link, share: float, witness: Bits | None
    ) -> str:
        rarity = f"about 1 in {1 / share:,.0f}" if share else f"fewer than 1 in {SAMPLED:,}"
        how_rare = "Every string is one." if share == 1 else f"Of all strings, {rarity} is one"
        bits = [
            f"{self._problem.name(variable)} = {bit}"
            for variable, bit in zip(
                around.variables, [] if witness is None else witness, strict=False
            )
            if variable not in link
        ]
        if share == 1:
            return how_rare
        return f"{how_rare}, such as any with {listing(bits, most=12)}." if bits else f"{how_rare}."
