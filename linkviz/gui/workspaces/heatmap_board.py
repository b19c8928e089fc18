"""Heatmaps to zoom into, point at and click on, beside a dendrogram whose cut can be dragged."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from linkviz.draw.figures.dendrogram import height_at
from linkviz.draw.figures.heatmap_picture import HeatmapPicture
from linkviz.draw.figures.heatmaps import Heatmaps
from linkviz.draw.figures.measures import keep_matrix
from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.figure import message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.views import GridView
from linkviz.gui.workers import tasks
from linkviz.methods.evidence.weights import Weights
from linkviz.runtime.arrays import Floats


class HeatmapBoard(GridView):
    hovered = Signal(int, int)  # the variables of a cell's row and column, or −1
    cut_moved = Signal(float, object)  # with the gesture that it belongs to

    def __init__(self, session: Session, moves_cut: bool, waiting: str) -> None:
        super().__init__(session, lambda: self._paint)
        self.moves_cut, self._waiting = moves_cut, waiting
        self.maps: Heatmaps | None = None
        self._cut: float | None = None  # while it is dragged
        self._gesture = object()
        self._slot = session.slot("quick", self)
        self._slot.changed.connect(self.update)
        self.setMouseTracking(True)

    def set_maps(self, maps: Heatmaps | None) -> None:
        if not (maps and self.maps and maps.run.variables == self.maps.run.variables):
            self.window_of_cells = None
        self.maps = maps
        self._fetch_matrix()
        self.update()

    def _fetch_matrix(self) -> None:
        weights = self.maps.measures.slow_weights if self.maps else None
        if weights and not self._slot.is_busy:  # playing skips those between
            self._slot.start("", partial(self._take_matrix, weights), tasks.weight_matrix, weights)

    def _take_matrix(self, weights: Weights, matrix: Floats) -> None:
        keep_matrix(weights, matrix)
        self._fetch_matrix()

    def _placed(self) -> HeatmapPicture | None:
        if not self.maps or (self._slot.is_busy and self.maps.measures.slow_weights):
            return None
        return HeatmapPicture(self.maps, self.area, self.window_of_cells)

    def grids(self) -> list[CellGrid]:
        return picture.grids if (picture := self._placed()) else []

    @property
    def dendrogram(self) -> QRectF:
        return picture.dendrogram if (picture := self._placed()) else QRectF()

    def clicked(self, point: QPointF) -> None:
        cell = self.cell_at(point) or ()
        link = (min(cell), max(cell)) if len(set(cell)) == 2 else None
        self.session.select(frozenset(cell), link=link)

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        chosen = self.session.selection
        if picture := self._placed():
            picture.paint(painter, theme, chosen.variables | set(chosen.link or ()), self._cut)
        else:
            message("Weighing every pair…" if self.maps else self._waiting)(painter, area, theme)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.moves_cut and self.dendrogram.contains(self.place(event)):
            self._cut, self._gesture = 0.0, object()
            self.mouseMoveEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self.place(event)
        if self._cut is not None and self.maps:
            self._cut = round(height_at(point.x(), self.dendrogram), 3)
            self.cut_moved.emit(self._cut, self._gesture)
            self.update()
            return
        super().mouseMoveEvent(event)
        on_cut = self.moves_cut and self.dendrogram.contains(point)
        self.setCursor(Qt.CursorShape.SizeHorCursor if on_cut else Qt.CursorShape.CrossCursor)
        self.hovered.emit(*(self.cell_at(point) or (-1, -1)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._cut = None
        super().mouseReleaseEvent(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(-1, -1)
