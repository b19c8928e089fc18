"""The immutable record of a run: a sequence of states, from which every view is drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from linkviz.methods.evidence.behaviour import Behaviour
from linkviz.methods.evidence.discovery import Discovery
from linkviz.methods.evidence.generation import Generation
from linkviz.methods.evidence.information import Information
from linkviz.methods.evidence.optima import Hierarchy, Optima
from linkviz.methods.evidence.population import Population
from linkviz.methods.evidence.weights import Weights
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.findings import Remedy
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import NO_STEPS, NO_VARIABLE, Timeline
from linkviz.problem.cliques import maximal_cliques
from linkviz.problem.graphs import clique_links
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import NO_LINKS, Flags, Links, link_keys, links_of_keys


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run:
    """What a method found. It has a timeline of links, or groups, or both."""

    settings: Settings  # as asked, with the seed filled in
    variables: int
    population: int | None  # strings, rounds or climbs; None for a method that has none
    evaluations: int  # of this run alone
    search_evaluations: int = 0  # that went into finding the population
    audit_evaluations: int = 0  # that went into checking the result afterwards
    timeline: Timeline = NO_STEPS
    reported_groups: list[list[int]] | None = None
    weights: Weights | None = None
    threshold: float | None = None  # where its links are the pairs of at least this weight
    as_found: Run | None = None  # itself, before the user's threshold

    # The evidence that views draw on.
    sample: Population | None = None  # the strings on which every pair had its chance
    witnesses: list[Witness] | None = None  # by sighting
    optima: Optima | None = None
    hierarchy: Hierarchy | None = None
    family: list[list[int]] | None = None  # of nested groups, where there is no hierarchy
    generations: tuple[Generation, ...] = ()  # by step, where the evidence changes too
    learned: Problem | None = None  # the function itself
    discoveries: Sequence[Discovery] = ()  # by step: how it found some terms of that
    output: str = ""  # what the method printed

    notes: tuple[str, ...] = ()  # what the method has to say about how far to trust it
    chosen: Mapping[str, str] = field(default_factory=dict)  # for options that were left to it
    advice: Remedy | None = None  # another method, which a check has shown to suit better
    behaviour: Behaviour = field(default_factory=Behaviour)  # of the function

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def seed(self) -> int | None:
        return self.settings.seed

    @property
    def steps(self) -> int:
        return len(self.timeline)

    def state(self, position: int) -> State:
        """With so many steps done. A run with no steps always stands at its result."""
        return State(self, position)

    @property
    def before_threshold(self) -> Run:
        return self.as_found or self

    def with_evidence(self, last: Generation) -> Run:
        return replace(
            self,
            reported_groups=last.groups,
            weights=last.weights,
            threshold=last.threshold,
            hierarchy=last.hierarchy,
            family=last.family,
        )

    def until_generation(self, position: int) -> Run:
        """As if it had ended with so many generations."""
        generations = self.generations[:position]
        run = replace(self, timeline=self.timeline.until(position), generations=generations)
        run = run.with_evidence(generations[-1])
        if not self.as_found:
            return run
        as_found = self.as_found.until_generation(position)
        return replace(run, reported_groups=None, threshold=self.threshold, as_found=as_found)

    @cached_property
    def links(self) -> Links:
        """The links found, as sorted rows (i, j) with i < j."""
        if self.steps:
            return self.timeline.links
        if self.weights and self.threshold is not None:
            return self.weights.links_from(self.threshold)
        return links_of_keys(np.unique(link_keys(clique_links(self.reported_groups or []))))

    def found_in(self, links: Links) -> list[int]:
        """For some of its links, the step from which each stays."""
        places = np.searchsorted(link_keys(self.links), link_keys(links))
        steps: list[int] = self.timeline.found_in[places].tolist()
        return steps

    @property
    def groups(self) -> list[list[int]]:
        """The method's own groups or, where it finds only links, their maximal cliques."""
        if self.reported_groups is None:
            return maximal_cliques(self.variables, self.links)
        return self.reported_groups

    @property
    def all_notes(self) -> tuple[str, ...]:
        """With what it found out about the function."""
        return *self.behaviour.notes, *self.notes, *self.behaviour.assurances

    @property
    def fixed_settings(self) -> Settings:
        """Its settings, asking by number for the population that it came to."""
        return replace(self.settings, population=self.population, strings=())

    def __repr__(self) -> str:
        return (
            f"<Run {self.method} seed={self.seed} population={self.population} "
            f"links={len(self.links)} evaluations={self.evaluations}>"
        )


