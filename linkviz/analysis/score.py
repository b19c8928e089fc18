"""A run's links held against the true ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.methods.run import Run
from linkviz.methods.timeline import NO_VARIABLE
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Floats, Ints, Links, among, as_links, link_keys


@dataclass(frozen=True, eq=False)
class Score:
    run: Run
    true_links: Links  # sorted
    true_word: str  # "expected" for a black box, whose blocks are only its user's guess

    @property
    def spurious_word(self) -> str:
        """A link beyond what is expected may well be real."""
        return "spurious" if self.true_word == "true" else "unexpected"

    @property
    def true_count(self) -> int:
        return len(self.true_links)

    @property
    def exact(self) -> bool:
        return not len(self.spurious) and not len(self.missed)

    def are_spurious(self, links: Links) -> Flags:
        """For any links, either way round."""
        keys = link_keys(as_links(links))
        are_spurious: Flags = self._keys[np.searchsorted(self._keys, keys)] != keys
        return are_spurious

    @cached_property
    def _keys(self) -> Ints:
        return np.append(link_keys(self.true_links), np.iinfo(np.int64).max)

    @cached_property
    def spurious(self) -> Links:
        return self.run.links[self.are_spurious(self.run.links)]

    @cached_property
    def missed(self) -> Links:
        return self.true_links[~among(self.true_links, self.run.links)]

    @cached_property
    def missed_in(self) -> Ints:
        """By missed link: the step after which both its ends had been in hand, or the last."""
        variables, last = self.run.timeline.variables, self.run.steps - 1
        steps = np.flatnonzero(variables != NO_VARIABLE)
        last_turn = np.full(self.run.variables, last)
        last_turn[variables[steps]] = steps
        missed_in: Ints = last_turn[self.missed].max(axis=1, initial=-1)
        return missed_in

    def missed_by(self, position: int) -> Links:
        """Those that count as missed with so many steps done."""
        return self.missed[self.missed_in < position]

    @cached_property
    def found(self) -> tuple[Ints, Ints]:
        """By step: how many links stand, and how many of those are true."""
        timeline = self.run.timeline
        return timeline.standing(), timeline.standing(~self.are_spurious(timeline.sightings))

    @property
    def precision(self) -> Floats:
        found, right = self.found
        precision: Floats = np.divide(right, found, out=np.ones(len(found)), where=found > 0)
        return precision

    @property
    def recall(self) -> Floats:
        right = self.found[1]
        return right / self.true_count if self.true_count else np.ones(len(right))

    @cached_property
    def mistakes(self) -> Ints:
        """The steps that bring a link which is spurious and stays, or leave a missed one."""
        steps = [*self.run.found_in(self.spurious), *self.missed_in] if self.run.steps else []
        return np.unique(np.array(steps, np.int64))


def score_run(problem: Problem, run: Run) -> Score | None:
    """None for a black box, unless its user has drawn the structure that they expect."""
    if problem.box and not problem.blocks:
        return None
    return Score(run, problem.truth.links, problem.truth_word)
