"""A run's links held against the true ones."""

from dataclasses import dataclass

import numpy as np

from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Floats, Ints, Links, among


@dataclass(frozen=True, eq=False)
class Score:
    true_links: Links
    is_spurious: Flags  # by link of the run
    spurious: Links
    missed: Links
    missed_in: Ints  # by missed link: the step after which the run had its last chance
    precision: Floats  # by step
    recall: Floats
    mistakes: Ints  # the steps that bring a spurious link or leave a missed one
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


def score_run(problem: Problem, run: Run) -> Score | None:
    """None for a black box, unless its user has drawn the structure that they expect."""
    if problem.box and not problem.blocks:
        return None
    truth = problem.truth.links
    is_spurious = ~among(run.links, truth)
    missed = truth[~among(truth, run.links)]

    steps = max(len(run.perturbed), 1)  # a run with none finds everything at once
    last_turn = np.full(run.variables, -1)
    np.maximum.at(last_turn, run.perturbed, np.arange(steps))
    last_turn[last_turn < 0] = steps - 1
    missed_in = last_turn[missed].max(axis=1, initial=0)
    found = np.bincount(run.found_in, minlength=steps).cumsum()
    right = np.bincount(run.found_in[~is_spurious], minlength=steps).cumsum()
    return Score(
        true_links=truth,
        is_spurious=is_spurious,
        spurious=run.links[is_spurious],
        missed=missed,
        missed_in=missed_in,
        precision=np.divide(right, found, out=np.ones(len(found)), where=found > 0),
        recall=right / len(truth) if len(truth) else np.ones(len(found)),
        mistakes=np.union1d(run.found_in[is_spurious], missed_in),
        true_word=problem.truth_word,
    )
