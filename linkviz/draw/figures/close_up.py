"""Where one variable and its partners go, so that they are as readable as Figure 5 at any size.

Partners keep their places where the structure allows, and distant ones wait at the rim. In a dense
structure they all stand around the variable, in an arc for each kind of link.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkviz.document.layout.regular import SPACING
from linkviz.draw.figures.graph import RADIUS
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import Camera
from linkviz.draw.primitives.links import Layer
from linkviz.draw.primitives.theme import LINK_LOOKS
from linkviz.runtime.arrays import Flags, Floats, Ints

NEW = "new "  # before a style, for wrong links that this very step brings
UNLINKED = "more in its blocks"  # the kind of a partner with no link drawn
_NEAR = 4.2 * SPACING  # as far as the other side of a block of about a dozen
_MOST_NEAR, _MOST_AT_RIM = 20, 10  # more are clearer in arcs
_MOST_OUTLINED = 8  # blocks of one variable; more would hide each other
_LARGEST_ZOOM, _LEAST_ZOOM = 1.25, 0.62
_GAP = 2.3  # radii from the middle of one disc to that of the next, at least
_CLEAR_ANGLE = 0.4  # radians, so that a long link does not run through a near partner
_RING_PITCH = 2.05  # radii; less than the gap, as rings are staggered
_RINGS = (1, 21), (1, 18), (1, 15), (2, 15), (2, 13), (3, 12)  # with their discs' radius in pixels
_FULL_WEIGHT = 24  # links in an arc; more are drawn thinner


class Arc(NamedTuple):
    kind: str  # a link's style, perhaps after NEW, or UNLINKED
    partners: int
    track: Floats  # its middle line, in the world. Empty where partners keep their places.
    width: float = 0.0


@dataclass(frozen=True, eq=False)
class CloseUp:
    frame: GraphFrame  # with only the neighbourhood, in its new places
    camera: Camera
    arcs: list[Arc]
    left_out: int = 0  # partners that found no room


def close_up(frame: GraphFrame, width: float, height: float) -> CloseUp:
    centre = frame.focus
    assert centre is not None
    blocks = [outlines.holding(centre) for outlines in frame.outlines]
    mates = {
        v
        for o, held in zip(frame.outlines, blocks, strict=True)
        for n in held
        for v in o.members[n]
    }
    kinds = _partners_by_kind(frame, centre, mates)
    half = np.array([width, height]) / 2
    return _in_place(frame, kinds, mates, blocks, half) or _in_arcs(frame, kinds, half)


def _kind(layer: Layer) -> str:
    return NEW * layer.is_new + layer.style


def _partners_by_kind(frame: GraphFrame, centre: int, mates: set[int]) -> dict[str, list[int]]:
    kind_of: dict[int, str] = {}
    for layer in (layer for layer in frame.layers if not layer.is_effect):
        touching = layer.links[(layer.links[:, 0] == centre) | (layer.links[:, 1] == centre)]
        for partner in (touching.sum(axis=1) - centre).tolist():
            kind_of.setdefault(partner, _kind(layer))
    for partner in mates.union(frame.lit_link or ()) - {centre}:
        kind_of.setdefault(partner, UNLINKED)
    in_order = "new", *(NEW + style for style in LINK_LOOKS), "known", *LINK_LOOKS, UNLINKED
    kinds: dict[str, list[int]] = {kind: [] for kind in in_order}
    for partner in sorted(kind_of):
        kinds[kind_of[partner]].append(partner)
    return {kind: partners for kind, partners in kinds.items() if partners}


def _in_place(
    frame: GraphFrame,
    kinds: dict[str, list[int]],
    mates: set[int],
    blocks: list[list[int]],
    half: Floats,
) -> CloseUp | None:
    """None where the neighbourhood is too crowded, or too scattered, to be read as it lies."""
    members = np.array([frame.focus, *(v for partners in kinds.values() for v in partners)])
    if len(members) > _MOST_NEAR + _MOST_AT_RIM:
        return None
    places = frame.positions[members]
    is_mate = np.isin(members, list(mates)) if mates else np.ones(len(members), bool)
    is_core = is_mate & (np.linalg.norm(places - places[0], axis=1) <= _NEAR)
    is_core[0] = True
    if 2 * is_core.sum() <= is_mate.sum() or is_core.sum() > _MOST_NEAR:
        return None
    middle = (places[is_core].min(axis=0) + places[is_core].max(axis=0)) / 2
    has_far_mates = (is_mate & ~is_core).any()  # whose outlines reach to the rim
    middle = places[0].copy() if has_far_mates else middle
    rim = half - (3 if has_far_mates else 1.3) * RADIUS
    inner = np.maximum(rim - (1.4 if is_core.all() else 2.9) * RADIUS, 1)
    if half.min() < 4 * RADIUS:
        return None
    reach = np.linalg.norm((places - middle) / inner, axis=1)
    zoom = min(_LARGEST_ZOOM, 1 / max(reach[is_core].max(), 1e-9))
    is_far = reach * zoom > 1.001
    near = places[~is_far] @ [1, 1j]
    closest = np.abs(near[:, None] - near)[np.triu_indices(len(near), 1)].min(initial=np.inf)
    if zoom < _LEAST_ZOOM or closest < _GAP * RADIUS or is_far.sum() > _MOST_AT_RIM:
        return None
    far, taken = places[is_far] - middle, places[~is_far][1:] - places[0]
    # A partner that wraps around, as on a torus, belongs on the side where the structure ends.
    far[is_mate[is_far] & _are_blocked(far @ [1, 1j], taken)] *= -1
    places[is_far] = middle + _on_rim(far, taken, rim, _GAP * RADIUS * zoom) / zoom

    def is_shown(layer: Layer) -> Ints:
        among = np.isin(layer.links, members[~is_far]).all(axis=1)
        return np.flatnonzero(among | (layer.links == frame.focus).any(axis=1))

    is_plain = sum(map(len, blocks)) <= _MOST_OUTLINED
    in_sight = set(members.tolist())
    outlined = [
        [n for n in held if is_plain and in_sight.issuperset(outlines.members[n])]
        for outlines, held in zip(frame.outlines, blocks, strict=True)
    ]
    layers = [layer._replace(links=layer.links[is_shown(layer)]) for layer in frame.layers]
    arcs = [Arc(kind, len(partners), places[:0]) for kind, partners in kinds.items()]
    return CloseUp(
        _with_only(frame, members, places, layers, outlined),
        Camera(middle[0], middle[1], zoom),
        arcs,
    )


def _are_blocked(directions: NDArray[np.inexact], taken: Floats) -> Flags:
    turns = np.angle(directions * (taken @ [1, -1j])[:, None])
    return np.asarray((np.abs(turns) < _CLEAR_ANGLE).any(axis=0))


def _on_rim(directions: Floats, taken: Floats, rim: Floats, gap: float) -> Floats:
    """For each direction the nearest free place on the ellipse, clear of the `taken` directions."""
    spots = _ellipse(rim, np.arange(0, 1, gap / _perimeter(rim)))[:-1] @ [1, 1j]
    cost = np.abs(np.angle(spots / (directions @ [1, 1j])[:, None]))
    cost += _are_blocked(spots, taken)
    places = []
    for row in cost:
        places.append(spots[best := row.argmin()])
        cost[:, best] = np.inf
    return np.stack([np.real(places), np.imag(places)], axis=1)


def _in_arcs(frame: GraphFrame, kinds: dict[str, list[int]], half: Floats) -> CloseUp:
    half = np.minimum(half, 1.35 * half.min())  # a flatter ellipse bunches the links
    wanted = sum(map(len, kinds.values()))
    for rings, radius in _RINGS:
        depth = _RING_PITCH * radius * (rings - 1)
        innermost = np.maximum(half - 1.5 * radius - depth, radius)
        room = max(rings * (int(_perimeter(innermost) / (_GAP * radius)) - len(kinds)), len(kinds))
        if wanted <= room:
            break
    shown = _thinned(kinds, room, frame.lit_link or ())
    zoom, origin = radius / RADIUS, frame.positions[frame.focus or 0]
    gap = rings if len(shown) > 1 else 0  # one kind alone goes all the way round, and needs no arc
    slots = sum(len(partners) + gap for partners in shown.values())
    overhang = min(0.42 * (gap + 1) / max(slots, 1), 1.6 * radius / _perimeter(innermost))
    places, arcs, start = [origin[None]], [], 0.0
    for kind, partners in shown.items():
        shares = (start + np.arange(len(partners))) / slots
        on_inner = _ellipse(innermost, shares)
        outward = _RING_PITCH * radius * (np.arange(len(partners), dtype=float) % rings)
        places.append(origin + _moved_out(on_inner, innermost, outward) / zoom)
        along = _ellipse(
            innermost, np.linspace(shares[0] - overhang, shares[-1] + overhang, 60 * bool(gap))
        )
        thick = _RING_PITCH * radius * (min(rings, len(partners)) - 1)
        track = origin + _moved_out(along, innermost, np.full(len(along), thick / 2)) / zoom
        arcs.append(Arc(kind, len(kinds[kind]), track, (thick + 2.7 * radius) / zoom))
        start += len(partners) + gap
    members = np.array([frame.focus, *(v for partners in shown.values() for v in partners)])
    layers = []
    for layer in frame.layers:
        links = layer.links[(layer.links == frame.focus).any(axis=1)]
        weight = min(_FULL_WEIGHT / max(len(shown.get(_kind(layer), ())), 1), 1) ** 0.5
        links = links[np.isin(links, members).all(axis=1)]
        layers.append(layer._replace(links=links, thickness=weight * layer.thickness, bows=False))
    near = _with_only(frame, members, np.concatenate(places), layers, [[] for _ in frame.outlines])
    return CloseUp(near, Camera(origin[0], origin[1], zoom), arcs, wanted - len(members) + 1)


def _thinned(kinds: dict[str, list[int]], room: int, kept: tuple[int, ...]) -> dict[str, list[int]]:
    """The largest arcs give up partners until all fit."""
    sizes = np.array([len(partners) for partners in kinds.values()])
    most = next((n for n in range(room, 0, -1) if np.minimum(sizes, n).sum() <= room), 1)
    return {
        kind: sorted(sorted(partners, key=lambda v: v not in kept)[:most])
        for kind, partners in kinds.items()
    }


def _with_only(
    frame: GraphFrame, members: Ints, places: Floats, layers: list[Layer], outlined: list[list[int]]
) -> GraphFrame:
    positions = frame.positions.copy()
    positions[members] = places
    return replace(frame, positions=positions, layers=layers, shown=members, outlined=outlined)


@lru_cache(maxsize=32)
def _outline(across: float, down: float) -> tuple[Floats, Floats]:
    """Points of an ellipse, clockwise from the top, and how far along it each one is."""
    angles = np.linspace(0, 2 * np.pi, 181)
    points = np.stack([across * np.sin(angles), -down * np.cos(angles)], axis=1)
    return points, np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def _perimeter(half: Floats) -> float:
    return max(float(_outline(*half)[1][-1]), 1)


def _ellipse(half: Floats, shares: Floats) -> Floats:
    """The points that lie these shares of the way around."""
    points, along = _outline(*half)
    return np.stack([np.interp(shares % 1 * along[-1], along, axis) for axis in points.T], axis=1)


def _moved_out(points: Floats, half: Floats, distances: Floats) -> Floats:
    normals = points / half**2
    moved: Floats = points + normals * (distances / np.linalg.norm(normals, axis=1))[:, None]
    return moved
