"""Each block's label beside its own outline, or nowhere if every place would mislead."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.figure import box, text_width, write
from linkviz.draw.primitives.hulls import DIRECTIONS, Hull, Outlines, touch
from linkviz.draw.primitives.theme import SMALL, Theme
from linkviz.runtime.arrays import Floats

MOST_LABELLED = 40  # blocks; more labels would be clutter, and slow a drag
LEAST_LABELLED = 7.5  # pixels of a variable's radius; a label would dwarf a smaller block
_GAP = 3.0  # pixels between a label and its outline, or anything else
_CLEARLY_NEARER = 4.0  # pixels by which its own block is nearer than any other
_ALONG_A_SIDE = np.array([0.5, 0.3, 0.7])
_COMPASS = DIRECTIONS[:: len(DIRECTIONS) // 16]
_UP = np.array([0.0, -1.0])


def label_size(radius: float) -> int:
    return round(min(max(0.72 * radius, SMALL), 20))


def label_places(
    hulls: Sequence[Hull],
    outlines: Outlines,
    obstacles: Floats,
    size: int,
    area: QRectF,
    other_hulls: Sequence[Hull] = (),
) -> dict[int, QRectF]:
    """`obstacles` are boxes to keep clear of, as (x, y, half the width, half the height)."""
    named = [at for at, hull in enumerate(hulls) if hull.number in outlines.named]
    others = [at for at in range(len(hulls)) if at not in named and len(hulls) <= MOST_LABELLED]
    if not outlines.labels or not 0 < len(named + others) <= MOST_LABELLED:
        return {}
    reaches = np.array([hull.reach for hull in (*hulls, *other_hulls)])
    centres = np.array([hull.corners.mean(axis=0) for hull in hulls])
    low, high = np.array([area.topLeft().toTuple(), area.bottomRight().toTuple()])
    places = {}
    for index in named + others:
        if (hull := hulls[index]).is_scattered:
            continue
        half = np.array([text_width(outlines.labels[hull.number], size, True) + 2, 1.15 * size]) / 2
        rim, normals = _rim(hull)
        # On a slanting outline a label rests by its corner, and otherwise by its middle.
        offsets = half * np.clip(3 * normals, -1, 1)
        overlaps = np.abs(normals) @ half - (offsets * normals).sum(axis=1)
        spots = rim + offsets + normals * (overlaps + _GAP)[:, None]
        if index in named:  # a little farther out, it may clear the neighbours' outlines
            spots = np.vstack([spots, spots + normals * 0.7 * size])
            rim, normals = np.vstack([rim, rim]), np.vstack([normals, normals])
        to_own = np.linalg.norm(np.maximum(np.abs(spots - rim) - half, 0), axis=1)

        # Two convex shapes are at least as far apart as they are along any one direction.
        starts = spots @ DIRECTIONS.T - np.abs(DIRECTIONS) @ half
        is_near = (starts.min(axis=0) - reaches).max(axis=1) < to_own.max() + 2 * size
        is_near[index] = False
        near = np.flatnonzero(is_near)
        to_hulls = (starts[:, None] - reaches[near]).max(axis=2)
        is_block = near < len(hulls)
        lead = to_hulls[:, is_block].min(axis=1, initial=np.inf) - to_own
        to_boxes = _to_nearest_box(spots, half, obstacles)
        is_clear = (
            (to_hulls.min(axis=1, initial=np.inf) >= _GAP)
            & (to_boxes >= _GAP)
            & ((spots - half >= low) & (spots + half <= high)).all(axis=1)
        )
        is_honest = is_clear & (lead >= _CLEARLY_NEARER)
        if index in named and not is_honest.any():
            # A name may be longer than its block is wide, so its middle shows whose it is.
            middles = ((spots @ DIRECTIONS.T)[:, None] - reaches[: len(hulls)]).max(axis=2)
            is_honest = is_clear & (middles.argmin(axis=1) == index)
        if not is_honest.any():
            continue
        # Well clear of other blocks, facing away from them, and square on to its own.
        outward = _unit(spots - centres[index])
        neighbours = near[is_block][touch(hull.reach, reaches[near[is_block]])]
        away = _away(centres[index], centres[neighbours], size)
        merit = np.minimum(lead / size, 1) + outward @ away + (outward * normals).sum(axis=1)
        merit -= (to_own > _GAP + size / 2) * (index in named)
        best = spots[np.argmax(np.where(is_honest, merit, -np.inf))]
        places[hull.number] = box(*best, *2 * half)
        obstacles = np.vstack([obstacles, [*best, *half]])
    return places


def disc_boxes(points: Floats, radius: float) -> Floats:
    return np.hstack([points, np.full_like(points, radius)])


def paint_labels(
    painter: QPainter,
    places: dict[int, QRectF],
    hulls: Sequence[Hull],
    outlines: Outlines,
    size: int,
    theme: Theme,
) -> None:
    for hull in hulls:
        if place := places.get(hull.number):
            colour = theme.readable(theme.block_colour(hull.colour))
            write(painter, place, outlines.labels[hull.number], colour, size, bold=True)


def _rim(hull: Hull) -> tuple[Floats, Floats]:
    """Points of the outline, on its sides and round its corners, and the way out at each."""
    corners = hull.corners
    points, normals = corners[(corners @ _COMPASS.T).argmax(axis=0)], _COMPASS
    if len(corners) > 1:
        sides = np.concatenate([corners[1:], corners[:1]]) - corners
        on_sides = corners + _ALONG_A_SIDE[:, None, None] * sides
        points = np.vstack([*on_sides, points])
        normals = np.vstack([*[_unit(sides[:, ::-1] * [1, -1])] * len(on_sides), normals])
    return points + hull.margin * normals, normals


def _to_nearest_box(spots: Floats, half: Floats, boxes: Floats) -> Floats:
    across, up = (
        np.abs(spots[:, at, None] - boxes[:, at]) - (boxes[:, at + 2] + half[at]) for at in (0, 1)
    )
    gaps: Floats = np.maximum(across, up).min(axis=1, initial=np.inf)
    return gaps


def _away(centre: Floats, neighbours: Floats, size: int) -> Floats:
    """Upward, unless the neighbours clearly lie to one side."""
    away = centre - neighbours.mean(axis=0) if len(neighbours) > 1 else np.zeros(2)
    return _unit(away) if np.abs(away).max() > size / 4 else _UP


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return unit
