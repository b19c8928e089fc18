"""A model of linkage: which variables move together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from linkviz.runtime.arrays import Ints, Links


class Masks(NamedTuple):
    """Mask m has the variables members[starts[m] : starts[m] + sizes[m]]."""

    members: Ints
    starts: Ints
    sizes: Ints

    @classmethod
    def of(cls, groups: Sequence[Sequence[int]]) -> Masks:
        sizes = np.array([len(group) for group in groups], np.int64)
        return cls(
            np.fromiter(chain.from_iterable(groups), np.int64), sizes.cumsum() - sizes, sizes
        )

    def variables(self, mask: int) -> Ints:
        return self.members[self.starts[mask] : self.starts[mask] + self.sizes[mask]]

    def smallest_first(self, rng: np.random.Generator) -> Masks:
        order = np.argsort(self.sizes + rng.random(len(self.sizes)))
        return Masks(self.members, self.starts[order], self.sizes[order])


@dataclass(frozen=True, eq=False)
class Linkage:
    """A variable that is in none of the groups moves alone."""

    kind: Literal["groups", "positions", "tree"] = "groups"
    groups: Sequence[Sequence[int]] = ()
    nested: Sequence[Sequence[int]] = ()  # a whole family, for an optimiser that can try each

    @cached_property
    def masks(self) -> Masks:
        return Masks.of(self.groups)

    @cached_property
    def nested_masks(self) -> Masks:
        return Masks.of(self.nested) if self.nested else self.masks


def groups_covering(variables: int, links: Links) -> list[list[int]]:
    """Maximal cliques, until every link is in one. All of a graph's may be exponentially many."""
    neighbours: list[set[int]] = [set() for _ in range(variables)]
    for i, j in links.tolist():
        neighbours[i].add(j)
        neighbours[j].add(i)
    uncovered, groups = [set(partners) for partners in neighbours], []
    for variable in range(variables):
        while uncovered[variable]:
            group = {variable, min(uncovered[variable])}
            candidates = set.intersection(*(neighbours[member] for member in group))
            while candidates:
                group.add(joining := min(candidates & uncovered[variable] or candidates))
                candidates &= neighbours[joining]
            for member in group:
                uncovered[member] -= group
            groups.append(sorted(group))
    return groups
