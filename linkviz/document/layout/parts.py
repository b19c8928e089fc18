"""The shape of some linked variables, turned to lie as near as it can to where they were."""

from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from linkviz.document.layout import is_dense, shape_of
from linkviz.document.layout.forces import apart, classical_scaling, hops
from linkviz.document.layout.regular import SPACING, ring
from linkviz.problem.graphs import link_graph, members_by_label
from linkviz.runtime.arrays import Floats, Links, link_tuples

Spots = NDArray[np.complex128]  # points, as x + iy
_ROUNDS = 40
_MOST_RELAXED = 330  # variables; the cost of a round is quadratic
_WORTH_A_JUMP = 0.8  # a fresh shape must have less than this share of the old one's stress
_LONGEST_ARC = 1.5 * np.pi
_MOST_GROUPS_A_VARIABLE = 3
_MOST_TWINS = 12
_ROUND = 1.12  # a shape with sides in a smaller ratio may be turned by any angle


@dataclass(frozen=True, eq=False)
class Part:
    members: list[int]
    links: Links  # between places in `members`
    spots: Spots

    @property
    def key(self) -> tuple[object, ...]:
        return *self.members, self.links.tobytes()

    @property
    def middle(self) -> complex:
        return middle_of(self.spots)


def middle_of(spots: Spots) -> complex:
    x, y = spots.real, spots.imag
    return complex(x.min() + x.max(), y.min() + y.max()) / 2


def grown_part(part: Part, reach: float) -> Part:
    """After a change to its links. A chain curls, so as to fit a ring whose radius is `reach`."""
    size = len(part.members)
    if size > _MOST_RELAXED or (size > 4 and is_dense(size, link_tuples(part.links))):
        return tidy_part(part)
    both_ways = np.concatenate([part.links, part.links[:, ::-1]])
    distance = hops(size, both_ways, np.arange(size)) * SPACING
    if distance.max() > 3 * SPACING:
        bend = max(0.7 * reach, distance.max() / _LONGEST_ARC)
        distance = 2 * bend * np.sin(distance / (2 * bend))
    jitter = 1j ** np.arange(size) ** 1.5  # parts twins, which scaling puts in one place
    old, old_stress = _relaxed(part.spots, distance)
    new, new_stress = _relaxed(classical_scaling(distance) @ np.array([1, 1j]) + jitter, distance)
    spots = new if new_stress < _WORTH_A_JUMP * old_stress else old
    return _fitted(part, apart(np.stack([spots.real, spots.imag], axis=1), ()), may_turn=True)


def tidy_part(part: Part) -> Part:
    """As a problem would be laid out whose blocks are its groups."""
    size = len(part.members)
    if size == 1:
        return part
    sets: list[tuple[int, ...]] = list(link_tuples(part.links))
    if is_dense(size, sets) and size > _MOST_TWINS:
        order = np.argsort(np.angle(part.spots - part.middle))
        return _fitted(part, ring(size)[np.argsort(order)], may_turn=True)
    import networkx as nx

    most = _MOST_GROUPS_A_VARIABLE * size
    groups = list(islice(nx.find_cliques(link_graph(size, part.links)), most + 1))
    sets = sorted(tuple(sorted(group)) for group in groups) if len(groups) <= most else sets
    shape = shape_of(size, sets, "auto", 0)
    width, height = np.ptp(shape, axis=0)
    return _fitted(part, shape, len(sets) > 4 and height / _ROUND < width < height * _ROUND)


def _relaxed(spots: Spots, distance: Floats) -> tuple[Spots, float]:
    """By stress majorisation, with the stress that is left."""
    weight = np.where(distance > 0, 1 / np.maximum(distance, 1) ** 2, 0)
    total, push = weight.sum(axis=1), weight * distance
    for _ in range(_ROUNDS):
        away = push / (np.abs(spots[:, None] - spots) + 1e-6)
        # Not `@`, whose threads take a hundred times as long on a busy machine.
        wanted = (((weight - away) * spots).sum(axis=1) + away.sum(axis=1) * spots) / total
        spots = (spots + 3 * wanted) / 4
    return spots, float((weight * (np.abs(spots[:, None] - spots) - distance) ** 2).sum())


def _fitted(part: Part, shape: Floats, may_turn: bool) -> Part:
    """In a shape that is mirrored, turned and filled so that its variables move least."""
    middle = part.spots.mean()
    old, new = part.spots - middle, (shape - shape.mean(axis=0)) @ np.array([1, 1j])
    twins, tried = _twins(part), []
    for spots in new, new.conj(), -new, -new.conj():
        if may_turn:
            spots = spots * np.exp(1j * np.angle(np.vdot(spots, old)))
        spots = spots.copy()
        for i, j in 2 * twins:
            if ((old[i] - old[j]).conjugate() * (spots[i] - spots[j])).real < 0:
                spots[i], spots[j] = spots[j], spots[i]
        tried.append(spots)
    return replace(part, spots=middle + max(tried, key=lambda spots: np.vdot(spots, old).real))


def _twins(part: Part) -> list[tuple[int, int]]:
    """Linked pairs with the same partners, which can change places and leave the same drawing."""
    partners = [{v} for v in range(len(part.members))]
    for i, j in link_tuples(part.links):
        partners[i].add(j)
        partners[j].add(i)
    alike = members_by_label(np.array([hash(frozenset(some)) for some in partners]))
    return [pair for group in alike for pair in combinations(group[:_MOST_TWINS], 2)]
