"""Coloured cells, and the square of variables against variables that matrices and heatmaps fill."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, inf

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QWidget

from linkviz.draw.primitives.figure import (
    LEFT,
    NO_BRUSH,
    NO_PEN,
    RIGHT,
    Camera,
    box,
    is_vector,
    label_stride,
    least_size,
    signed,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import SMALL, Theme, pen
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Ints, Link, Links

Colours = NDArray[np.uint8]  # with red, green and blue along the last axis

BAR_WIDTH = 46  # of a colour bar with its numbers
MOST_SLIDING = 1000  # variables whose every cell can be kept at hand while the rows slide
_MOST_RECTANGLES = 2500  # of 300 bytes each in SVG; with more, a vector file gets an image
_SHARP_IMAGE = 1600  # pixels along a side, so that a viewer's smoothing blurs only the cells' edges
_MOST_ON_SCREEN = 700  # cells along a side, so that a large window still zooms smoothly
_IN_A_FILE = 512  # cells along a side, which bear enlarging and still show in print
_LABEL = 13  # a type size
LEAST_LABELLED = 10  # pixels of a row; any smaller type has subscripts too small to print
_LONGEST_NAME = 96  # pixels; a longer one is cut short, to leave room for the cells


def paint_cells(painter: QPainter, area: QRectF, colours: Colours) -> None:
    """Rows of sharp cells: rectangles in a vector file if they are few, and otherwise pixels."""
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
        if is_vector(painter):
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            colours = colours.repeat(ceil(_SHARP_IMAGE / rows), axis=0)
            colours = colours.repeat(ceil(_SHARP_IMAGE / columns), axis=1)
        pixels, (rows, columns) = np.ascontiguousarray(colours), colours.shape[:2]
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
    longest = max(text_width(max(problem.names, key=len), SMALL), text_width(last, SMALL))
    return (min(longest, _LONGEST_NAME) + 8,) * 2


@dataclass(frozen=True, eq=False)
class RowOrder:
    variables: Ints  # row by row
    on_the_way: Floats | None = None  # while the rows slide: where each variable has got to

    @property
    def is_sliding(self) -> bool:
        return self.on_the_way is not None

    @cached_property
    def places(self) -> Floats:
        """By variable: its row."""
        places = np.argsort(self.variables) if self.on_the_way is None else self.on_the_way
        return places.astype(float)


class CellGrid:
    """A row and a column for each variable, in a square area. Its camera counts in cells."""

    def __init__(
        self, problem: Problem, order: RowOrder | None, area: QRectF, window: QRectF | None
    ) -> None:
        """`window` is the part to show, in cells, and is kept within the edges. None is all."""
        size = problem.variables
        self._problem, self.order, self.area = problem, order or RowOrder(np.arange(size)), area
        window = window or QRectF(0, 0, size, size)
        span = min(window.width(), size)
        x, y = np.clip(window.center().toTuple(), span / 2, size - span / 2).tolist()
        self.window = box(x, y, span, span)
        self.camera = Camera(x, y, area.width() / span)

    def placed(self, cells: QRectF) -> QRectF:
        """Where a rectangle of cells is on the screen."""
        pitch = self.camera.zoom
        corner = self.area.topLeft() + (cells.topLeft() - self.window.topLeft()) * pitch
        return QRectF(corner, cells.size() * pitch)

    def cell(self, row: int, column: int) -> QRectF:
        """Where the cell of two variables is on the screen."""
        y, x = self.order.places[[row, column]].tolist()
        return self.placed(QRectF(x, y, 1, 1))

    def cell_at(self, point: QPointF) -> Link | None:
        """The variables of the row and the column under a point."""
        if not self.area.contains(point):
            return None
        x, y = self.camera.to_world(point, self.area).toTuple()
        row, column = self.order.variables.take([int(y), int(x)], mode="clip").tolist()
        return row, column

    def stride(self, painter: QPainter) -> int:
        """How many rows to pool, so that every pool gets a pixel."""
        pixels = self.area.width() * painter.deviceTransform().m11()
        if isinstance(painter.device(), QWidget):
            pools = min(pixels, _MOST_ON_SCREEN)
        else:
            pools = min(max(self.area.width(), _IN_A_FILE), inf if is_vector(painter) else pixels)
        return ceil(self.window.width() / max(pools, 1))

    def in_view(self, stride: int) -> tuple[range, range]:
        """The first row and column of each pool: multiples of n, so that a pan does not shimmer."""

        def between(start: float, end: float) -> range:
            return range(max(floor(start / stride), 0) * stride, ceil(end), stride)

        window, size = self.window, self._problem.variables
        return (
            between(window.top(), min(window.bottom(), size)),
            between(window.left(), min(window.right(), size)),
        )

    def pools_of(self, cells: Links, stride: int) -> tuple[Ints, Ints]:
        """Which of some cells are in view, and the pool of each, counted row after row."""
        rows, columns = self.in_view(stride)
        pools = (self.order.places + 0.5).astype(np.int64) // stride
        y = (pools - rows.start // stride).take(cells[:, 0])
        x = (pools - columns.start // stride).take(cells[:, 1])
        seen = np.flatnonzero((y >= 0) & (y < len(rows)) & (x >= 0) & (x < len(columns)))
        return seen, (y * len(columns) + x).take(seen)

    def passing(self, count: int) -> tuple[Ints, Ints]:
        """At so many even steps down and across the view, whose row is there, or −1 in a gap."""
        by_place = np.argsort(self.order.places)
        centres = self.order.places[by_place] + 0.5
        borders = (centres[1:] + centres[:-1]) / 2
        steps = (np.arange(count) + 0.5) * self.window.width() / count
        at = steps + np.array([[self.window.top()], [self.window.left()]])
        nearest = np.searchsorted(borders, at)
        rows, columns = np.where(np.abs(centres[nearest] - at) <= 0.5, by_place[nearest], -1)
        return rows, columns

    def paint_sliding(self, painter: QPainter, by_index: Ints, table: Colours) -> None:
        """`by_index` holds rows of the `table`, and has a last row and column for the gaps."""
        rows, columns = self.passing(min(ceil(self.area.width()), _MOST_ON_SCREEN))
        colours = table.take(by_index.take(columns, axis=1), axis=0)
        paint_cells(painter, self.area, colours.take(rows, axis=0))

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
        pitch = self.camera.zoom
        size = min(int(pitch) + 1, _LABEL) if pitch >= LEAST_LABELLED else _LABEL
        size = max(size, least_size(painter) + 1)
        for name, along in self._labels(self.window.top(), size - 1):
            place = QRectF(self.area.left() - left, self.area.top() + along - 8, left, 16)
            if self._problem.names:
                write(
                    painter, place.adjusted(0, 0, -4, 0), name, theme.muted, min(size, SMALL), RIGHT
                )
            else:
                write_variable(painter, place, name, theme.muted, size)

    def paint_column_labels(self, painter: QPainter, theme: Theme) -> None:
        (left, below), are_named = label_room(self._problem), self._problem.names
        for name, along in self._labels(self.window.left(), _LABEL if are_named else left - 3):
            painter.save()
            painter.translate(self.area.left() + along, self.area.bottom())
            if are_named:
                painter.rotate(-90)
                write(painter, QRectF(-left, -8, left - 4, 16), name, theme.muted, SMALL, RIGHT)
            else:
                write_variable(painter, box(0, below / 2, left, 16), name, theme.muted, _LABEL)
            painter.restore()

    def _labels(self, start: float, room: float) -> list[tuple[str, float]]:
        """The names that fit along one side, each with its distance from the corner."""
        pitch, order, span = self.camera.zoom, self.order, self.window.width()
        first, last = ceil(start - 0.5), floor(start + span - 0.5)
        is_by_index = (np.diff(order.variables) > 0).all()  # then round numbers read best
        stride = label_stride(pitch, room) if is_by_index else ceil(room / pitch)
        if order.is_sliding and stride > 1:
            return []  # they would be a jumble
        named = order.variables[first + (-first - 1) % stride : last + 1 : stride]
        return [
            (self._problem.name(variable), along * pitch)
            for variable in named.tolist()
            if 0 <= (along := float(order.places[variable]) + 0.5 - start) <= span
        ]


def paint_colour_bar(
    painter: QPainter, beside: QRectF, table: Colours, levels: tuple[float, float], theme: Theme
) -> None:
    bar = QRectF(beside.right() + 8, beside.top(), 9, beside.height())
    paint_cells(painter, bar, table[::-4, None])
    is_odd_count = levels[1] - levels[0] > 1 and (levels[0] + levels[1]) % 2 == 1
    for share in (0, 1) if is_odd_count else (0, 0.5, 1):
        y = bar.bottom() - 6 - share * (bar.height() - 12)
        value = round(levels[0] + share * (levels[1] - levels[0]), 2)
        place = QRectF(bar.right() + 3, y - 8, BAR_WIDTH, 16)
        write(painter, place, signed(value), theme.muted, 11, LEFT)
