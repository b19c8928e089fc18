"""Pieces of the sentences in which methods describe their steps."""

from linkviz.methods.run import State
from linkviz.problem.model import Problem
from linkviz.runtime.words import count, listing

_PARTNERS_NAMED = 6  # any more, and a sentence no longer fits its two lines


def partners_of(problem: Problem, state: State) -> tuple[str, str]:
    """The name of the variable in hand, and those of the partners that its step reported."""
    assert state.variable is not None
    names = [problem.name(partner) for partner in state.partners]
    return problem.name(state.variable), listing(names, most=_PARTNERS_NAMED)


def new_links(state: State) -> str:
    return count(len(state.new), "new link") if len(state.new) else "no new links"
