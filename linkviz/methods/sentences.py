"""Pieces of the sentences in which methods describe their steps and their witnesses."""

from collections.abc import Mapping
from itertools import groupby

from linkviz.methods.run import State
from linkviz.problem.model import Problem
from linkviz.runtime.words import count, listing

_PARTNERS_NAMED = 6  # any more, and a sentence no longer fits its two lines
_STRETCHES_NAMED = 12  # of bits, for the same reason
_SHORTEST_STRETCH = 4  # fewer equal bits in a row are as quick to name one by one


def partners_of(problem: Problem, state: State) -> tuple[str, str]:
    """The name of the variable in hand, and those of the partners that its step reported."""
    assert state.variable is not None
    names = [problem.name(partner) for partner in state.partners]
    return problem.name(state.variable), listing(names, most=_PARTNERS_NAMED)


def new_links(state: State) -> str:
    return count(len(state.new), "new link") if len(state.new) else "no new links"


def describe_bits(problem: Problem, bits: Mapping[int, int]) -> str:
    """Some variables with their values.

    >>> describe_bits(Problem(99), {2: 0, 70: 1, 71: 1, 72: 1, 73: 1, 74: 0})
    's3 = 0, s71 to s74 = 1 and s75 = 0'
    """
    parts = []
    in_order = enumerate(sorted(bits))
    for (_, bit), stretch in groupby(in_order, lambda item: (item[1] - item[0], bits[item[1]])):
        names = [problem.name(variable) for _, variable in stretch]
        if len(names) >= _SHORTEST_STRETCH:
            names = [f"{names[0]} to {names[-1]}"]
        parts += [f"{name} = {bit}" for name in names]
    return listing(parts, most=_STRETCHES_NAMED)
