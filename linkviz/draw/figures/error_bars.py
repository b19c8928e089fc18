"""Bars on a matrix's margins, which count each variable's wrong links."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.figure import LEFT, path_through, write
from linkviz.draw.primitives.theme import SMALL, Theme
from linkviz.runtime.arrays import Ints

ROOM_ABOVE, ROOM_BESIDE = 28, 50  # the room beside also holds the caption
_GAP = 3  # pixels between the matrix and its bars
_PARTED = 5  # pixels of a row, from which there is room for a gap between bars


def paint_error_bars(
    painter: QPainter, grid: CellGrid, parts: Sequence[tuple[QColor, Ints]], most: int, theme: Theme
) -> None:
    """`parts` are stacked, and count by variable. Rows that share a pixel show their tallest."""
    area, window, pitch = grid.area, grid.window, grid.camera.zoom
    totals = np.cumsum([counts for _, counts in parts], axis=0)
    most, stride = max(most, int(totals.max())), ceil(1 / pitch)
    margins = (  # from along and away from the matrix to the screen
        (window.left(), ROOM_ABOVE, QTransform(1, 0, 0, -1, area.left(), area.top() - _GAP)),
        (window.top(), ROOM_BESIDE, QTransform(0, 1, 1, 0, area.right() + _GAP, area.top())),
    )
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for (colour, _), counts in reversed(list(zip(parts, totals, strict=True))):
        places, wrong = grid.order.places, np.flatnonzero(counts)
        if pitch < _PARTED:
            tallest = np.zeros(len(counts) // stride + 1, int)
            np.maximum.at(tallest, (places + 0.5).astype(int) // stride, counts)
            places = np.arange(len(tallest), dtype=float) * stride
            counts, wrong = tallest, np.flatnonzero(tallest)
        inset = 0.12 * (pitch >= _PARTED)
        for start, room, onto_screen in margins:
            ends = places[wrong, None] - start + (inset, inset, stride - inset, stride - inset)
            along = np.clip(ends * pitch, 0, area.width())
            lengths = np.maximum(counts[wrong, None] * (room - _GAP) / most, 1) * (0, 1, 1, 0)
            if len(wrong):
                bars = path_through(along.ravel(), lengths.ravel(), run=4)
                bars.setFillRule(Qt.FillRule.WindingFill)  # sliding bars overlap
                painter.fillPath(onto_screen.map(bars), colour)
    painter.restore()
    corner = QRectF(area.right() + _GAP + 1, area.top() - ROOM_ABOVE, ROOM_BESIDE + 8, 13)
    write(painter, corner, "errors,", theme.muted, SMALL, LEFT)
    write(painter, corner.translated(0, 13), f"0–{most:,}", theme.muted, SMALL, LEFT)
