"""A sub-function's value against its number of ones, as in the ILI paper's Figure 2."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.figure import RIGHT, Figure, box, label_stride, signed, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.problem.block import Block
from linkviz.problem.lookup import all_patterns

_MOST_POINTS = 256  # of a table; a larger one shows a sample


class FunctionPlot:
    """A table gets a point for each pattern, above that pattern's number of ones."""

    def __init__(self, block: Block, area: QRectF, span: tuple[float, float] | None = None) -> None:
        self._block, self._whole = block, area
        self._values = np.array(block.outputs)
        self._ones = (
            all_patterns(block.order).sum(axis=1) if block.is_table else np.arange(block.order + 1)
        )
        low, high = min(self._values.min(), 0), max(self._values.max(), 0)
        margin = 0.18 * ((high - low) or 1)
        self.span = span or (low - margin * 0.8, high + margin)
        self.area = area.adjusted(52, 8, -20, -38)

    def point(self, ones: float, value: float) -> QPointF:
        low, high = self.span
        x = self.area.left() + 14 + ones / self._block.order * (self.area.width() - 14)
        return QPointF(x, self.area.bottom() - (value - low) / (high - low) * self.area.height())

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
        return shown[int(np.argmin(distance))] if min(distance) < 18 else None

    def _shown(self) -> range:
        return range(0, len(self._values), 1 + len(self._values) // (_MOST_POINTS + 1))

    def paint(self, painter: QPainter, theme: Theme) -> None:
        block, area = self._block, self.area
        reach = self.span[1] - self.span[0]
        unit = 10 ** np.floor(np.log10(reach) - 2)
        step = unit * label_stride(area.height() * unit / reach, 26)
        for value in np.arange(np.ceil(self.span[0] / step), self.span[1] / step) * step:
            y = self.point(0, value).y()
            painter.setPen(pen(theme.line if abs(value) < step / 2 else faded(theme.line, 0.2)))
            painter.drawLine(QLineF(area.left(), y, area.right() + 8, y))
            write(
                painter,
                QRectF(self._whole.left(), y - 8, 46, 16),
                signed(round(value / step) * step),
                theme.muted,
                SMALL,
                RIGHT,
            )
        pitch = area.width() / block.order
        for ones in range(0, block.order + 1, label_stride(pitch, 30)):
            write(
                painter,
                box(self.point(ones, 0).x(), area.bottom() + 10, 40, 16),
                str(ones),
                theme.muted,
                SMALL,
            )
        title = box(area.center().x(), area.bottom() + 27, area.width() + 40, 16)
        write(painter, title, "u, the number of ones", theme.ink, SMALL + 1)
        points = [self.point(self._ones[i], self._values[i]) for i in self._shown()]
        if not block.is_table:
            painter.setPen(pen(theme.accent, 2.5))
            painter.drawPolyline(points)
        painter.setPen(pen(theme.paper, 1.5))
        painter.setBrush(faded(theme.accent, 0.75) if block.is_table else QColor(theme.accent))
        radius = 6.5 if len(points) < 34 else 3.5
        for point in points:
            painter.drawEllipse(point, radius, radius)
        if pitch > 34 and not block.is_table:
            # A value in a dip is written below its point, clear of the lines.
            dips = np.diff(np.pad(self._values, 1, "edge"), 2) > 1e-9 * reach
            for point, value, is_dip in zip(points, self._values, dips, strict=True):
                place = box(
                    point.x() + 4 * (not is_dip), point.y() + (15 if is_dip else -16), pitch, 16
                )
                write(painter, place, signed(value), theme.ink, SMALL + 1, bold=True)


def function_figure(block: Block) -> Figure:
    return lambda painter, area, theme: FunctionPlot(block, area).paint(painter, theme)
