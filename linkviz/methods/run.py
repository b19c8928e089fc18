"""The immutable record of a run, from which every view is drawn."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from linkviz.methods.precision.behaviour import Behaviour
from linkviz.methods.settings import Settings
from linkviz.problem.graphs import link_graph, link_matrix, maximal_cliques
from linkviz.runtime.arrays import (
    Bits,
    Flags,
    Ints,
    Link,
    Links,
    as_links,
    link_keys,
    link_tuples,
    links_of_keys,
)

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True)
class Step:
    variable: int  # the one perturbed
    new: list[Link]
    known: list[Link]  # found again
    evaluations: int  # spent by the end of this step


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run:
    """What a detector found, step by step. A method adds its own evidence in a subclass."""

    settings: Settings  # as asked, with the seed filled in
    variables: int
    population: int  # strings, rounds or climbs
    evaluations: int  # of this run alone
    perturbed: Ints  # by step
    spent: Ints  # by step: the evaluations so far
    sightings: Links  # every (variable, partner) that was reported, in order
    sighted_in: Ints  # by sighting: its step
    notes: tuple[str, ...] = ()  # what the method has to say about how far to trust it
    behaviour: Behaviour = field(default_factory=Behaviour)  # of the function
    search_evaluations: int = 0  # that went into finding the population
    audit_evaluations: int = 0  # that went into checking the result afterwards

    @property
    def method(self) -> str:
        return self.settings.method

    @property
    def seed(self) -> int | None:
        return self.settings.seed

    @property
    def all_notes(self) -> tuple[str, ...]:
        """With what it found out about the function."""
        return *self.behaviour.notes, *self.notes, *self.behaviour.assurances

    @cached_property
    def _distinct(self) -> tuple[Links, Ints]:
        keys, first = np.unique(link_keys(as_links(self.sightings)), return_index=True)
        return links_of_keys(keys), first

    @property
    def links(self) -> Links:
        """The links found, as sorted rows (i, j) with i < j."""
        return self._distinct[0]

    @cached_property
    def found_in(self) -> Ints:
        """By link: the step that first found it."""
        return self.sighted_in[self._distinct[1]]

    @cached_property
    def is_new(self) -> Flags:
        """By sighting: whether it is the first of its link."""
        first = np.zeros(len(self.sightings), bool)
        first[self._distinct[1]] = True
        return first

    def sightings_of(self, step: int) -> slice:
        return slice(*np.searchsorted(self.sighted_in, [step, step + 1]).tolist())

    def step(self, index: int) -> Step:
        own = self.sightings_of(index)
        links, new = as_links(self.sightings[own]), self.is_new[own]
        variable, spent = int(self.perturbed[index]), int(self.spent[index])
        return Step(variable, link_tuples(links[new]), link_tuples(links[~new]), spent)

    @cached_property
    def steps(self) -> list[Step]:
        return [self.step(index) for index in range(len(self.perturbed))]

    @property
    def graph(self) -> nx.Graph[int]:
        return link_graph(self.variables, self.links)

    @property
    def fixed_settings(self) -> Settings:
        """Its settings, asking by number for the population that it came to."""
        return replace(self.settings, population=self.population, strings=())

    @property
    def matrix(self) -> Bits:
        """The symmetric structure matrix, with 1 for a link."""
        return link_matrix(self.variables, self.links)

    @property
    def groups(self) -> list[list[int]]:
        """The method's own groups or, where it finds only links, their maximal cliques."""
        return maximal_cliques(self.graph)

    def __repr__(self) -> str:
        return (
            f"<Run {self.method} seed={self.seed} population={self.population} "
            f"links={len(self.links)} evaluations={self.evaluations}>"
        )


class UnsettledError(RuntimeError):
    """No automatic population gave links that can be trusted. `run` shows how they go wrong."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message, run)
        self.run = run

    def __str__(self) -> str:
        return str(self.args[0])