class State:
    """A run after some of its steps. Links go from the variable that reported them."""

    def __init__(self, run: Run, position: int) -> None:
        self.run, self.position = run, position
        self._timeline, self._step = run.timeline, position - 1
        self._in_step = run.timeline.sightings_of(self._step)

    @property
    def variable(self) -> int | None:
        """The one in hand during the last step."""
        in_hand = self._timeline.variables[self._step] if self._has_step else NO_VARIABLE
        return None if in_hand == NO_VARIABLE else int(in_hand)

    @property
    def focus(self) -> int | None:
        """A variable to look at: the one in hand, or else an end of a link that is new."""
        if self.variable is None and len(new := self.new) and not self.run.generations:
            return int(new[0, 0]) if self.run.steps > 1 and not self.is_threshold else None
        return self.variable

    @property
    def is_threshold(self) -> bool:
        """Whether the last step is the one that the user's threshold has added."""
        return bool(self.run.as_found and self.run.as_found.steps < self.position <= self.run.steps)

    @property
    def evidence(self) -> Generation:
        run = self.run
        if run.generations:
            return run.generations[min(max(self._step, 0), len(run.generations) - 1)]
        # A run with both steps and a hierarchy makes one merge a step.
        tree = run.hierarchy
        tree = (
            replace(tree, made=self.position)
            if tree and 1 < run.steps > self.position and not run.settings.found
            else tree
        )
        converged = run.weights.converged if isinstance(run.weights, Information) else None
        return Generation(
            "", run.reported_groups, run.weights, run.threshold, tree, run.family, converged
        )

    @property
    def evaluations(self) -> int:
        if self.position >= self.run.steps:
            return self.run.evaluations
        return int(self._timeline.spent[self._step]) if self._has_step else 0

    @property
    def reported(self) -> Links:
        """All that the last step reported."""
        return self._timeline.sightings[self._in_step]

    @property
    def partners(self) -> list[int]:
        """Those that the last step reported for the variable in hand."""
        return sorted(self.reported[self.reported[:, 0] == self.variable, 1].tolist())

    @property
    def new(self) -> Links:
        return self.reported[self._timeline.is_new[self._in_step]]

    @property
    def again(self) -> Links:
        """Reported by the last step, and already there."""
        return self.reported[~self._timeline.is_new[self._in_step]]

    @property
    def gone(self) -> Links:
        """Withdrawn by the last step."""
        timeline = self._timeline
        if timeline.withdrawn_in is None:
            return NO_LINKS
        return timeline.sightings[np.equal(timeline.withdrawn_in, self._step) & timeline.is_new]

    @property
    def known(self) -> Links:
        """From earlier steps, and still there."""
        return self._standing(self._in_step.start, repeats=False)

    @property
    def links(self) -> Links:
        return self._standing(self._in_step.stop, repeats=False)

    @property
    def sightings(self) -> Links:
        """`links`, once for each time that they were reported."""
        return self._standing(self._in_step.stop, repeats=True)

    @property
    def done(self) -> Flags:
        """By variable: whether it has been in hand. At the end, all are done."""
        in_hand = self._timeline.variables[: self.position]
        return np.isin(np.arange(self.run.variables), in_hand) | (self.position >= self.run.steps)

    @property
    def set_aside(self) -> Flags | None:
        """By variable: whether an earlier step took it out."""
        set_aside_in = self._timeline.set_aside_in
        return None if set_aside_in is None else set_aside_in < self._step

    @property
    def _has_step(self) -> bool:
        return 0 < self.position <= self.run.steps

    def _standing(self, end: int, repeats: bool) -> Links:
        timeline = self._timeline
        if not self.run.steps:
            return self.run.links
        stands = timeline.ends_in[:end] > min(self._step, len(timeline) - 1)
        return timeline.sightings[:end][stands if repeats else stands & timeline.is_new[:end]]


class UnsettledError(RuntimeError):
    """No automatic population gave links that can be trusted. `run` shows how they go wrong."""

    def __init__(self, message: str, run: Run, obstacle: str = "", reason: str = "") -> None:
        super().__init__(message, run, obstacle, reason)
        self.run, self.obstacle = run, obstacle
        self.reason = reason or message  # without any advice

    def __str__(self) -> str:
        return str(self.args[0])
