"""From a string that the model gets wrong to a few of its ones on which it is still wrong."""

from collections.abc import Callable, Iterable, Sequence

Scope = tuple[int, ...]  # sorted variables

WIDEST = 12  # variables in a term, whose subsets all have to be evaluated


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
