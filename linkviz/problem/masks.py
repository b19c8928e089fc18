"""Moving a problem's optimum by negating some of its variables. Its links and values stay."""

from dataclasses import replace

import numpy as np

from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError

Mask = frozenset[int]  # the variables to negate

_STREAM = 0x6D61736B  # apart from a generator's, whose mask a black box may hide


def random_mask(variables: int, rng: np.random.Generator) -> Mask:
    return frozenset(rng.permutation(variables)[: max(variables // 2, 1)].tolist())


def with_mask(problem: Problem, mask: Mask) -> Problem:
    """The problem whose value at a string is this one's at that string XOR the mask."""
    if problem.box == NO_FITNESS:
        raise InputError("There is no fitness function, so there is no optimum to move.")
    blocks = (
        replace(b, negated=b.negated ^ mask.intersection(b.variables)) for b in problem.blocks
    )
    box = problem.box and replace(problem.box, negated=problem.box.negated ^ mask)
    return replace(problem, blocks=tuple(blocks), box=box)


def next_mask(problem: Problem) -> Mask:
    """Half of the variables that count: always the same half, and never one that undoes a mask."""
    used, negated = _used(problem), _negated(problem)
    rng = np.random.default_rng([_STREAM, *sorted(negated)])
    while True:
        mask = frozenset(used[place] for place in random_mask(len(used), rng))
        if mask != negated or len(used) < 2:
            return mask


def is_masked(problem: Problem) -> bool:
    """A stray negated input is no mask. A quarter of the variables is."""
    return 4 * len(_negated(problem)) >= len(_used(problem))


def masked(problem: Problem) -> Problem:
    """The problem with its optimum moved, unless that has been done already.

    >>> from linkviz.problem.formula import parse_formula
    >>> once = masked(parse_formula("trap4(s1..s4)"))
    >>> len(once.blocks[0].negated), masked(once) == once
    (2, True)
    """
    return problem if is_masked(problem) else with_mask(problem, next_mask(problem))


def _used(problem: Problem) -> list[int]:
    if problem.box:
        return list(range(problem.variables))
    return sorted({variable for block in problem.blocks for variable in block.variables})


def _negated(problem: Problem) -> Mask:
    if problem.box:
        return problem.box.negated
    return frozenset().union(*(block.negated for block in problem.blocks))
