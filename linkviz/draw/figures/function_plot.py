"""A sub-function's value against its number of ones, as in the ILI paper's Figure 2."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.axes import ROOM_BELOW, Axis, paint_x_axis, paint_y_axis
from linkviz.draw.primitives.figure import Figure, box, signed, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.problem.block import Block
from linkviz.problem.lookup import all_patterns

_MOST_POINTS = 256  # of a table; a larger one shows a sample
_MOST_LARGE_POINTS = 33  # those of a table of five inputs; more would overlap
_GRIP = 18  # pixels from a point within which a drag takes it
_VALUE_WIDTH = 34  # pixels that a value written at a point needs


class FunctionPlot:
    """A table gets a point for each pattern, above that pattern's number of ones."""

    def __init__(self, block: Block, area: QRectF, span: tuple[float, float] | None = None) -> None:
        self._block = block
        self._values = np.array(block.outputs)
        self._ones = (
            all_patterns(block.order).sum(axis=1) if block.is_table else np.arange(block.order + 1)
        )
        low, high = min(self._values.min(), 0), max(self._values.max(), 0)
        margin = 0.18 * ((high - low) or 1)
        self.span = span or (low - margin * 0.8, high + margin)
        beyond = 0.04 * block.order
        self._x = Axis(-beyond, block.order + beyond, "u, the number of ones", is_whole=True)
        self._y = Axis(*self.span)
        self.area = area.adjusted(self._y.room_beside(area.height()) + 8, 8, -12, -ROOM_BELOW - 2)

    def point(self, ones: float, value: float) -> QPointF:
        x, y = self._x.share(ones) * self.area.width(), self._y.share(value) * self.area.height()
        return self.area.bottomLeft() + QPointF(x, -y)

    def value_at(self, y: float) -> float:
        """Rounded to a step that suits the scale, so that a drag lands on tidy numbers."""
        low, high = self.span
        value = low + (self.area.bottom() - y) / self.area.height() * (high - low)
        return round(float(value), 1 - int(np.floor(np.log10(high - low) - 0.3)))

    def index_at(self, point: QPointF) -> int | None:
        shown = self._shown()
        distance = [
            (self.point(self._ones[i], self._values[i]) - point).manhattanLength() for i in shown
        ]
        return shown[int(np.argmin(distance))] if min(distance) < _GRIP else None

    def _shown(self) -> range:
        return range(0, len(self._values), 1 + len(self._values) // (_MOST_POINTS + 1))

    def paint(self, painter: QPainter, theme: Theme) -> None:
        block, area = self._block, self.area
        reach, pitch = self.span[1] - self.span[0], area.width() / block.order
        for value in self._y.upright_ticks(area.height()):
            y = self.point(0, value).y()
            painter.setPen(pen(faded(theme.line, 0.2 if value else 1)))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))
        paint_x_axis(painter, area, self._x, theme)
        paint_y_axis(painter, area, self._y, theme)
        points = [self.point(self._ones[i], self._values[i]) for i in self._shown()]
        if not block.is_table:
            painter.setPen(pen(theme.accent, 2.5))
            painter.drawPolyline(points)
        painter.setPen(pen(theme.paper, 1.5))
        painter.setBrush(faded(theme.accent, 0.75) if block.is_table else QColor(theme.accent))
        radius = 6.5 if len(points) <= _MOST_LARGE_POINTS else 3.5
        for point in points:
            painter.drawEllipse(point, radius, radius)
        if pitch > _VALUE_WIDTH and not block.is_table:
            # A value in a dip is written below its point, clear of the lines.
            dips = np.diff(np.pad(self._values, 1, "edge"), 2) > 1e-9 * reach
            for point, value, is_dip in zip(points, self._values, dips, strict=True):
                place = box(
                    point.x() + 4 * (not is_dip), point.y() + (15 if is_dip else -16), pitch, 16
                )
                write(painter, place, signed(value), theme.ink, SMALL + 1, bold=True)


def function_figure(block: Block) -> Figure:
    return lambda painter, area, theme: FunctionPlot(block, area).paint(painter, theme)
