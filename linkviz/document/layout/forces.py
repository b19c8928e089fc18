"""A force-directed layout in which each block is a point that attracts its variables.

Springs hold every point at its graph distance from a set of pivots (stress majorisation). In a
small problem every point is a pivot.
"""

from collections.abc import Sequence

import numpy as np

from linkviz.document.layout.regular import SPACING
from linkviz.runtime.arrays import Floats, Ints, distinct
from linkviz.runtime.progress import Progress, silent

_ALL_PIVOTS = 330  # points; all pairs are held apart up to here, at a cost that is quadratic
_PIVOTS = 40  # beyond it: enough to fix the shape
_CLOSEST = 0.8 * SPACING  # leaves room for outlines between two variables
_ROUNDS, _ROUNDS_WHEN_LARGE, _ROUNDS_APART = 120, 40, 60  # fixed, to bound a layout's time
_IN_CACHE = 400  # points whose distances to the pivots fit there
_DOING = "Placing the variables"
_FAR_ENOUGH = 0.97 * _CLOSEST  # pushing apart only approaches its goal


def force_directed(
    variables: int,
    sets: Sequence[tuple[int, ...]],
    seed: int,
    start: Floats | None = None,
    held: Sequence[int] = (),
    progress: Progress = silent,
) -> Floats:
    progress(0, _DOING)
    rng = np.random.default_rng(seed)
    # A pair needs no point of its own: it is one spring.
    hubs = [members for members in sets if len(members) > 2]
    springs = [(*members, SPACING) for members in sets if len(members) == 2]
    for hub, members in enumerate(hubs, start=variables):
        springs += [(hub, v, SPACING * max(0.7, len(members) / 6.5)) for v in members]
    table = np.array(springs).reshape(-1, 3)
    ends = np.concatenate([table[:, :2], table[:, 1::-1]]).astype(np.int64)
    lengths = np.tile(table[:, 2], 2)
    count = variables + len(hubs)
    pivots = np.arange(count) if count <= _ALL_PIVOTS else rng.choice(count, _PIVOTS, False)
    distance = hops(count, ends, pivots) * (lengths.mean() if len(lengths) else SPACING)

    if start is None:
        points = classical_scaling(distance)
    else:
        points = np.vstack([start, *(start[list(members)].mean(axis=0) for members in hubs)])
    points = (points @ [1, 1j]) + rng.normal(0, SPACING / 8, (count, 2)) @ [1, 1j]
    weight = np.where(distance > 0, count / len(pivots) / np.maximum(distance, 1) ** 2, 0)
    total = weight.sum(axis=1) + np.bincount(ends[:, 0], lengths**-2, count) + 1e-12
    weighted_distance = weight * distance
    rounds = _ROUNDS if count <= _ALL_PIVOTS else _ROUNDS_WHEN_LARGE
    for done in range(rounds):
        progress(done / rounds, _DOING)
        if start is not None:
            points[list(held)] = start[list(held)] @ [1, 1j]
        pull = _pull_of_pivots(points, points[pivots], weight, weighted_distance)
        near = _wanted(points[ends[:, 0]], points[ends[:, 1]], lengths) / lengths**2
        x, y = (np.bincount(ends[:, 0], part, count) for part in (near.real, near.imag))
        pull += x + 1j * y
        points = (points + 3 * pull / total) / 4
    positions = np.stack([points.real, points.imag], axis=1)[:variables]
    if start is not None:
        positions[list(held)] = start[list(held)]
    return apart(positions, held)


def _pull_of_pivots(
    points: np.ndarray, pivots: np.ndarray, weight: Floats, weighted_distance: Floats
) -> np.ndarray:
    """The weighted sum of `_wanted` over the pivots, rearranged to need real numbers only."""
    pull, anchors = np.empty_like(points), np.stack([pivots.real, pivots.imag], axis=1)
    for start in range(0, len(points), _IN_CACHE):
        part = slice(start, start + _IN_CACHE)
        x, y = points[part, None].real - pivots.real, points[part, None].imag - pivots.imag
        stretch = weighted_distance[part] / (np.sqrt(x * x + y * y) + 1e-9)
        pull[part] = points[part] * stretch.sum(axis=1)
        pull[part] += ((weight[part] - stretch) @ anchors).view(complex)[:, 0]
    return pull


