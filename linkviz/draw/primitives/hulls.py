"""Rounded outlines around sets of variables, which never take in a variable that is no member."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import atan2, degrees
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from linkviz.draw.primitives.figure import NO_BRUSH, box, text_width, write
from linkviz.draw.primitives.theme import Theme, faded, pen
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Ints

_MOST_DRAWN = 160  # in view; more would slow a drag
_MOST_LABELLED = 40  # placing a label weighs every other hull
_MOST_HOLES = 30  # in one outline, which would then be more hole than shape
# The radius of a variable, in pixels, below which outlines, dashes and labels would be a blur.
_LEAST_OUTLINED, _LEAST_DASHED, _LEAST_LABELLED = 3.5, 6, 8
_COMPASS = np.array(
    [(np.sin(a), -np.cos(a)) for a in np.linspace(0, 2 * np.pi, 16, endpoint=False)]
)

Points = tuple[tuple[float, float], ...]
_LEVELS = 6


@dataclass(frozen=True, eq=False)
class Outlines:
    """Sets of variables to draw around: a problem's blocks, or the groups that a run found."""

    members: Sequence[Sequence[int]]
    labels: Sequence[str] = ()
    are_groups: bool = False

    @classmethod
    def of_blocks(cls, problem: Problem) -> Self:
        blocks = problem.blocks
        return cls(
            [block.variables for block in blocks], [block.weighted_label for block in blocks]
        )

    @cached_property
    def flat(self) -> tuple[Ints, Ints]:
        """All members in one array, and where each outline's start."""
        sizes = [len(members) for members in self.members]
        flat = np.array([v for members in self.members for v in members], np.int64)
        return flat, np.cumsum([0, *sizes])[:-1]

    def holding(self, variable: int) -> list[int]:
        flat, starts = self.flat
        numbers = np.searchsorted(starts, np.flatnonzero(flat == variable), side="right") - 1
        return list(numbers.tolist())

    @cached_property
    def are_tangled(self) -> bool:
        """So many overlap that drawing all would hide everything."""
        wide = [v for members in self.members if len(members) > 1 for v in members]
        return len(self.members) > 15 and len(wide) > 2.9 * len(set(wide))

    @cached_property
    def levels(self) -> list[int]:
        """Outlines that share a variable get different levels, and so different margins."""
        return self._unlike_neighbours(lambda number: range(_LEVELS))

    @cached_property
    def colours(self) -> list[int]:
        """In turn, but passing over any that a neighbour has."""
        return self._unlike_neighbours(lambda number: [(number + at) % 4 for at in range(4)])

    def _unlike_neighbours(self, wishes: Callable[[int], Iterable[int]]) -> list[int]:
        taken: defaultdict[int, set[int]] = defaultdict(set)
        choices = []
        for number, members in enumerate(self.members):
            used = set().union(*(taken[variable] for variable in members))
            choices.append(next((wish for wish in wishes(number) if wish not in used), 0))
            for variable in members:
                taken[variable].add(choices[-1])
        return choices


@dataclass(frozen=True)
class Hull:
    number: int
    path: QPainterPath
    corners: Floats
    margin: float


