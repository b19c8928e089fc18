"""The record of how a function was learned."""

from dataclasses import dataclass
from typing import NamedTuple

from linkviz.methods.run import Run


class Discovery(NamedTuple):
    ones: int  # of the string that the model got wrong
    error: float  # f minus the model there
    cost: int  # the evaluations that shrinking it took
    scope: tuple[int, ...]  # what was left of it
    terms: int  # that this added


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnedRun(Run):
    discoveries: list[Discovery]  # by step
    checks: int  # fresh strings in a row that it had to get right
