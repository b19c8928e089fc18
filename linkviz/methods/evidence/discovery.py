"""From a string that the model gets wrong to a few of its ones on which it is still wrong."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from linkviz.methods.evidence.scopes import WIDEST, Scope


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


def shrink(
    required: Sequence[int],
    others: Sequence[int],
    partners: Callable[[int], Iterable[int]],
    is_wrong: Callable[[list[int]], bool],
) -> list[int] | None:
    """None if the set would be too wide. The same answers always lead to the same questions."""
    kept, rest = list(required), list(others)
    while not (kept and is_wrong(kept)):
        if len(kept) == WIDEST:
            return None
        known: set[int] = set().union(*map(partners, kept))
        near = [v for v in rest if v in known]
        rest = near + [v for v in rest if v not in known]
        right, wrong = 0, len(rest)  # the model is so on that many of the rest
        while wrong - right > 1:
            middle = len(near) if right < len(near) < wrong else (right + wrong) // 2
            if is_wrong(kept + rest[:middle]):
                wrong = middle
            else:
                right = middle
        kept, rest = [*kept, rest[wrong - 1]], rest[: wrong - 1]
    return kept


def trials_of(discoveries: Sequence[Discovery], step: int) -> list[Trial]:
    """A step's strings, from the first wrong one to the last, replayed from its answers."""
    found, earlier = discoveries[step], discoveries[:step]
    answers, tried = iter(found.answers), {frozenset(found.ones): True}

    def partners(variable: int) -> set[int]:
        terms = (term for each in earlier if variable in each.scope for term in each.terms)
        return {other for term in terms if variable in term for other in term}

    def is_wrong(ones: list[int]) -> bool:
        return tried.setdefault(frozenset(ones), bool(next(answers)))

    shrink(found.required, found.others, partners, is_wrong)
    tried[frozenset(found.scope)] = tried.pop(frozenset(found.scope))
    return [Trial(*trial) for trial in tried.items()]
