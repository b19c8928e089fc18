"""Heatmaps as they are painted: one or four, with one colour bar and perhaps a dendrogram."""

from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from linkviz.draw.figures.dendrogram import paint_dendrogram
from linkviz.draw.figures.heatmaps import SHOWS, Heatmaps
from linkviz.draw.primitives.axes import ROOM_BELOW
from linkviz.draw.primitives.cells import (
    BAR_WIDTH,
    LEAST_LABELLED,
    MOST_SLIDING,
    CellGrid,
    label_room,
    paint_colour_bar,
)
from linkviz.draw.primitives.diverging import UNDEFINED
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    Figure,
    Key,
    above_legend,
    least_size,
    paint_legend,
    signed,
    swatch,
    text_width,
    write,
)
from linkviz.draw.primitives.theme import (
    FOUND_OUTLINE,
    SMALL,
    TRUE_OUTLINE,
    Theme,
    faded,
    ink_on,
    pen,
)

_TITLE, _GAP = 26, 12  # pixels above a panel, and between two
_TITLE_SIZES = 13, 12, 11, 10
_TREE_SHARE, _NARROWEST_TREE, _WIDEST_TREE = 0.3, 64, 300
_SIGNED_ZERO = 120  # about the shade of φ = 0
# Outlines and bands are painted one by one, so a frame's time limits their number.
_MOST_RECTANGLES, _MOST_BANDS = 600, 100
_MOST_WITH_DIGITS = 26  # rows in view, for the same reason
_LARGEST_DIGITS = 20


