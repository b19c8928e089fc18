"""The dendrogram, with its leaves beside the rows of a heatmap and its root to the left."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.axes import Axis, paint_x_axis
from linkviz.draw.primitives.figure import NO_BRUSH, box, path_through, write
from linkviz.draw.primitives.theme import Theme, mixed, pen
from linkviz.methods.evidence.optima import NO_CUT, Hierarchy
from linkviz.runtime.arrays import Floats

_INSET = 10
_PALEST = 0.35  # of the branches' ink, where they run together into a field
_MOST_BOLD = 150  # merges; more need thin lines to stay apart


def height_at(x: float, area: QRectF) -> float:
    return min(max((area.right() - _INSET / 2 - x) / (area.width() - 1.5 * _INSET), 0), 1)


def paint_dendrogram(
    painter: QPainter,
    area: QRectF,
    window: QRectF,
    hierarchy: Hierarchy,
    cut: float | None,
    theme: Theme,
    is_stretched: bool = False,
) -> None:
    """`cut` is a height that is being dragged, or None for the hierarchy's cut.

    A stretched one starts just under its first merge, which in a young population is nearly at 1.
    """
    cut = hierarchy.cut if cut is None else cut
    span = min(1.15 * (1 - hierarchy.merges[:, 2].min(initial=0.99)), 1) if is_stretched else 1

    def x(height: Floats | float) -> Floats:
        share = np.maximum(1 - (1 - height) / span, 0)
        return np.asarray(area.right() - _INSET / 2 - share * (area.width() - 1.5 * _INSET))

    heights, rows = _brackets(hierarchy)
    y = area.top() + (rows - window.top()) * area.height() / window.height()
    across = np.where(heights < 0, area.right(), x(heights))
    painter.save()
    painter.setClipRect(area)
    painter.setBrush(NO_BRUSH)
    is_grouped, bold = heights[:, 1] <= cut, 1.8 if len(rows) < _MOST_BOLD else 1
    ink = min(max(area.height() / window.height(), _PALEST), 1)
    above = pen(mixed(theme.line, theme.paper, ink), min(bold, 1.1))
    is_made = np.arange(len(rows)) < (len(rows) if hierarchy.made is None else hierarchy.made)
    for line, chosen in (
        (pen(theme.rule, 1), ~is_made),
        (pen(theme.halo, 7), np.arange(1, len(rows) + 1) == hierarchy.made),
        (above, is_made & ~is_grouped),
        (pen(theme.accent, bold), is_made & is_grouped),
    ):
        painter.setPen(line)
        painter.drawPath(path_through(across[chosen].ravel(), y[chosen].ravel(), run=4))
    painter.restore()
    paint_x_axis(
        painter, area.adjusted(_INSET, 0, -_INSET / 2, 0), Axis(1, 1 - span, "Distance"), theme
    )
    if cut == NO_CUT:
        return
    at = float(x(cut))
    painter.setPen(pen(theme.wrong, 2, [6, 4]))
    painter.drawLine(QLineF(at, area.top(), at, area.bottom()))
    centre = min(max(at, area.left() + 34), area.right() - 20)
    write(
        painter, box(centre, area.top() - 11, 80, 18), f"cut {cut:.2f}", theme.wrong, 13, bold=True
    )


@lru_cache(maxsize=2)
def _brackets(hierarchy: Hierarchy) -> tuple[Floats, Floats]:
    """Four points a merge, as heights (−1 at a leaf) and as rows."""
    rows = (np.argsort(hierarchy.leaves) + 0.5).tolist()
    heights = [-1.0] * len(rows)
    brackets = []
    for first, second, height, _ in hierarchy.merges.tolist():
        one, other = int(first), int(second)
        brackets.append(
            [heights[one], height, height, heights[other], *[rows[one]] * 2, *[rows[other]] * 2]
        )
        rows.append((rows[one] + rows[other]) / 2)
        heights.append(height)
    table = np.array(brackets).reshape(-1, 8)
    return table[:, :4], table[:, 4:]
