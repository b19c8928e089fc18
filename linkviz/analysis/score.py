"""A run's links held against the true ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.methods.evidence.ranking import Ranking
from linkviz.methods.registry import method_of
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import NO_VARIABLE
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Floats, Ints, Links, among, as_links, link_keys
from linkviz.runtime.words import count


@dataclass(frozen=True, eq=False)
class Score:
    run: Run
    true_links: Links  # sorted
    true_word: str  # "expected" for a black box, whose blocks are only its user's guess
    notes: tuple[str, ...] = ()  # on what it is held against
    blocks: int = 0  # of linked variables, where the run has a tree or nested groups
    blocks_left_out: tuple[int, ...] = ()  # those that are no node of it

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
        if self.run.timeline.withdrawn_in is not None:  # one that stood for a while is missed last
            missed_in[among(self.missed, as_links(self.run.timeline.sightings))] = last
        return missed_in

    def missed_by(self, position: int) -> Links:
        """Those that count as missed with so many steps done."""
        if self.run.generations and position > 0:
            return self.true_links[
                ~among(self.true_links, as_links(self.run.state(position).links))
            ]
        return self.missed[self.missed_in < position]

    @cached_property
    def found(self) -> tuple[Ints, Ints]:
        """By step: how many links stand, and how many of those are true."""
        timeline = self.run.timeline
        return timeline.standing(), timeline.standing(~self.are_spurious(timeline.sightings))

    @property
    def precision(self) -> float:
        found = len(self.run.links)
        return 1 - len(self.spurious) / found if found else 1.0

    @property
    def recall(self) -> float:
        return 1 - len(self.missed) / self.true_count if self.true_count else 1.0

    def ranking(self) -> Ranking | None:
        """This goes through every pair, so it is not kept."""
        return Ranking(self.run.weights, self.true_links) if self.run.weights else None

    @property
    def precision_by_step(self) -> Floats:
        found, right = self.found
        precision: Floats = np.divide(right, found, out=np.ones(len(found)), where=found > 0)
        return precision

    @property
    def recall_by_step(self) -> Floats:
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
    links, notes = links_to_find(problem, run.settings), []
    if method_of(run.settings).finds_signs:
        of_all = (
            f"{len(links):,} of the {count(len(problem.truth.links), f'{problem.truth_word} link')}"
        )
        notes.append(f"It is held against the sign links, which are {of_all}.")
        if assumed := len(problem.sign_links.assumed):
            notes.append(f"{assumed:,} are assumed to be, as their ends have too many partners.")
    family = run.hierarchy.family if run.hierarchy else run.family
    if family is None or run.optima:  # there the dendrogram is only a way to the groups
        return Score(run, links, problem.truth_word, tuple(notes))
    nodes = {
        frozenset(group) for group in family if len(group) <= problem.lookup.orders.max(initial=0)
    }
    nodes.add(frozenset(range(problem.variables)))
    linked = set(links.ravel().tolist())  # a block with no links, such as OneMax, needs no node
    wide = [
        number
        for number, block in enumerate(problem.blocks)
        if block.order > 1 and linked.issuperset(block.variables)
    ]
    left_out = tuple(n for n in wide if frozenset(problem.blocks[n].variables) not in nodes)
    return Score(run, links, problem.truth_word, tuple(notes), len(wide), left_out)


def links_to_find(problem: Problem, settings: Settings) -> Links:
    return problem.sign_links.links if method_of(settings).finds_signs else problem.truth.links
