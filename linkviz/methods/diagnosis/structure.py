"""What the true structure alone can tell of a spurious link."""

from collections.abc import Iterator
from functools import reduce
from math import comb
from operator import or_

from linkviz.methods.diagnosis.chance import Tally, stands_out
from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, Links, among, link_tuples
from linkviz.runtime.words import listing


def explain_by_structure(problem: Problem, run: Run, spurious: Links) -> Iterator[Finding]:
    if not len(spurious):
        return
    are_cancelled = among(spurious, problem.truth.cancelled).tolist()
    partners = _Partners(problem)
    is_telling = partners.favour(link_tuples(spurious))
    steps = run.found_in(spurious) if run.steps else [None] * len(spurious)
    for link, is_cancelled, step in zip(link_tuples(spurious), are_cancelled, steps, strict=True):
        pair = " and ".join(map(problem.name, link))
        if is_cancelled:
            reason = "cancelled", f"{pair} share a block, but neither changes the other's effect."
        elif is_telling and (between := partners.common(link)):
            names = listing([problem.name(variable) for variable in between], 3)
            reason = "two-apart", f"{pair} are not linked, but each is linked to {names}."
        else:
            reason = "unknown", f"The cause is unknown: {pair} share no block."
        yield Finding(link, "spurious", *reason, step)


class _Partners:
    def __init__(self, problem: Problem) -> None:
        self._of: list[set[int]] = [set() for _ in range(problem.variables)]
        for one, other in link_tuples(problem.truth.links):
            self._of[one].add(other)
            self._of[other].add(one)

    def common(self, link: Link) -> list[int]:
        return sorted(self._of[link[0]] & self._of[link[1]])

    def favour(self, spurious: list[Link]) -> bool:
        """Whether a common partner makes an unlinked pair clearly more likely to be reported.

        In a dense structure nearly every pair has one, and then it explains nothing.
        """
        as_bits = [sum(1 << partner for partner in own) for own in self._of]
        ends = 0
        for variable, own in enumerate(self._of):
            reach = reduce(or_, (as_bits[partner] for partner in own), 0)
            ends += (reach & ~as_bits[variable] & ~(1 << variable)).bit_count()
        unlinked = comb(len(self._of), 2) - sum(map(len, self._of)) // 2
        near = Tally(sum(not self._of[i].isdisjoint(self._of[j]) for i, j in spurious), ends // 2)
        return stands_out(near, Tally(len(spurious) - near.wrong, unlinked - near.total))
