"""Coloured cells, and the square of variables against variables that matrices and heatmaps fill."""

from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from linkviz.draw.primitives.figure import (
    LEFT,
    NO_BRUSH,
    NO_PEN,
    RIGHT,
    Camera,
    box,
    is_vector,
    label_stride,
    signed,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import Theme, pen
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints, Link

Colours = NDArray[np.uint8]  # with red, green and blue along the last axis

BAR_WIDTH = 46  # of a colour bar with its numbers
_MOST_RECTANGLES = 70_000  # a vector file with more is slow to open, so it gets an image
_LONGEST_NAME = 96  # pixels; a longer one is cut short, to leave room for the cells


def paint_cells(painter: QPainter, area: QRectF, colours: Colours) -> None:
    """Rows of sharp cells: rectangles in a vector file, and otherwise pixels."""
    rows, columns = colours.shape[:2]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    if is_vector(painter) and len(runs := _runs(colours)) <= _MOST_RECTANGLES:
        width, height = area.width() / columns, area.height() / rows
        painter.setPen(NO_PEN)
        for row, start, end in runs.tolist():
            # Each cell reaches under the next, or viewers show hairlines between them.
            cell = QRectF(start * width, row * height, (end - start + 0.5) * width, 1.5 * height)
            painter.setBrush(QColor(*colours[row, start].tolist()))
            painter.drawRect(cell.translated(area.topLeft()).intersected(area))
    else:
        pixels = np.ascontiguousarray(colours)
        image = QImage(pixels.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
        painter.drawImage(area, image.convertToFormat(QImage.Format.Format_RGB32))
    painter.restore()


def _runs(colours: Colours) -> Ints:
    """Each stretch of one colour, as its row, its first column and the column after its last."""
    row, start = np.nonzero(np.diff(colours.astype(int), axis=1, prepend=-1).any(axis=2))
    following = np.roll(start, -1)
    return np.stack([row, start, np.where(following, following, colours.shape[1])], axis=1)


def label_room(problem: Problem) -> tuple[float, float]:
    """The margins that row labels and column labels need."""
    last = f"s{problem.variables}"
    if not problem.names:
        return text_width(last, 12) + 6, 18
    longest = max(text_width(max(problem.names, key=len), 11), text_width(last, 11))
    return (min(longest, _LONGEST_NAME) + 8,) * 2


class CellGrid:
    """A row and a column for each variable, in a square area. Its camera counts in cells."""

    def __init__(self, problem: Problem, order: Ints, area: QRectF, window: QRectF | None) -> None:
        """`window` is the part to show, in cells, and is kept within the edges. None is all."""
        self._problem, self._order, self.area = problem, order, area
        window = window or QRectF(0, 0, len(order), len(order))
        span = min(window.width(), len(order))
        x, y = np.clip(window.center().toTuple(), span / 2, len(order) - span / 2).tolist()
        self.window = box(x, y, span, span)
        self.camera = Camera(x, y, area.width() / span)

    def placed(self, cells: QRectF) -> QRectF:
        """Where a rectangle of cells is on the screen."""
        pitch = self.camera.zoom
        corner = self.area.topLeft() + (cells.topLeft() - self.window.topLeft()) * pitch
        return QRectF(corner, cells.size() * pitch)

    def cell_at(self, point: QPointF) -> Link | None:
        """The variables of the row and the column under a point."""
        if not self.area.contains(point):
            return None
        x, y = self.camera.to_world(point, self.area).toTuple()
        row, column = self._order.take([int(y), int(x)], mode="clip").tolist()
        return row, column

    def in_view(self, stride: int) -> tuple[range, range]:
        """Every nth row and column in view. They are multiples of n, so a pan does not shimmer."""

        def between(start: float, end: float) -> range:
            return range(max(floor(start / stride), 0) * stride, ceil(end), stride)

        window, size = self.window, len(self._order)
        return (
            between(window.top(), min(window.bottom(), size)),
            between(window.left(), min(window.right(), size)),
        )

    def paint_cells(self, painter: QPainter, colours: Colours, stride: int) -> None:
        """`colours` has an entry for each row and column of `in_view(stride)`."""
        rows, columns = self.in_view(stride)
        covered = QRectF(columns.start, rows.start, len(columns) * stride, len(rows) * stride)
        paint_cells(painter, self.placed(covered), colours)

    def paint_frame(self, painter: QPainter, theme: Theme) -> None:
        painter.setPen(pen(theme.line))
        painter.setBrush(NO_BRUSH)
        painter.drawRect(self.area)

    def paint_row_labels(self, painter: QPainter, theme: Theme) -> None:
        left, _ = label_room(self._problem)
        for name, along in self._labels(self.window.top(), 13):
            place = QRectF(self.area.left() - left, self.area.top() + along - 8, left, 16)
            if self._problem.names:
                write(painter, place.adjusted(0, 0, -4, 0), name, theme.muted, 11, RIGHT)
            else:
                write_variable(painter, place, name, theme.muted, 13)

    def paint_column_labels(self, painter: QPainter, theme: Theme) -> None:
        (left, below), are_named = label_room(self._problem), self._problem.names
        for name, along in self._labels(self.window.left(), 13 if are_named else left - 3):
            painter.save()
            painter.translate(self.area.left() + along, self.area.bottom())
            if are_named:
                painter.rotate(-90)
                write(painter, QRectF(-left, -8, left - 4, 16), name, theme.muted, 11, RIGHT)
            else:
                write_variable(painter, box(0, below / 2, left, 16), name, theme.muted, 13)
            painter.restore()

    def _labels(self, start: float, room: float) -> list[tuple[str, float]]:
        """The names that fit along one side, each with its distance from the corner."""
        pitch, stride = self.camera.zoom, label_stride(self.camera.zoom, room)
        first, last = ceil(start - 0.5), floor(start + self.window.width() - 0.5)
        return [
            (self._problem.name(int(self._order[index])), (index + 0.5 - start) * pitch)
            for index in range(first + (-first - 1) % stride, last + 1, stride)
        ]

    def paint_colour_bar(
        self, painter: QPainter, table: Colours, levels: tuple[float, float], theme: Theme
    ) -> None:
        bar = QRectF(self.area.right() + 6, self.area.top(), 9, self.area.height())
        paint_cells(painter, bar, table[::-4, None])
        for share in 0, 0.5, 1:
            y = bar.bottom() - 6 - share * (bar.height() - 12)
            value = round(levels[0] + share * (levels[1] - levels[0]), 2)
            place = QRectF(bar.right() + 3, y - 8, BAR_WIDTH, 16)
            write(painter, place, signed(value), theme.muted, 11, LEFT)
