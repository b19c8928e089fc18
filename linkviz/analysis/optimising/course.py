"""A problem with its target and budget, on which any optimiser can run with any model."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from linkviz.analysis.optimising.blocks import highest_shares
from linkviz.methods.registry import METHODS, method_of
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.optimisers.linkage import Linkage, groups_covering
from linkviz.optimisers.meter import Finished, Meter
from linkviz.optimisers.record import History, Moment, Search
from linkviz.optimisers.settings import FOUND, Entrant, Terms
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.problem.optimum import find_optimum
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent

_UNLIMITED = 2**62


class _Detection(NamedTuple):
    linkage: Linkage
    cost: int
    best: Meter | None  # of a black box, whose strings were all really evaluated
    notes: tuple[str, ...]


class Course:
    """`found` is the method, or the outside result, of the model of that name.

    With `credits_detection`, the strings that a detector tries on a black box can be the best.
    """

    def __init__(
        self,
        problem: Problem,
        terms: Terms,
        found: Settings | None = None,
        progress: Progress = silent,
        credits_detection: bool = True,
    ) -> None:
        if not problem.variables:
            raise InputError("The problem has no variables.")
        if problem.box == NO_FITNESS:
            raise InputError("There is no fitness function to optimise.")
        self.problem, self.terms, self.found, self.progress = problem, terms, found, progress
        self.budget = terms.budget_for(problem.variables)
        self.search_so_far: Callable[[], Search] | None = None  # while an optimiser runs
        self._credits_detection = credits_detection
        self._detections: dict[Settings, _Detection] = {}
        self._has_reached_ceiling = False

    @property
    def target(self) -> float | None:
        return self._ceiling if self._has_reached_ceiling else self._known_target

    @cached_property
    def _known_target(self) -> float | None:
        if self.terms.target is not None or self.problem.box:
            return self.terms.target
        optimum = find_optimum(self.problem)
        return optimum.value if optimum else None

    @cached_property
    def _ceiling(self) -> float | None:
        """The target or else what all blocks solved would give, which proves itself if reached."""
        if self._known_target is not None or self.problem.box:
            return self._known_target
        return float(highest_shares(self.problem).sum())

    def judged(self, search: Search) -> Search:
        is_late = search.target is None and self.target is not None
        return replace(search, target=self.target, solved=False) if is_late else search

    def detection_cost(self, entrant: Entrant, seed: int) -> int:
        settings = self._detector(entrant, seed)
        return self._detect(settings).cost if settings else 0

    def run(self, entrant: Entrant, seed: int, watch: bool = False, budget: int = 0) -> Search:
        """Unless a budget is given, detection comes on top of the usual one."""
        budget = budget or self.terms.budget or self.budget + self.detection_cost(entrant, seed)
        meter = Meter(self.problem, budget, self._ceiling, self.progress)
        history = History(self.problem.variables) if watch else None
        rng, detection = np.random.default_rng(seed), 0
        notes: list[str] = []
        if settings := self._detector(entrant, seed):
            linkage, detection, seen, remarks = self._detect(settings)
            notes += remarks
            meter.evaluations = detection
            if seen:
                meter.continue_from(seen)
        else:
            linkage = self._given_linkage(entrant.model, rng)

        def so_far() -> Search:
            return Search(
                meter.best,
                meter.string,
                meter.evaluations,
                None if self.target is None else bool(meter.is_solved),
                self.target,
                budget,
                seed,
                detection,
                tuple(notes),
                np.array(meter.improvements, float).reshape(-1, 2),
                tuple(history.moments if history else ()),
            )

        self.search_so_far = so_far
        try:
            with suppress(Finished):
                meter.check()
                search = resolve_name(entrant.kind.search)
                if account := search(meter, linkage, rng, self.terms.population, history):
                    detection = account.detection
                    notes.append(account.note)
        finally:
            self.search_so_far = None
        self._has_reached_ceiling |= bool(meter.is_solved)
        if history and not history.moments:
            history.moments.append(Moment(0, meter.evaluations, meter.string[None], 1, []))
        return so_far()

    def _given_linkage(self, model: str, rng: np.random.Generator) -> Linkage:
        problem = self.problem
        if model == "tree":
            limits.require(
                problem.variables, limits.DENSE_VARIABLES, "variables for a linkage tree"
            )
            return Linkage("tree")
        if model not in ("true", "wrong"):
            return Linkage("positions" if model == "positions" else "groups")
        if not problem.blocks:
            raise InputError(
                f"The model “{model}” needs blocks, and this problem has none to go by. "
                "Try “tree”, or a method such as “probe”."
            )
        # Renumbered at random, the groups keep their sizes and their overlaps.
        numbers = np.arange(problem.variables)
        numbers = rng.permutation(numbers) if model == "wrong" else numbers
        groups = dict.fromkeys(tuple(sorted(block.variables)) for block in problem.blocks)
        return Linkage(groups=[numbers[list(group)].tolist() for group in groups if len(group) > 1])

    def _detector(self, entrant: Entrant, seed: int) -> Settings | None:
        if entrant.model == FOUND and not self.found:
            raise InputError("Name the method, or the file of results, whose links are to be used.")
        if entrant.model in METHODS:
            return Settings(entrant.model, seed=seed)
        return self.found if entrant.model == FOUND else None

    def _detect(self, settings: Settings) -> _Detection:
        if settings not in self._detections:
            self._detections[settings] = self._run_detector(settings)
        return self._detections[settings]

    def _run_detector(self, settings: Settings) -> _Detection:
        """Blocks make a detector faster. Only a meter can stop one at the end of the budget."""
        title, budget = method_of(settings).title, self.terms.budget or _UNLIMITED
        if not self.problem.box:
            run, doubt = _settled_or_not(self.problem, settings, self.progress)
            cost = run.evaluations + run.search_evaluations + run.audit_evaluations
            if cost < budget:
                return _Detection(_linkage_of(run), cost, None, doubt)
        meter = Meter(self.problem, budget, self.target if self._credits_detection else None)
        try:
            run, doubt = _settled_or_not(meter.as_problem(), settings, self.progress)
        except Finished:
            note = f"{title} was still looking for links when {meter.ending}."
            return _Detection(Linkage(), meter.evaluations, meter, (note,))
        seen = meter if self._credits_detection else None
        return _Detection(_linkage_of(run), meter.evaluations, seen, doubt)


def _settled_or_not(
    problem: Problem, settings: Settings, progress: Progress
) -> tuple[Run, tuple[str, ...]]:
    try:
        return run_detector(problem, settings, progress, is_trial=True), ()
    except UnsettledError as error:
        return error.run, (f"The links are in doubt. {error}",)


def _linkage_of(run: Run) -> Linkage:
    groups = run.reported_groups or groups_covering(run.variables, run.links)
    family = run.family or [
        part.tolist() for part in (run.hierarchy.family if run.hierarchy else [])
    ]
    nested = [group for group in family if 1 < len(group) < run.variables]
    return Linkage(groups=[group for group in groups if len(group) > 1], nested=nested)
