"""Heatmaps on pyqtgraph: one view box a panel, all sharing their zoom."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from linkviz.draw.figures.dendrogram import height_at
from linkviz.draw.figures.heatmaps import HeatmapPicture, Heatmaps
from linkviz.draw.primitives.figure import message
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.views import is_drag

_PANELS = 4
_MOST_PIXELS = 700  # along a side of one image


class HeatmapBoard(pg.GraphicsView):  # type: ignore[misc]
    hovered = Signal(int, int)  # the variables of a cell's row and column, or −1
    cut_moved = Signal(float, object)  # with the gesture that it belongs to

    def __init__(self, session: Session) -> None:
        self.maps: Heatmaps | None = None
        self.picture: HeatmapPicture | None = None
        super().__init__()
        self.window_of_cells: QRectF | None = None  # None shows them all
        self._session = session
        self._cut: float | None = None  # while it is dragged
        self._gesture = object()
        self._pressed = QPointF()
        self._is_placing = False
        self.boxes = [
            pg.ViewBox(enableMenu=False, invertY=True, defaultPadding=0) for _ in range(_PANELS)
        ]
        self.images = [pg.ImageItem(axisOrder="row-major") for _ in range(_PANELS)]
        for box, image in zip(self.boxes, self.images, strict=True):
            self.addItem(box)
            box.addItem(image)
            box.disableAutoRange()
            box.sigRangeChanged.connect(self._follow_zoom)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def set_maps(self, maps: Heatmaps | None) -> None:
        if not (maps and self.maps and len(maps.rows) == len(self.maps.rows)):
            self.window_of_cells = None
        self.maps = maps
        self.setBackground(self._session.theme.paper)
        self._place()

    def zoom_to(self, window: QRectF | None) -> None:
        self.window_of_cells = window
        self._place()

    def cell_at(self, point: QPointF) -> tuple[int, int] | None:
        """The variables of the row and the column under a point of the widget."""
        for box in self.boxes:
            if self.maps and box.isVisible() and box.geometry().contains(point):
                at, rows = box.mapSceneToView(point), self.maps.rows
                row, column = np.clip([int(at.y()), int(at.x())], 0, len(rows) - 1)
                return int(rows[row]), int(rows[column])
        return None

    def _place(self) -> None:
        scale, maps = self._session.theme.scale, self.maps
        area = QRectF(0, 0, self.width() / scale, self.height() / scale)
        picture = self.picture = HeatmapPicture(maps, area, self.window_of_cells) if maps else None
        self._is_placing = True
        for index, (box, image) in enumerate(zip(self.boxes, self.images, strict=True)):
            box.setVisible(bool(picture and index < len(picture.squares)))
            if maps and picture and box.isVisible():
                square, size = picture.squares[index], len(maps.rows)
                box.setGeometry(QRectF(square.topLeft() * scale, square.size() * scale))
                least = min(size, 3)
                box.setLimits(
                    xMin=0, yMin=0, xMax=size, yMax=size, minXRange=least, minYRange=least
                )
                box.setRange(picture.window, padding=0)
                tile = maps.tile(
                    maps.panels[index], picture.window, min(square.width() * scale, _MOST_PIXELS)
                )
                image.setImage(tile.colours, levels=None, autoLevels=False)
                image.setRect(tile.cells)
        self._is_placing = False
        self.viewport().update()

    def _follow_zoom(self, box: Any) -> None:
        if not self._is_placing:
            self.zoom_to(box.viewRect())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.maps:
            self._place()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        theme, chosen = self._session.theme, self._session.selection
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(theme.scale, theme.scale)
        if self.picture:
            self.picture.paint_surround(
                painter, theme, chosen.variables | set(chosen.link or ()), self._cut
            )
        else:
            area = QRectF(0, 0, self.width() / theme.scale, self.height() / theme.scale)
            message("The heatmaps appear here once there are optima.")(painter, area, theme)
        painter.restore()

    def _is_on_dendrogram(self, event: QMouseEvent) -> bool:
        return bool(
            self.picture
            and self.picture.dendrogram.contains(event.position() / self._session.theme.scale)
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()
        if self._is_on_dendrogram(event):
            self._cut, self._gesture = 0.0, object()
            self.mouseMoveEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:  # the right one would stretch the cells
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._cut is not None and self.picture:
            self._cut = round(
                height_at(
                    event.position().x() / self._session.theme.scale, self.picture.dendrogram
                ),
                3,
            )
            self.cut_moved.emit(self._cut, self._gesture)
            self.viewport().update()
            return
        super().mouseMoveEvent(event)
        on_cut = self._is_on_dendrogram(event)
        self.viewport().setCursor(
            Qt.CursorShape.SizeHorCursor if on_cut else Qt.CursorShape.CrossCursor
        )
        self.hovered.emit(*(self.cell_at(event.position()) or (-1, -1)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_cutting, self._cut = self._cut is not None, None
        if not was_cutting and event.button() == Qt.MouseButton.LeftButton:
            super().mouseReleaseEvent(event)
            if not is_drag(self._pressed, event.position()):
                cell = self.cell_at(event.position()) or ()
                self._session.select(
                    frozenset(cell), link=(min(cell), max(cell)) if len(set(cell)) == 2 else None
                )
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_to(None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit(-1, -1)