def _wanted(points: np.ndarray, anchors: np.ndarray, distance: Floats) -> np.ndarray:
    """Where each point would be if it stood at the right distance from its anchor."""
    offset = points - anchors
    wanted: np.ndarray = anchors + offset * (distance / (np.abs(offset) + 1e-9))
    return wanted


def hops(count: int, ends: Ints, pivots: Ints) -> Floats:
    """Graph distances with shape (points, pivots), by one breadth-first search for all pivots."""
    # networkx would stall the window for 150 ms as it loads, and at 10,000 variables its 40
    # searches take 520 ms against 280 ms.
    ends = ends[np.argsort(ends[:, 0])]
    first = np.searchsorted(ends[:, 0], np.arange(count + 1))
    hops = np.full((count, len(pivots)), -1.0)
    points, sources, level = pivots, np.arange(len(pivots)), 0
    while len(points):
        hops[points, sources] = level
        degree = first[points + 1] - first[points]
        edges = np.repeat(first[points + 1] - np.cumsum(degree), degree) + np.arange(degree.sum())
        reached = ends[edges, 1] * len(pivots) + np.repeat(sources, degree)
        points, sources = np.divmod(distinct(reached[hops.flat[reached] < 0]), len(pivots))
        level += 1
    return np.where(hops < 0, level + 1, hops)


def classical_scaling(distance: Floats) -> Floats:
    squares = distance**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    axes = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    points = centred @ (axes * np.sign(axes[0] + 1e-12))
    scaled: Floats = points * distance.max() / max(np.ptp(points), 1e-9)
    return scaled


def apart(positions: Floats, held: Sequence[int]) -> Floats:
    """Push overlapping variables apart. In a large layout, each gets a cell of a grid instead."""
    count = len(positions)
    if count > _ALL_PIVOTS:
        if held:
            return positions
        room = np.sqrt(2.5 * count) * _CLOSEST / 3.5  # the spread at which they all fit
        positions = positions * max(1, room / positions.std(axis=0).prod() ** 0.5)
        return _in_free_cells(positions / _CLOSEST) * _CLOSEST
    points = positions @ [1, 1j]
    if not held and count > 1:  # a crowded layout grows as a whole, which keeps its shape
        nearest = np.sort(np.abs(points[:, None] - points), axis=1)[:, 1]
        points *= np.clip(_CLOSEST / (np.median(nearest) + 1e-9), 1, 1.5)
    for _ in range(_ROUNDS_APART):
        offset = points[:, None] - points
        gap = np.abs(offset) + np.eye(count) * _CLOSEST + 1e-9
        if gap.min() > _FAR_ENOUGH:
            break
        push = (offset / gap * np.maximum(_CLOSEST - gap, 0)).sum(axis=1) / 2
        push[list(held)] = 0
        points += push
    return np.stack([points.real, points.imag], axis=1)


def _in_free_cells(positions: Floats) -> Floats:
    cells = np.zeros(len(positions), complex)
    taken: set[complex] = set()
    wanted = (positions @ [1, 1j]).tolist()
    for index, place in enumerate(wanted):
        tries, cell = 0, complex(round(place.real), round(place.imag))
        while cell in taken:  # spiral outward by the golden angle, faster and faster
            tries += 1 + tries // 4
            near = place + 0.7 * tries**0.5 * 1j ** (1.528 * tries)
            cell = complex(round(near.real), round(near.imag))
        taken.add(cell)
        cells[index] = cell
    return np.stack([cells.real, cells.imag], axis=1)
