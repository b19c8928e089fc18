"""A problem and its run with the answer hidden: an unscored run on a black box."""

from copy import copy
from typing import Literal

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints

Answer = Literal["shown", "hidden", "revealed"]
_TRIES = 200  # at an order with no two such numbers side by side; under five variables have none


def without_blocks(problem: Problem) -> Problem:
    return Problem(problem.variables, names=problem.names, box=problem.box or NO_FITNESS)


def without_score(outcome: Outcome) -> Outcome:
    hidden = copy(outcome)  # which keeps what a worker has cached on it
    vars(hidden).update(score=None, is_hidden=True)
    return hidden


def shuffled(variables: int) -> Ints:
    """An order that tells nothing, as neighbouring numbers are usually partners."""
    rng = np.random.default_rng(variables)
    for _ in range(_TRIES):
        order = rng.permutation(variables)
        if (np.abs(order - np.roll(order, 1)) > 1).all():
            break
    return order
