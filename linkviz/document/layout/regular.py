"""Rings, grids, and the packing of separate parts."""

from collections.abc import Sequence
from math import ceil, cos, pi, sin, sqrt

import numpy as np

from linkviz.runtime.arrays import Floats

SPACING = 110.0  # between neighbouring variables
_GAP = 180.0  # between separate parts, with room for outlines and labels
_ASPECT = 1.3  # width over height, about that of the canvas


def on_circles(angles: Floats, radius: Floats | float) -> Floats:
    """Points around the origin, clockwise from the top."""
    return np.stack([radius * np.sin(angles), -radius * np.cos(angles)], axis=1)


def turned(points: Floats, angle: float) -> Floats:
    """Clockwise around the origin."""
    return np.asarray(points @ [[cos(angle), sin(angle)], [-sin(angle), cos(angle)]])


def ring(variables: int) -> Floats:
    if variables < 2:
        return np.zeros((variables, 2))
    side = SPACING * max(0.8, 1 - 0.04 * max(variables - 4, 0))
    angles = 2 * pi * (np.arange(variables) - 0.5 * (variables % 2 == 0)) / variables
    return on_circles(angles, side / (2 * sin(pi / variables)))


def grid(variables: int, width: int = 0) -> Floats:
    rows, columns = np.divmod(np.arange(variables), width or max(ceil(sqrt(variables)), 1))
    return np.stack([columns * SPACING, rows * SPACING], axis=1)


def lattice_width(variables: int, sets: Sequence[tuple[int, ...]]) -> int:
    """The row length if the blocks are the bonds of a grid or torus in row order, else 0."""
    if not sets or any(len(members) != 2 for members in sets):
        return 0
    steps = {abs(i - j) for i, j in sets}
    for width in sorted(steps - {1}):
        if variables % width == 0 and steps <= {1, width, width - 1, variables - width}:
            return width
    return 0


def pack(shapes: list[Floats]) -> list[Floats]:
    """Shapes in rows, as many to a row as best fills a landscape page, centred on the origin."""
    if not shapes:
        return []
    sizes = np.array([np.ptp(shape, axis=0) for shape in shapes]) + _GAP
    ideal = sqrt(sizes.prod(axis=1).sum() * _ASPECT)
    arrangements = [_shelves(sizes, ideal * factor) for factor in (0.8, 1, 1.15, 1.3, 1.6)]
    centres = min(arrangements, key=lambda arrangement: _extent(arrangement, sizes))
    centres -= ((centres + sizes / 2).max(axis=0) + (centres - sizes / 2).min(axis=0)) / 2
    return [
        shape - (shape.max(axis=0) + shape.min(axis=0)) / 2 + centre
        for shape, centre in zip(shapes, centres, strict=True)
    ]


def _extent(centres: Floats, sizes: Floats) -> float:
    width, height = (centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0)
    return float(max(width, height * _ASPECT))


def _shelves(sizes: Floats, width: float) -> Floats:
    centres = np.zeros_like(sizes)
    first, used, top = 0, 0.0, 0.0
    for index, needed in enumerate([*sizes[:, 0].tolist(), np.inf]):
        if used + needed > width and index > first:
            height = sizes[first:index, 1].max()
            centres[first:index] += -used / 2, top + height / 2
            first, used, top = index, 0.0, top + height
        if index < len(sizes):
            centres[index, 0] = used + needed / 2
            used += needed
    return centres