def hulls_in_view(
    outlines: Outlines,
    points: Floats,
    radius: float,
    area: QRectF,
    lit: frozenset[int],
    only: Sequence[int] | None = None,
) -> list[Hull]:
    """The hulls worth drawing. Where they are too many or too small, only the lit ones are."""
    if not len(outlines.members):
        return []
    flat, starts = outlines.flat
    numbers = sorted(lit)[:_MOST_DRAWN]
    if only is not None:
        numbers = list(only)
    elif radius >= _LEAST_OUTLINED and not outlines.are_tangled:
        low = np.minimum.reduceat(points[flat], starts)
        high = np.maximum.reduceat(points[flat], starts)
        seen = (high > area.topLeft().toTuple()) & (low < area.bottomRight().toTuple())
        if len(visible := np.flatnonzero(seen.all(axis=1))) <= _MOST_DRAWN:
            numbers = visible.tolist()
    hulls = []
    for number in numbers:
        level = numbers.index(number) if outlines.are_tangled else outlines.levels[number]
        margin = radius * (1.22 if outlines.are_groups else 1.5 + 0.3 * min(level, 5))
        members = list(outlines.members[number])
        corners = convex_hull(points[members])
        near = np.abs(points - corners.mean(axis=0)) < np.ptp(corners, axis=0) + margin + radius
        non_members = np.setdiff1d(np.flatnonzero(near.all(axis=1)), members, assume_unique=True)
        inside = non_members[
            distance_to_polygon(points[non_members], corners) < margin + 0.6 * radius
        ]
        if len(inside) > _MOST_HOLES:  # each member gets a ring instead
            path = QPainterPath()
            for x, y in points[members].tolist():
                path.addEllipse(QPointF(x, y), margin, margin)
        else:
            origin = corners[0]
            shape = _rounded(
                _key(corners - origin),
                round(margin, 1),
                _key(points[inside] - origin),
                round(radius, 1),
            )
            path = shape.translated(*origin)
        hulls.append(Hull(number, path, corners, margin))
    return hulls


def paint_hulls(
    painter: QPainter,
    hulls: list[Hull],
    outlines: Outlines,
    radius: float,
    lit: frozenset[int],
    theme: Theme,
) -> None:
    strength = min(radius / 9, 1)
    for hull in hulls:
        is_lit = hull.number in lit
        if outlines.are_groups:
            painter.setPen(pen(theme.accent, 2 if radius > _LEAST_DASHED else 1))
            painter.setBrush(faded(theme.accent, 0.13))
        else:
            colour = colour_of(outlines, hull.number, theme)
            width = 2.6 if is_lit else 1.7 if radius > 9 else 1
            dashes = [6.0, 5.0] if radius > _LEAST_DASHED else None
            painter.setPen(pen(faded(colour, 1 if is_lit else strength), width, dashes))
            painter.setBrush(faded(colour, 0.24 if is_lit else 0.09))
        painter.drawPath(hull.path)
    painter.setBrush(NO_BRUSH)


def label_places(
    hulls: list[Hull], outlines: Outlines, points: Floats, radius: float, area: QRectF
) -> dict[int, QRectF]:
    """For each label, the spot beside its hull that is farthest from everything else."""
    if not outlines.labels or radius < _LEAST_LABELLED or len(hulls) > _MOST_LABELLED:
        return {}
    places: dict[int, QRectF] = {}
    for hull in hulls:
        size = np.array(
            [
                text_width(outlines.labels[hull.number], _label_size(radius), True) + 4,
                0.95 * radius + 4,
            ]
        )
        centre = hull.corners.mean(axis=0)
        rim = centre + _COMPASS * _reach(hull, centre)[:, None]
        spots = rim + _COMPASS * ((np.abs(_COMPASS) @ size) / 2 + 2)[:, None]
        frame = hull.path.boundingRect()
        others = [h for h in hulls if h is not hull and h.path.boundingRect().intersects(frame)]
        near = points[(np.abs(points - centre) < np.ptp(spots, axis=0) + 200).all(axis=1)]
        taken = np.array([place.center().toTuple() for place in places.values()]).reshape(-1, 2)
        gaps = np.maximum(np.abs(spots[:, None] - np.concatenate([near, taken])) - size / 2, 0)
        room = np.minimum(np.linalg.norm(gaps, axis=2).min(axis=1), 1.3 * radius)
        for other in others:
            room = np.minimum(
                room, distance_to_polygon(spots, other.corners) - other.margin + radius
            )
        room -= 100 * np.array([not area.contains(box(*spot, *size)) for spot in spots.tolist()])
        # Where there is a choice, face away from the neighbours, or else upward.
        away = centre - np.mean(
            [other.corners.mean(axis=0) for other in others] or [centre], axis=0
        )
        away = away if len(others) > 1 and np.abs(away).max() > radius / 4 else np.array([0, -1])
        best = np.argmax(room + 0.6 * radius * _COMPASS @ away / np.linalg.norm(away))
        places[hull.number] = box(*spots[best], *size)
    return places


