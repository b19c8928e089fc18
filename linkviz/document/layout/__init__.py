"""Where the variables go. Layouts are seeded, and need neither Qt nor SciPy."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from linkviz.document.layout.forces import force_directed
from linkviz.document.layout.regular import SPACING, grid, lattice_width, pack, ring
from linkviz.document.layout.ribbon import ribbon, winding
from linkviz.document.model import Document, Point
from linkviz.problem.graphs import clique_links, components, members_by_label
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, as_links, distinct, link_keys
from linkviz.runtime.progress import Progress, silent

LAYOUTS = {
    "auto": "Automatic",
    "circle": "Circle",
    "chain": "Chain",
    "grid": "Grid",
    "force": "Force-directed",
}
_CHAIN_ASPECT = 5  # a layout this many times longer than wide would fit a window only as a sliver
_DENSE_SHARE, _DENSE_DEGREE, _DENSE_GROWTH = 0.6, 10, 0.1  # bounds on a readable mean degree


def lay_out(
    problem: Problem, kind: str = "auto", seed: int = 0, progress: Progress = silent
) -> Floats:
    sets = list(dict.fromkeys(block.variables for block in problem.blocks if block.order > 1))
    if kind == "grid":
        return grid(problem.variables, lattice_width(problem.variables, sets))
    if not sets and kind != "chain":
        return ring(problem.variables)
    spokes = [(members[0], v) for members in sets for v in members[1:]]
    labels = components(problem.variables, np.array(spokes, np.int64).reshape(-1, 2))
    parts = members_by_label(labels)
    local = np.zeros(problem.variables, np.int64)
    for part in parts:
        local[part] = range(len(part))
    sets_by_part: list[list[tuple[int, ...]]] = [[] for _ in parts]
    numbers = local.tolist()
    for members in sets:
        sets_by_part[labels[members[0]]].append(tuple(numbers[v] for v in members))
    shapes = [
        shape_of(len(part), within, kind, seed, progress)
        for part, within in zip(parts, sets_by_part, strict=True)
    ]
    positions = np.zeros((problem.variables, 2))
    for part, placed in zip(parts, pack(shapes), strict=True):
        positions[part] = placed
    return positions


def rearranged(
    problem: Problem,
    old: Floats,
    kind: str,
    pinned: Collection[int],
    seed: int = 0,
    progress: Progress = silent,
) -> Floats:
    """A new layout that leaves the pinned variables where they were."""
    positions, held = lay_out(problem, kind, seed, progress), sorted(pinned)
    if not held:
        return positions
    positions += old[held].mean(axis=0) - positions[held].mean(axis=0)
    positions[held] = old[held]
    if kind in ("auto", "force"):
        sets = [block.variables for block in problem.blocks]
        return force_directed(problem.variables, sets, seed, positions, held, progress)
    return positions


def laid_out(document: Document, progress: Progress = silent) -> Document:
    if len(document.positions) == document.problem.variables:
        return document
    # Its scenes too, or a lesson would no longer be the same as its first scene.
    document = document.with_each_scene(lambda content: laid_out(content, progress))
    return replace(document, positions=as_points(lay_out(document.problem, progress=progress)))


def as_points(positions: Floats) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in (positions.round(1) + 0.0).tolist())


def as_array(points: tuple[Point, ...]) -> Floats:
    return np.array(points, float).reshape(-1, 2)


def shape_of(
    variables: int, sets: list[tuple[int, ...]], kind: str, seed: int, progress: Progress = silent
) -> Floats:
    if variables == 1 or (len(sets) == 1 and kind != "force"):
        return ring(variables)
    closed = {"circle": True, "chain": False}.get(kind)
    if kind != "force" and (band := ribbon(variables, sets, closed)) is not None:
        return band
    if kind == "chain":
        zigzag = np.arange(variables)
        return np.stack([zigzag * 0.6, zigzag % 2], axis=1) * SPACING
    if kind == "auto" and (width := lattice_width(variables, sets)):
        return grid(variables, width)
    if kind == "circle" or (kind == "auto" and is_dense(variables, sets)):
        return ring(variables)
    positions = force_directed(variables, sets, seed, progress=progress)
    length, width = np.ptp(positions, axis=0)
    if kind == "auto" and length > _CHAIN_ASPECT * width:  # a chain of widely overlapping blocks
        return winding(positions - positions.min(axis=0) - (0, width / 2), length)
    return positions


def is_dense(variables: int, sets: Sequence[tuple[int, ...]]) -> bool:
    """Forces only make a knot of a dense graph."""
    if len(sets) <= variables / 2:
        return False
    degree = 2 * len(distinct(link_keys(as_links(clique_links(sets))))) / variables
    return degree > min(_DENSE_SHARE * variables, _DENSE_DEGREE + _DENSE_GROWTH * variables)
