"""Variables that start in a ring, and draw together as a run finds their links.

Each picture follows from the one before and the links that stand by then, and from nothing else.
Linked variables form parts inside the ring, and the rest wait on it.
"""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from linkviz.analysis.hiding import shuffled
from linkviz.document.layout import as_points
from linkviz.document.layout.parts import Part, Spots, grown_part, middle_of, tidy_part
from linkviz.document.layout.regular import SPACING, pack, ring
from linkviz.document.model import Document
from linkviz.methods.run import Run
from linkviz.problem.graphs import components, members_by_label
from linkviz.runtime.arrays import NO_LINKS, Floats, Links, as_links, link_keys, links_of_keys
from linkviz.runtime.progress import Progress, silent

_EFFORT = 2_400_000  # pictures times variables squared, which bounds the time that they take
_MOST_PICTURES, _FEWEST_PICTURES = 200, 6
_MOST_GATHERED = 600  # variables; more go from the ring to their places in the last step
_GAP = 0.9 * SPACING  # between two parts, and between a part and the ring
_PULL = 0.12  # of the way to the middle that a part drifts in each round of making room
_ROUNDS = 40
_MOST_SWAPPED = 60  # parts


@dataclass(frozen=True, eq=False)
class Gathering:
    stops: list[int]  # the numbers of steps after which the picture changes, from 0
    pictures: list[Floats]

    def at(self, position: int, share: float = 1.0) -> Floats:
        """With so many steps done, the last of them `share` of the way through."""
        before, after = (
            self.pictures[bisect_right(self.stops, max(done, 0)) - 1]
            for done in (position - 1, position)
        )
        return after if share == 1 else before + (after - before) * share


def waiting(variables: int, is_shuffled: bool) -> Gathering:
    """Before any link is found."""
    return Gathering(
        [0], [ring(variables)[np.argsort(shuffled(variables)) if is_shuffled else ...]]
    )


def arranges_itself(document: Document) -> bool:
    """A black box does, until its user expects blocks or moves a variable."""
    problem = document.problem
    if not problem.box or problem.blocks or document.pinned:
        return False
    return document.positions in ((), as_points(ring(problem.variables)))


def gather(run: Run, is_shuffled: bool, progress: Progress = silent) -> Gathering:
    """A run with no steps has its result as its one step."""
    variables, steps = run.variables, max(run.steps, 1)
    most = np.clip(_EFFORT // max(variables, 1) ** 2, _FEWEST_PICTURES, _MOST_PICTURES)
    most = min(most, steps) if variables <= _MOST_GATHERED else 1
    stops = [0, *np.linspace(0, steps, most + 1)[1:].round().astype(int).tolist()]
    home = spots = waiting(variables, is_shuffled).at(0) @ np.array([1, 1j])
    pictures, links, parts = [spots], NO_LINKS, list[Part]()
    for stop in stops[1:]:
        progress(stop / steps, "Arranging the variables")
        before = links
        links = links_of_keys(np.unique(link_keys(as_links(run.state(stop).links))))
        if stop == steps and len(links):
            spots = _at_rest(_split(links, spots))
        elif not np.array_equal(links, before):
            known, reach = {part.key: part for part in parts}, float(np.abs(home).max())
            parts = [
                part if part.key in known else grown_part(part, reach)
                for part in _split(links, spots)
                if len(part.links)
            ]
            spots = _in_ring(parts, home)
        pictures.append(spots)
    return Gathering(stops, [np.stack([spots.real, spots.imag], axis=1) for spots in pictures])


def _split(links: Links, spots: Spots) -> list[Part]:
    labels = components(len(spots), links)
    groups, local = members_by_label(labels), np.zeros(len(spots), np.int64)
    for members in groups:
        local[members] = range(len(members))
    links = links[np.argsort(labels[links[:, 0]], kind="stable")]
    within = np.split(local[links], np.searchsorted(labels[links[:, 0]], range(1, len(groups))))
    return [Part(members, own, spots[members]) for members, own in zip(groups, within, strict=True)]


def _in_ring(parts: list[Part], home: Spots) -> Spots:
    """The parts make room for one another near the middle, and the ring closes its ranks."""
    if not parts:
        return home
    members = np.concatenate([part.members for part in parts])
    loose = np.setdiff1d(np.arange(len(home)), members)
    loose = loose[np.argsort(np.angle(home[loose]))]
    least = float(np.linalg.norm(ring(len(loose)), axis=1).max(initial=0))
    old = np.array([part.middle for part in parts])
    radii = np.array([np.abs(part.spots - part.middle).max() for part in parts])
    wanted = (radii[:, None] + radii + _GAP) * (1 - np.eye(len(parts)))
    yields = (radii + 1) ** 2 / ((radii[:, None] + 1) ** 2 + (radii + 1) ** 2)  # the small give way
    room = np.maximum(least - _GAP - radii, 0)
    middles = old + 1j ** np.arange(len(parts)) ** 1.5  # so that no two are in one place
    for left in range(2 * _ROUNDS, 0, -1):
        outside = np.maximum(1 - room / (np.abs(middles) + 1e-9), 0)
        middles -= middles * outside * min(left / _ROUNDS, 1) ** 2 * 3 * _PULL
        offset = middles[:, None] - middles
        gap = np.abs(offset) + 1e-9
        middles += (offset / gap * np.maximum(wanted - gap, 0) * yields).sum(axis=1)
    placed = np.concatenate(
        [p.spots + shift for p, shift in zip(parts, middles - old, strict=True)]
    )
    placed -= middle_of(placed) * (np.abs(placed).max() + _GAP > least)
    evenly = np.exp(2j * np.pi * np.arange(len(loose)) / max(len(loose), 1))
    turn = np.exp(1j * np.angle(np.vdot(evenly, home[loose])))
    spots = home.copy()
    spots[members], spots[loose] = placed, evenly * turn * max(np.abs(placed).max() + _GAP, least)
    return spots


def _at_rest(parts: list[Part]) -> Spots:
    """The parts in rows, with any two of one size in the places that they are nearer to."""
    parts = [tidy_part(part) for part in sorted(parts, key=lambda part: -len(part.members))]
    shapes = pack([np.stack([part.spots.real, part.spots.imag], axis=1) for part in parts])
    places = [complex(*(shape.max(axis=0) + shape.min(axis=0))) / 2 for shape in shapes]
    sizes, old = [np.ptp(shape, axis=0) for shape in shapes], [part.middle for part in parts]
    for i, j in 3 * list(combinations(range(min(len(parts), _MOST_SWAPPED)), 2)):
        is_crossed = ((old[i] - old[j]).conjugate() * (places[i] - places[j])).real < 0
        if is_crossed and np.abs(sizes[i] - sizes[j]).max() < 1:
            places[i], places[j] = places[j], places[i]
    spots = np.zeros(sum(len(part.members) for part in parts), complex)
    for part, middle, place in zip(parts, old, places, strict=True):
        spots[part.members] = part.spots - middle + place
    return spots
