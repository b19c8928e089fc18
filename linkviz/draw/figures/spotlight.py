"""A spotlight on some variables: a veil over a finished picture, which they show through."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.theme import VEIL, Theme, faded
from linkviz.runtime.arrays import Ints

_HALF_VEIL = 1 - (1 - VEIL) ** 0.5  # two of which make a whole one


class _LitPart(GraphPicture):
    """The variables, the links among them, and the blocks that they fill."""

    def __init__(self, whole: GraphPicture, lit: frozenset[int]) -> None:
        vars(self).update(vars(whole))
        frame, self._source = whole.frame, whole
        self.variables = np.intersect1d(whole._in_view(), sorted(lit))
        self.frame = replace(
            frame,
            active=frame.active if frame.active in lit else None,
            lit_link=frame.lit_link if lit.issuperset(frame.lit_link or ()) else None,
        )
        self.layers = [
            layer._replace(links=layer.links[np.isin(layer.links, list(lit)).all(axis=1)])
            for layer in whole.layers
        ]
        self.hulls = [
            [hull for hull in hulls if lit.issuperset(outlines.members[hull.number])]
            for outlines, hulls in zip(frame.outlines, whole.hulls, strict=True)
        ]

    def _in_view(self) -> Ints:
        return self.variables

    def label_places(self, index: int, size: int) -> dict[int, QRectF]:
        return self._source.label_places(index, size) if self.hulls[index] else {}


def spotlight_graph(
    painter: QPainter, area: QRectF, theme: Theme, picture: GraphPicture, lit: frozenset[int]
) -> None:
    """A view that has none of them, such as a close-up of another place, stays clear."""
    if lit and len((part := _LitPart(picture, lit)).variables):
        painter.fillRect(area, faded(theme.paper, VEIL))
        GraphPicture.paint_structure(part, painter, theme)
        picture.paint_surround(painter, theme)


def spotlight_grid(painter: QPainter, theme: Theme, grid: CellGrid, lit: frozenset[int]) -> None:
    """The cells among them stay clear, and the rest of their rows and columns half so."""
    size = len(grid.order.places)
    places = np.sort(grid.order.places[[variable for variable in lit if variable < size]]).tolist()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setClipRect(grid.area, Qt.ClipOperation.IntersectClip)
    for start, end in zip([0, *(place + 1 for place in places)], [*places, size], strict=True):
        if start < end:
            for band in QRectF(0, start, size, end - start), QRectF(start, 0, end - start, size):
                painter.fillRect(grid.placed(band), faded(theme.paper, _HALF_VEIL))
    painter.restore()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    grid.paint_frame(painter, theme)
