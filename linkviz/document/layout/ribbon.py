"""Chains drawn as chains and circles as circles, however their variables are numbered.

Each block is a convex shape: the variables that it shares stand in a column at either end, and
the others lie on arcs above and below. That straight ribbon is then bent.
"""

from itertools import pairwise
from math import ceil, pi, sqrt

import numpy as np

from linkviz.document.layout.regular import SPACING, on_circles
from linkviz.runtime.arrays import Floats

_LONGEST_ROW = 12 * SPACING  # fitted to a window, a longer chain is too small to read


def ribbon(variables: int, sets: list[tuple[int, ...]], closed: bool | None) -> Floats | None:
    """None unless the blocks form one chain or circle. `closed` overrides which it is drawn as."""
    order = _in_sequence(variables, sets)
    if not order:
        return None
    blocks = [set(sets[index]) for index in order]
    is_circle = len(blocks) > 2 and bool(blocks[0] & blocks[-1])
    joints = [sorted(one & other) for one, other in pairwise(blocks)]
    if is_circle:
        joints = [sorted(blocks[0] & blocks[-1]), *joints, sorted(blocks[0] & blocks[-1])]
    else:  # the ends get columns like their other sides
        first, last = sorted(blocks[0] - blocks[1]), sorted(blocks[-1] - blocks[-2])
        joints = [first[: len(joints[0])], *joints, last[-len(joints[-1]) :]]

    points, length = np.zeros((variables, 2)), 0.0
    for block, left, right in zip(blocks, joints, joints[1:], strict=False):
        unshared = sorted(block.difference(left, right))
        upper, lower = unshared[: ceil(len(unshared) / 2)], unshared[ceil(len(unshared) / 2) :]
        column = (max(len(left), len(right)) - 1) * SPACING / 2
        width = SPACING * max(1.2 if is_circle else 1.35, 0.75 * (len(upper) + 1))
        for arc, side in (upper, -1), (lower, 1):
            along = np.arange(1, len(arc) + 1) / (len(arc) + 1)
            height = 0.2 + 0.22 * len(arc) + 0.3 * (not column)
            bulge = np.sqrt(np.sin(pi * along)) * SPACING * height
            points[arc] = np.stack([length + along * width, side * (column + bulge)], axis=1)
        for joint, x in (right, length + width), (left, length):
            points[joint, 0] = x
            points[joint, 1] = (np.arange(len(joint)) - (len(joint) - 1) / 2) * SPACING
        length += width
    if is_circle if closed is None else closed:
        return _round(points, length + (0 if is_circle else SPACING), len(blocks))
    return winding(points, length)


def _in_sequence(variables: int, sets: list[tuple[int, ...]]) -> list[int]:
    holders: list[list[int]] = [[] for _ in range(variables)]
    for index, members in enumerate(sets):
        for variable in members:
            holders[variable].append(index)
    if any(len(blocks) > 2 for blocks in holders):
        return []
    neighbours = [
        list(dict.fromkeys(b for v in reversed(members) for b in holders[v] if b != index))
        for index, members in enumerate(sets)
    ]
    if any(len(adjacent) > 2 for adjacent in neighbours):
        return []
    ends = (index for index, adjacent in enumerate(neighbours) if len(adjacent) == 1)
    order = {next(ends, 0): None}
    while following := [b for b in neighbours[next(reversed(order))] if b not in order]:
        order[following[0]] = None
    return list(order)


def _round(points: Floats, length: float, blocks: int) -> Floats:
    x, y = points.T
    # The inner edge is the shortest, so the circle grows until that edge has room.
    radius = max(0.92 * length / (2 * pi), 0.85 * SPACING) + y.max()
    angle = 2 * pi * x / length - pi / blocks
    return on_circles(angle, radius - y)


def winding(points: Floats, length: float) -> Floats:
    """A long chain runs to and fro, turning on half circles."""
    if length <= _LONGEST_ROW:
        return points
    x, y = points.T
    inner = 1.25 * SPACING  # a turn is measured along its inner edge, so that nothing is squeezed
    turn = inner + np.abs(y).max()
    straight = max(sqrt(2.8 * turn * length) - 2.2 * turn, 4 * SPACING)
    row, along = np.divmod(x, straight + pi * inner)
    heading = np.where(row % 2, -1, 1)
    angle = np.maximum(along - straight, 0) / inner
    reach = turn - heading * y
    across = heading * (np.minimum(along, straight) - straight / 2 + reach * np.sin(angle))
    return np.stack([across, (2 * row + 1) * turn - reach * np.cos(angle)], axis=1)
