"""The record of how a function was learned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from linkviz.methods.learn.shrinking import Scope, shrink
from linkviz.methods.run import Run


class Discovery(NamedTuple):
    required: Scope  # ones of the string that the model got wrong, which shrinking had to keep
    others: Sequence[int]  # the rest of its ones
    error: float  # f minus the model there
    answers: bytes  # whether the model was wrong on each string that shrinking tried
    cost: int  # the evaluations that this took
    scope: Scope  # what was left of it
    terms: dict[Scope, float]  # that this added, with their coefficients

    @property
    def ones(self) -> list[int]:
        return [*self.required, *self.others]


class Trial(NamedTuple):
    ones: frozenset[int]
    is_wrong: bool


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnedRun(Run):
    discoveries: list[Discovery]  # by step
    checks: int  # fresh strings in a row that it had to get right

    def trials(self, step: int) -> list[Trial]:
        """A step's strings, from the first wrong one to the last, replayed from its answers."""
        found, earlier = self.discoveries[step], self.discoveries[:step]
        answers, tried = iter(found.answers), {frozenset(found.ones): True}

        def partners(variable: int) -> set[int]:
            terms = (term for each in earlier if variable in each.scope for term in each.terms)
            return {other for term in terms if variable in term for other in term}

        def is_wrong(ones: list[int]) -> bool:
            return tried.setdefault(frozenset(ones), bool(next(answers)))

        shrink(found.required, found.others, partners, is_wrong)
        tried[frozenset(found.scope)] = tried.pop(frozenset(found.scope))
        return [Trial(*trial) for trial in tried.items()]
