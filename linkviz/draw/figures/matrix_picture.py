"""The structure matrix as it is painted, with its legend and the bars of its errors."""

from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from linkviz.draw.figures.error_bars import ROOM_ABOVE, ROOM_BESIDE, paint_error_bars
from linkviz.draw.figures.matrix import ONE_SIDED, WRONG, Matrix
from linkviz.draw.primitives.cells import (
    BAR_WIDTH,
    MOST_SLIDING,
    CellGrid,
    Colours,
    label_room,
    paint_colour_bar,
)
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    NO_PEN,
    Figure,
    Key,
    above_legend,
    box,
    key_places,
    paint_legend,
)
from linkviz.draw.primitives.theme import Theme, colour_table, faded, ink_on, mixed, pen, rgb
from linkviz.runtime.arrays import Floats, Link, Links, among

_SMALLEST_CELL = 2  # pixels; smaller cells are pooled, so that a lone link still shows
_SMALLEST_MARKED = 8  # pixels of a cell in which a cross can be told from a ring
_SMALLEST_NOTCHED = 14  # and in which a notch is a detail, and not half the cell
_MOST_BANDS = 200  # of selected rows; more would only tint the whole matrix
_LEGEND_WIDTH = 170  # at the side, where a wide area leaves that much over
_LEGEND_ORDER = "known", "new", "true", "spurious", "missed"
# Between these shares of the view, a kind of cell goes from lone marks to a crowd.
_CROWDED = 0.02, 0.15
# A crowd's ink where it is densest. The wrong ones give way, so that the true links show.
_INK_OF_A_CROWD = {"spurious": 0.36, "missed": 0.8}
_THINNEST_POOL = 0.35  # of that ink, for a pool with one link in a crowd
_PALEST_BAR = 0.6  # thin bars need more ink than a field of cells