def paint_labels(
    painter: QPainter, places: dict[int, QRectF], outlines: Outlines, radius: float, theme: Theme
) -> None:
    for number, place in places.items():
        colour = theme.readable(colour_of(outlines, number, theme))
        write(painter, place, outlines.labels[number], colour, _label_size(radius), bold=True)


def convex_hull(points: Floats) -> Floats:
    """Andrew's monotone chain. The corners run clockwise on the screen."""
    # Qt has none. SciPy's takes 220 ms to load, and 3.1 ms against 0.4 ms for a frame's 160 hulls.
    ordered = sorted({(x, y) for x, y in points.tolist()})
    corners: list[tuple[float, float]] = []
    for sweep in ordered, ordered[::-1]:
        chain: list[tuple[float, float]] = []
        for x, y in sweep:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                chain.pop()
            chain.append((x, y))
        corners += chain[:-1]
    return np.array(corners or ordered)


def distance_to_segments(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """With shape (points, segments)."""
    along, offset = (ends - starts) @ [1, 1j], (points @ [1, 1j])[:, None] - starts @ [1, 1j]
    share = np.clip((offset * along.conj()).real / np.maximum(np.abs(along) ** 2, 1e-9), 0, 1)
    distance: Floats = np.abs(offset - share * along)
    return distance


def distance_to_polygon(points: Floats, corners: Floats) -> Floats:
    """0 inside a convex polygon."""
    following = np.concatenate([corners[1:], corners[:1]])
    sides, offset = following - corners, points[:, None] - corners
    inside = (sides[:, 0] * offset[..., 1] > sides[:, 1] * offset[..., 0]).all(axis=1)
    return np.where(inside, 0, distance_to_segments(points, corners, following).min(axis=1))


def _reach(hull: Hull, centre: Floats) -> Floats:
    """How far the outline lies from its centre in each direction of the compass."""
    steps = np.linspace(0, np.ptp(hull.corners, axis=0).max() + 2 * hull.margin, 48)
    rays = centre + steps[:, None, None] * _COMPASS
    within = distance_to_polygon(rays.reshape(-1, 2), hull.corners).reshape(48, -1) < hull.margin
    reach: Floats = steps[within.argmin(axis=0)]
    return reach


def _label_size(radius: float) -> int:
    return round(min(max(0.72 * radius, 11), 20))


def colour_of(outlines: Outlines, number: int, theme: Theme) -> QColor:
    return theme.block_colour(number if outlines.are_tangled else outlines.colours[number])


def _key(points: Floats) -> Points:
    return tuple((x, y) for x, y in points.round(1).tolist())


@lru_cache(maxsize=1024)
def _rounded(corners: Points, margin: float, holes: Points, radius: float) -> QPainterPath:
    path = QPainterPath()
    if len(set(corners)) == 1:
        path.addEllipse(QPointF(*corners[0]), margin, margin)
    else:
        for index, (x, y) in enumerate(corners):
            (ax, ay), (bx, by) = corners[index - 1], corners[(index + 1) % len(corners)]
            arriving, leaving = degrees(atan2(x - ax, y - ay)), degrees(atan2(bx - x, by - y))
            disc, turn = box(x, y, 2 * margin, 2 * margin), (arriving - leaving + 5) % 360 - 5
            if not index:
                path.arcMoveTo(disc, arriving)
            path.arcTo(disc, arriving, -turn)
        path.closeSubpath()
    for x, y in holes:
        hole = QPainterPath()
        hole.addEllipse(QPointF(x, y), 1.4 * radius, 1.4 * radius)
        path = path.subtracted(hole)
    return path
