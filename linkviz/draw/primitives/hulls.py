"""Rounded outlines around sets of variables, which never take in a variable that is no member."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import atan2, degrees
from typing import Any, Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from linkviz.draw.primitives.figure import NO_BRUSH, box
from linkviz.draw.primitives.theme import Theme, faded, pen
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Flags, Floats, Ints

_MOST_DRAWN = 160  # in view; more would slow a drag
_MOST_HOLES = 30  # in one outline, which would then be more hole than shape
# The radius of a variable, in pixels, below which outlines and dashes would be a blur.
_LEAST_OUTLINED, _LEAST_DASHED = 3.5, 6
_TOUCHING = 3.0  # pixels; outlines with less between them read as touching
_COLOURS_IN_TURN, _COLOURS = 4, 8
# Enough of them that a hull's reach in each describes it to a few pixels.
DIRECTIONS = np.array([(np.sin(a), -np.cos(a)) for a in np.arange(64) * 2 * np.pi / 64])

Points = tuple[tuple[float, float], ...]
_LEVELS = 6


@dataclass(frozen=True)
class _Titles(Sequence[str]):
    """Made as they are needed, since few of a large problem's are ever shown."""

    blocks: tuple[Block, ...]

    def __len__(self) -> int:
        return len(self.blocks)

    def __getitem__(self, at: Any) -> Any:
        return _Titles(self.blocks[at]) if isinstance(at, slice) else self.blocks[at].title


@dataclass(frozen=True, eq=False)
class Outlines:
    """Sets of variables to draw around: a problem's blocks, or the groups that a run found."""

    members: Sequence[Sequence[int]]
    labels: Sequence[str] = ()
    are_groups: bool = False
    tints: Sequence[int] = ()  # by block, where its colour has a meaning
    named: frozenset[int] = frozenset()  # blocks whose labels are the user's own

    @classmethod
    def of_blocks(cls, problem: Problem) -> Self:
        blocks = problem.blocks
        named = frozenset(number for number, block in enumerate(blocks) if block.name)
        return cls([b.variables for b in blocks], _Titles(blocks), named=named)

    @cached_property
    def flat(self) -> tuple[Ints, Ints]:
        """All members in one array, and where each outline's start."""
        sizes = np.fromiter(map(len, self.members), np.int64)
        return np.fromiter(itertools.chain.from_iterable(self.members), np.int64), np.cumsum(
            sizes
        ) - sizes

    def holding(self, variable: int) -> list[int]:
        flat, starts = self.flat
        numbers = np.searchsorted(starts, np.flatnonzero(flat == variable), side="right") - 1
        return list(numbers.tolist())

    @cached_property
    def are_tangled(self) -> bool:
        """So many overlap that drawing all would hide everything."""
        flat, starts = self.flat
        sizes = np.diff(starts, append=len(flat))
        wide = flat[np.repeat(sizes > 1, sizes)]
        return len(self.members) > 15 and len(wide) > 2.9 * int(np.count_nonzero(np.bincount(wide)))

    @cached_property
    def levels(self) -> list[int]:
        """Outlines that share a variable get different levels, and so different margins."""
        return self._unlike_neighbours([range(_LEVELS)])

    @cached_property
    def level_step(self) -> float:
        """In radii. Around a hub it is smaller, or the outer outlines would swallow neighbours."""
        return 0.3 if self.are_tangled else min(0.3, 0.9 / max(*self.levels, 1))

    @cached_property
    def colours(self) -> list[int]:
        """In turn, but passing over any that a neighbour has."""
        turns, spare = [*range(_COLOURS_IN_TURN)], range(_COLOURS_IN_TURN, _COLOURS)
        return self._unlike_neighbours([[*turns[at:], *turns[:at], *spare] for at in turns])

    def _unlike_neighbours(self, wishes: Sequence[Sequence[int]]) -> list[int]:
        """The outlines take the lists of wishes in turn, and each gets its first that is free."""
        taken = [0] * (int(self.flat[0].max(initial=0)) + 1)  # by variable, a bit for each choice
        choices = [0] * len(self.members)
        # Those of one variable choose first, and so lie within the wider ones.
        for number, members in sorted(enumerate(self.members), key=lambda own: len(own[1]) > 1):
            used, wished = 0, wishes[number % len(wishes)]
            for variable in members:
                used |= taken[variable]
            choices[number] = next((wish for wish in wished if not used >> wish & 1), 0)
            for variable in members:
                taken[variable] |= 1 << choices[number]
        return choices