class HeatmapPicture:
    """Heatmaps placed in an area. All of them show the same `window` of cells."""

    def __init__(self, maps: Heatmaps, area: QRectF, window: QRectF | None = None) -> None:
        self.maps, self._whole = maps, area
        inner = above_legend(area, maps.legend).adjusted(4, 0, -2, -2)
        (left, below), count = label_room(maps.problem), len(maps.measures.panels)
        tree = min(_TREE_SHARE * inner.width(), _WIDEST_TREE) if maps.with_dendrogram else 0
        spare = inner.width() - left - BAR_WIDTH - LEAST_LABELLED * maps.problem.variables - 1
        if _NARROWEST_TREE <= spare < tree:  # it gives way if every leaf then gets its label
            tree = spare
        below = max(below, ROOM_BELOW) if tree else below

        def side_with(across: int) -> float:
            wide = (inner.width() - left - tree - BAR_WIDTH + _GAP) / across - _GAP
            return max(min(wide, (inner.height() - below) / (count // across) - _TITLE), 10)

        self._across = across = max(ceil(count / 2), count, key=side_with)
        side = side_with(across)
        x = inner.center().x() - (across * (side + _GAP) - _GAP + BAR_WIDTH - left - tree) / 2
        y = inner.center().y() - (count // across * (side + _TITLE) + below) / 2 + _TITLE
        squares = [
            QRectF(x + at % across * (side + _GAP), y + at // across * (side + _TITLE), side, side)
            for at in range(count)
        ]
        self.grids = [CellGrid(maps.problem, maps.order, square, window) for square in squares]
        self.dendrogram = QRectF(x - left - tree, y, max(tree - 2, 0), side)

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        cut: float | None = None,
    ) -> None:
        maps, window = self.maps, self.grids[0].window
        self._paint_titles(painter, theme)
        for at, grid in enumerate(self.grids):
            if at % self._across == 0:
                grid.paint_row_labels(painter, theme)
            if at >= len(self.grids) - self._across:
                grid.paint_column_labels(painter, theme)
            painter.save()
            painter.setClipRect(grid.area)
            self._paint_values(painter, grid, at)
            if not maps.order.is_sliding:
                self._paint_digits(painter, grid, at)
                self._paint_outlines(painter, grid)
            self._paint_selection(painter, grid, selected)
            painter.restore()
            grid.paint_frame(painter, theme)
        every = self.grids[0].area | self.grids[-1].area
        paint_colour_bar(painter, every, maps.table[:-1], maps.measures.levels, theme)
        if maps.with_dendrogram and maps.evidence.hierarchy:
            tree, is_stretched = maps.evidence.hierarchy, not maps.run.optima
            paint_dendrogram(painter, self.dendrogram, window, tree, cut, theme, is_stretched)
        # Behind an outline in the legend, as around a block on the map.
        ground = QColor(*maps.table[_SIGNED_ZERO * maps.measures.is_signed].tolist())
        paint_legend(painter, self._whole, [_key(text, ground) for text in maps.legend], theme)

    def _paint_titles(self, painter: QPainter, theme: Theme) -> None:
        titles = [SHOWS[panel] for panel in self.maps.measures.panels]
        reach = _GAP / 2 - 2 if len(titles) > 1 else BAR_WIDTH / 2
        room = self.grids[0].area.width() + 2 * reach
        fitting = (size for size in _TITLE_SIZES if text_width(titles[0], size, True) <= room)
        size = next(fitting, _TITLE_SIZES[-1])
        size = max(size, least_size(painter))
        for title, grid in zip(titles, self.grids, strict=True):
            place = QRectF(grid.area.left() - reach, grid.area.top() - 20, room, 18)
            write(painter, place, title, theme.ink, size, bold=True)

    def _paint_values(self, painter: QPainter, grid: CellGrid, panel: int) -> None:
        """A pool of cells shows their mean or, if it holds a link, the link."""
        order, table, measures = self.maps.order, self.maps.table, self.maps.measures
        stride = grid.stride(painter)
        rows, columns = grid.in_view(stride)
        if not order.is_sliding:
            shades = measures.shades_in(order.variables, rows, columns)[panel]
        elif len(order.variables) > MOST_SLIDING:  # the links fly over a plain ground
            shades = np.full((len(rows), len(columns)), measures.ground[panel], np.int16)
        elif stride > 1:
            down, across = grid.passing(max(len(rows), len(columns)))
            shades = (
                measures.by_index[panel].take(down[: len(rows)], 0).take(across[: len(columns)], 1)
            )
        else:
            grid.paint_sliding(painter, measures.by_index[panel], table)
            return
        if stride > 1 or order.is_sliding:
            cells, their_shades = measures.outstanding[panel]
            seen, pools = grid.pools_of(cells, stride)
            shades = shades.copy()
            shades.put(pools, their_shades.take(seen))
        grid.paint_cells(painter, table.take(shades, axis=0), stride)

    def _paint_digits(self, painter: QPainter, grid: CellGrid, panel: int) -> None:
        """Each cell's value, if all of them have room."""
        maps, pitch = self.maps, grid.camera.zoom
        if pitch < SMALL + 1 or grid.window.width() > _MOST_WITH_DIGITS:
            return
        rows, columns = (maps.order.variables[part] for part in grid.in_view(1))
        values = maps.measures.means(rows, columns)[panel].astype(float)
        shown = values if maps.measures.show == "weights" else values.round(2)
        texts = {at: signed(value) for at, value in np.ndenumerate(shown) if np.isfinite(value)}
        widest = max((text_width(text, SMALL) for text in texts.values()), default=1)
        if not maps.measures.is_count:  # or digits would come and go with the values
            widest = max(widest, text_width("−" * maps.measures.is_signed + "0.00", SMALL))
        if widest + 2 > pitch:
            return
        size = max(int(min(SMALL * 0.8 * pitch / widest, 0.6 * pitch, _LARGEST_DIGITS)), SMALL)
        colours = maps.table[maps.measures.shades(values)]
        for (y, x), text in texts.items():
            ink = ink_on(QColor(*colours[y, x].tolist()))
            write(painter, grid.cell(rows.item(y), columns.item(x)), text, ink, size)

    def _paint_outlines(self, painter: QPainter, grid: CellGrid) -> None:
        pitch, window = grid.camera.zoom, grid.window
        painter.setBrush(NO_BRUSH)
        for is_found, cells in self.maps.outlines:
            starts, ends = cells[:, :2], cells[:, :2] + cells[:, 2:]
            seen = (ends > window.topLeft().toTuple()) & (starts < window.bottomRight().toTuple())
            has_inside = cells[:, 2] * pitch > 2  # a narrower outline would hide its cells
            painter.setPen(_outline_pen(is_found, wide=pitch > 1.5))
            for rectangle in cells[seen.all(axis=1) & has_inside][:_MOST_RECTANGLES].tolist():
                painter.drawRect(grid.placed(QRectF(*rectangle)))

    def _paint_selection(self, painter: QPainter, grid: CellGrid, selected: frozenset[int]) -> None:
        size, tint = self.maps.problem.variables, faded(FOUND_OUTLINE, 0.35)
        for place in grid.order.places[
            [v for v in sorted(selected)[:_MOST_BANDS] if v < size]
        ].tolist():
            for band in QRectF(0, place, size, 1), QRectF(place, 0, 1, size):
                painter.fillRect(grid.placed(band).adjusted(-0.5, -0.5, 0.5, 0.5), tint)


def _outline_pen(is_found: bool, wide: bool = True) -> QPen:
    width = 1.6 if wide else 1
    return pen(FOUND_OUTLINE, width) if is_found else pen(TRUE_OUTLINE, width, [3, 3])


def _key(text: str, ground: QColor) -> Key:
    def sample(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area.adjusted(0, 4, 0, -4), ground)
        painter.setPen(_outline_pen(text == "group found"))
        painter.drawLine(
            QLineF(area.left() + 2, area.center().y(), area.right() - 2, area.center().y())
        )

    return text, swatch(UNDEFINED) if text == "never varied" else sample


def heatmap_figure(maps: Heatmaps, window: QRectF | None = None) -> Figure:
    return lambda painter, area, theme: HeatmapPicture(maps, area, window).paint(painter, theme)