class MatrixPicture:
    def __init__(
        self,
        matrix: Matrix,
        area: QRectF,
        window: QRectF | None = None,
        keyed: bool = True,
        is_on_stage: bool = False,
    ) -> None:
        self.matrix, self._whole = matrix, area
        kinds = [kind for kind in _LEGEND_ORDER if keyed and kind in dict(matrix.cells)]
        if is_on_stage:
            kinds = [kind for kind in kinds if len(dict(matrix.cells)[kind])]
        self._keys = {matrix.key(kind): kind for kind in kinds}
        self._has_bars = keyed and matrix.most_errors > 0
        self._ink: dict[str, float] = {}  # by kind, as last painted, which keys and bars follow
        self.grid = self._grid(window)
        self._is_notched = self.grid.camera.zoom >= _SMALLEST_NOTCHED and len(matrix.one_sided) > 0
        if keyed and self._is_notched:
            self._keys[ONE_SIDED] = ONE_SIDED

    def _grid(self, window: QRectF | None) -> CellGrid:
        matrix, (left, below) = self.matrix, label_room(self.matrix.problem)
        above = 6 + ROOM_ABOVE * self._has_bars
        right = 8 + (BAR_WIDTH if matrix.rates else ROOM_BESIDE * self._has_bars)
        inner = self._whole.adjusted(left + 2, above, -right, -below - 2)
        self._is_wide = bool(self._keys) and inner.width() - inner.height() >= _LEGEND_WIDTH
        if self._is_wide:
            inner.adjust(0, 0, -_LEGEND_WIDTH, 0)
        elif self._keys:  # with room for every key, so that zooming does not move the matrix
            texts = [*self._keys, *[ONE_SIDED] * bool(len(matrix.one_sided))]
            inner.setBottom(above_legend(self._whole, texts).bottom() - below - 2)
        side = max(min(inner.width(), inner.height()), 10)
        square = box(*inner.center().toTuple(), side, side)
        self._beside = square.topRight() + QPointF(right + 8, 0)
        return CellGrid(matrix.problem, matrix.order, square, window)

    def _legends(self) -> list[tuple[QRectF, list[str]]]:
        """Areas with their keys: one below the matrix, or one for each key at its side."""
        if not self._is_wide:
            return [(self._whole, list(self._keys))]
        legends, corner = [], self._beside
        for text in self._keys:
            [place] = key_places(self._whole, [text])
            area = QRectF(corner.x(), corner.y(), place.width() + 1, place.height() + 6)
            legends.append((area, [text]))
            corner = area.bottomLeft()
        return legends

    @property
    def key_places(self) -> dict[str, QRectF]:
        return {
            text: place
            for area, texts in self._legends()
            for text, place in zip(texts, key_places(area, texts), strict=True)
        }

    def key_at(self, point: QPointF) -> str | None:
        return next((key for key, place in self.key_places.items() if place.contains(point)), None)

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        link: Link | None = None,
    ) -> None:
        matrix, grid = self.matrix, self.grid
        if matrix.rates:
            levels = 0, self._highest_rate
            paint_colour_bar(painter, grid.area, colour_table("Viridis"), levels, theme)
        painter.save()
        painter.setClipRect(grid.area)
        self._paint_cells(painter, theme)
        if grid.camera.zoom >= _SMALLEST_MARKED and not grid.order.is_sliding:
            self._paint_rules(painter, theme)
            self._paint_marks(painter, theme)
        self._paint_selection(painter, selected, link, theme)
        painter.restore()
        grid.paint_frame(painter, theme)
        grid.paint_row_labels(painter, theme)
        grid.paint_column_labels(painter, theme)
        if self._has_bars:
            self._paint_bars(painter, theme)
        off = [text for text in self._keys if matrix.is_off(text)]
        for area, texts in self._legends():
            paint_legend(painter, area, [self._key(text, theme) for text in texts], theme, off)

    @property
    def _highest_rate(self) -> float:
        assert self.matrix.rates
        return float(self.matrix.rates[1].max(initial=0.1))

    def _colour(self, kind: str, theme: Theme) -> QColor:
        is_marked = self.grid.camera.zoom >= _SMALLEST_MARKED
        colour, share = {
            "true": (theme.line, 0.22),
            "known": (theme.ink, 0.8),
            "new": (theme.accent, 1),
            "spurious": (theme.wrong, 1),
            "missed": (theme.ghost, 0.55 if is_marked or theme.is_grey else 1),
        }[kind]
        return mixed(colour, theme.paper, share)

    def _key(self, text: str, theme: Theme) -> Key:
        kind = "known" if text == ONE_SIDED else self._keys[text]
        colour, is_marked = self._inked(kind, theme), self.grid.camera.zoom >= _SMALLEST_MARKED

        def sample(painter: QPainter, area: QRectF) -> None:
            cell = box(area.right() - 7, area.center().y(), 14, 14)
            painter.fillRect(cell, colour)
            if text == ONE_SIDED:
                _paint_notch(painter, cell, theme, 0.5)
            elif kind in WRONG and is_marked:
                _paint_mark(painter, cell, kind, ink_on(colour))

        return text, sample

    def _inked(self, kind: str, theme: Theme, least: float = 0) -> QColor:
        return mixed(self._colour(kind, theme), theme.paper, max(self._ink.get(kind, 1), least))

    def _paint_cells(self, painter: QPainter, theme: Theme) -> None:
        grid, size = self.grid, self.matrix.problem.variables
        stride = ceil(_SMALLEST_CELL / grid.camera.zoom)
        if grid.order.is_sliding and stride == 1 and size <= MOST_SLIDING:
            by_index = CellGrid(self.matrix.problem, None, grid.area, None)
            ground = colour_table("Viridis")[0] if self.matrix.rates else rgb(theme.paper)
            table = np.vstack(
                [np.array(ground, np.uint8), self._colours(by_index, 1, theme).reshape(-1, 3)]
            )
            shades = np.arange(1, len(table)).reshape(size, size)
            grid.paint_sliding(painter, np.pad(shades, (0, 1)), table)
        else:
            grid.paint_cells(painter, self._colours(grid, stride, theme), stride)

    def _colours(self, grid: CellGrid, stride: int, theme: Theme) -> Colours:
        rows, columns = map(len, grid.in_view(stride))
        if self.matrix.rates:
            (cells, rates), shades = self.matrix.rates, np.zeros(rows * columns, int)
            seen, pools = grid.pools_of(cells, stride)
            np.maximum.at(shades, pools, (255 * rates[seen] / self._highest_rate).astype(int))
            return colour_table("Viridis").take(shades, axis=0).reshape(rows, columns, 3)
        paper = np.array(rgb(theme.paper))
        tables, shades = [paper[None]], np.zeros(rows * columns, int)
        for kind, cells in self.matrix.shown:
            counts = np.bincount(grid.pools_of(cells, stride)[1], minlength=len(shades))
            if len(filled := np.flatnonzero(counts > 0)):
                inks = self._inks(kind, int(counts.max()), len(filled) / len(shades))
                self._ink[kind] = float(inks[-1])
                shades[filled] = sum(map(len, tables)) + counts[filled] - 1
                tables.append(paper + inks[:, None] * (rgb(self._colour(kind, theme)) - paper))
        table = np.concatenate(tables).round().astype(np.uint8)
        return table.take(shades, axis=0).reshape(rows, columns, 3)

    def _inks(self, kind: str, most: int, covered: float) -> Floats:
        """For pools of 1 to `most` cells. Lone cells get all the ink, and a crowd shows density."""
        is_large = self.grid.camera.zoom >= _SMALLEST_NOTCHED  # then they are read one by one
        crowding = 0 if is_large or kind == "new" else np.interp(covered, _CROWDED, (0, 1))
        density = np.linspace(1, _THINNEST_POOL if kind in WRONG else 0.7, most)[::-1]
        inks: Floats = 1 - crowding * (1 - _INK_OF_A_CROWD.get(kind, 1) * density)
        return inks

    def _paint_rules(self, painter: QPainter, theme: Theme) -> None:
        area, (rows, columns) = self.grid.area, self.grid.in_view(1)
        painter.setPen(pen(faded(theme.paper, 0.25 if self.matrix.rates else 1)))
        for step in range(max(len(rows), len(columns))):
            cell = self.grid.placed(QRectF(columns.start + step, rows.start + step, 1, 1))
            painter.drawLine(QLineF(cell.left(), area.top(), cell.left(), area.bottom()))
            painter.drawLine(QLineF(area.left(), cell.top(), area.right(), cell.top()))

    def _in_view(self, cells: Links) -> list[QRectF]:
        return [self.grid.cell(*cell) for cell in cells[self.grid.pools_of(cells, 1)[0]].tolist()]

    def _paint_marks(self, painter: QPainter, theme: Theme) -> None:
        """So that colour is not all that tells the wrong cells apart."""
        matrix = self.matrix
        for kind, cells in matrix.shown:
            if self._is_notched and not matrix.is_off(ONE_SIDED):
                for cell in self._in_view(cells[among(cells, matrix.one_sided)]):
                    _paint_notch(painter, cell, theme)
            ink = ink_on(self._inked(kind, theme))
            for cell in self._in_view(cells) if kind in WRONG else ():
                _paint_mark(painter, cell, kind, ink)

    def _paint_bars(self, painter: QPainter, theme: Theme) -> None:
        matrix, size = self.matrix, self.matrix.problem.variables
        parts = [
            (self._inked(kind, theme, _PALEST_BAR), np.bincount(cells[:, 0], minlength=size))
            for kind, cells in matrix.shown
            if kind in WRONG
        ]
        if parts:
            paint_error_bars(painter, self.grid, parts, matrix.most_errors, theme)

    def _paint_selection(
        self, painter: QPainter, selected: frozenset[int], link: Link | None, theme: Theme
    ) -> None:
        def row(variable: int) -> QRectF:
            area, cell = self.grid.area, self.grid.cell(variable, variable)
            return QRectF(area.left(), cell.top(), area.width(), max(cell.height(), 1))

        for variable in sorted(selected)[:_MOST_BANDS]:
            painter.fillRect(row(variable), faded(theme.accent, 0.18))
        painter.setBrush(NO_BRUSH)
        painter.setPen(pen(theme.halo, 2))
        if self.matrix.active is not None:  # around a thin row, and not over its cells
            reach = 1.5 * (self.grid.camera.zoom < _SMALLEST_MARKED)
            painter.drawRect(row(self.matrix.active).adjusted(0, -reach, 0, reach))
        for cell in (link, link[::-1]) if link else ():
            painter.drawRect(self.grid.cell(*cell).adjusted(-1, -1, 1, 1))


def _paint_mark(painter: QPainter, cell: QRectF, kind: str, ink: QColor) -> None:
    inset = 0.3 * cell.width()
    mark = cell.adjusted(inset, inset, -inset, -inset)
    painter.setBrush(NO_BRUSH)
    painter.setPen(pen(ink, max(inset / 4, 1)))
    if kind == "missed":
        painter.drawEllipse(mark)
    else:
        painter.drawLine(mark.topLeft(), mark.bottomRight())
        painter.drawLine(mark.topRight(), mark.bottomLeft())


def _paint_notch(painter: QPainter, cell: QRectF, theme: Theme, share: float = 0.3) -> None:
    corner, reach = cell.topRight(), share * cell.width()
    painter.setPen(NO_PEN)
    painter.setBrush(QColor(theme.paper))
    painter.drawPolygon(QPolygonF([corner, corner - QPointF(reach, 0), corner + QPointF(0, reach)]))


def matrix_figure(matrix: Matrix) -> Figure:
    return lambda painter, area, theme: MatrixPicture(matrix, area).paint(painter, theme)