@dataclass(frozen=True)
class Hull:
    number: int
    path: QPainterPath
    corners: Floats
    margin: float
    reach: Floats  # how far it extends along each of the DIRECTIONS
    colour: int  # the number of a block colour
    is_scattered: bool  # into a ring around each member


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
        margin = radius * (
            1.22 if outlines.are_groups else 1.5 + outlines.level_step * min(level, 5)
        )
        members = list(outlines.members[number])
        corners = convex_hull(points[members])
        near = np.abs(points - corners.mean(axis=0)) < np.ptp(corners, axis=0) + margin + radius
        non_members = np.setdiff1d(np.flatnonzero(near.all(axis=1)), members, assume_unique=True)
        inside = non_members[
            distance_to_polygon(points[non_members], corners) < margin + 0.6 * radius
        ]
        if is_scattered := len(inside) > _MOST_HOLES:  # each member gets a ring instead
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
        reach = (corners @ DIRECTIONS.T).max(axis=0) + margin
        colour = number % _COLOURS_IN_TURN if outlines.are_tangled else outlines.colours[number]
        colour = outlines.tints[number] if outlines.tints else colour
        hulls.append(Hull(number, path, corners, margin, reach, colour, is_scattered))
    return hulls if outlines.are_groups or outlines.tints or len(hulls) < 2 else _recoloured(hulls)


def touch(reach: Floats, others: Floats) -> Flags:
    """Whether a hull touches each of some others, all given by their reach."""
    overlaps = reach + np.roll(others, len(DIRECTIONS) // 2, axis=1)
    return np.asarray((overlaps > -_TOUCHING).all(axis=1))


def _recoloured(hulls: list[Hull]) -> list[Hull]:
    """Blocks can touch and share no variable. Only a clash changes a colour, so few ever do."""
    reaches = np.array([hull.reach for hull in hulls])
    opposite = np.roll(reaches, len(DIRECTIONS) // 2, axis=1)
    colours = np.array([hull.colour for hull in hulls])
    upright = slice(None, None, len(DIRECTIONS) // 4)
    boxes_touch = (reaches[:, None, upright] + opposite[:, upright] > -_TOUCHING).all(axis=2)
    np.fill_diagonal(boxes_touch, False)
    for index in np.flatnonzero(np.tril(boxes_touch & (colours[:, None] == colours)).any(axis=1)):
        near = np.flatnonzero(boxes_touch[index])
        touching = near[touch(reaches[index], reaches[near])]
        if colours[index] in colours[touching[touching < index]]:
            colours[index] = min(set(range(len(touching) + 1)) - set(colours[touching].tolist()))
            hulls[index] = replace(hulls[index], colour=int(colours[index]))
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
        elif theme.is_for_print or theme.is_grey:
            # Print is sharp enough for fine dashes, and would lose a faint line.
            colour, fineness = theme.block_colour(hull.colour), min(radius / 9, 1)
            dashes = [length * fineness for length in theme.block_dashes(hull.colour)]
            painter.setPen(pen(colour, (1.1 if theme.is_grey else 1.4) * fineness, dashes))
            painter.setBrush(faded(colour, 0.06 if theme.is_grey else 0.09))
        else:
            colour = theme.block_colour(hull.colour)
            width = 2.6 if is_lit else 1.7 if radius > 9 else 1
            dashes = theme.block_dashes(hull.colour) if radius > _LEAST_DASHED else []
            painter.setPen(pen(faded(colour, 1 if is_lit else strength), width, dashes))
            painter.setBrush(faded(colour, 0.24 if is_lit else 0.09))
        painter.drawPath(hull.path)
    painter.setBrush(NO_BRUSH)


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
