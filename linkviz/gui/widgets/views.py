"""Widgets that show figures: as they are, with pan and zoom, or with scroll bars."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from linkviz.draw.figures.spotlight import spotlight_grid
from linkviz.draw.primitives.cells import CellGrid
from linkviz.draw.primitives.figure import Camera, Figure, StagePainter, box
from linkviz.draw.primitives.trackpad import pinch, swipe
from linkviz.gui.state.session import Session
from linkviz.runtime.arrays import Link

_WHEEL_ZOOM = 1.0015  # for an eighth of a degree, which makes a notch about 20%
_LEAST_ZOOM = 1e-4  # keeps the camera from dividing by zero
_FEWEST_CELLS = 3  # across a grid: one cell and its neighbours

Window = Sequence[float]  # a part of a figure: its left, top, width and height


class FigureView(QWidget):
    """Paints whatever `source` gives. The theme's scale enlarges all of it at once."""

    def __init__(self, session: Session, source: Callable[[], Figure]) -> None:
        super().__init__()
        self.session, self._source = session, source
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(60, 40)
        session.theme_changed.connect(self.redraw)
        session.spotlight_changed.connect(self.redraw)

    def redraw(self) -> None:
        self.update()

    @property
    def area(self) -> QRectF:
        scale = self.session.theme.scale
        return QRectF(0, 0, self.width() / scale, self.height() / scale)

    def place(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return event.position() / self.session.theme.scale

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self.session.theme
        with (
            StagePainter(self, theme.scale) if theme.is_for_projector else QPainter(self) as painter
        ):
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(theme.scale, theme.scale)
            self._source()(painter, self.area, theme)


class Placed(Protocol):
    camera: Camera
    area: QRectF


Picture = TypeVar("Picture", bound=Placed)


class ZoomView(FigureView, Generic[Picture]):
    """A wheel or a pinch zooms, a drag or two fingers pan, and a click is passed on."""

    MOST_ZOOM = 6.0

    def __init__(self, session: Session, source: Callable[[], Figure]) -> None:
        super().__init__(session, source)
        self.camera: Camera | None = None  # None fits everything
        self._pressed: QPointF | None = None
        self._has_moved = False
        self._framed: tuple[Camera, Window] | None = None  # a scene's, at whatever size

    @property
    def chosen_camera(self) -> Camera | None:
        return self.camera

    @property
    def seen(self) -> Window | None:
        camera = self.chosen_camera
        if self._framed and self._framed[0] is camera:
            return self._framed[1]
        return corner_and_size(camera.window(self.area)) if camera else None

    @seen.setter
    def seen(self, window: Window | None) -> None:
        camera = Camera.fitting(QRectF(*window), self.area, self.MOST_ZOOM) if window else None
        self._framed = (camera, window) if camera and window else None
        self.look(camera)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._framed and self._framed[0] is self.chosen_camera:
            self.seen = self._framed[1]

    def picture(self) -> Picture | None:
        raise NotImplementedError

    def clicked(self, point: QPointF) -> None:
        raise NotImplementedError

    def look(self, camera: Camera | None) -> None:
        self.camera = camera
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if picture := self.picture():
            camera, centre = picture.camera, picture.area.center()
            zoom = min(max(camera.zoom * factor, _LEAST_ZOOM), max(self.MOST_ZOOM, camera.zoom))
            shift = ((about or centre) - centre) * (1 / camera.zoom - 1 / zoom)
            self.look(Camera(camera.x + shift.x(), camera.y + shift.y(), zoom))

    def pan(self, by: QPointF) -> None:
        if picture := self.picture():
            camera, shift = picture.camera, by / picture.camera.zoom
            self.look(Camera(camera.x - shift.x(), camera.y - shift.y(), camera.zoom))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (shift := swipe(event)) is None:
            self.zoom(_WHEEL_ZOOM ** event.angleDelta().y(), self.place(event))
        elif not shift.isNull():
            self.pan(shift / self.session.theme.scale)

    def event(self, event: QEvent) -> bool:
        if pinched := pinch(event, self):
            self.zoom(pinched[0], pinched[1] / self.session.theme.scale)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._has_moved = self.place(event), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (
            self._has_moved or is_drag(self._pressed, self.place(event))
        ):
            self.pan(self.place(event) - self._pressed)
            self._pressed, self._has_moved = self.place(event), True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._has_moved:
            self.clicked(self.place(event))
        self._pressed = None


def corner_and_size(window: QRectF) -> Window:
    return window.x(), window.y(), window.width(), window.height()


def is_drag(start: QPointF, now: QPointF) -> bool:
    return (now - start).manhattanLength() >= QApplication.startDragDistance() / 2


class GridView(ZoomView[CellGrid]):
    """Matrices of one size that pan and zoom together. A double click shows them whole."""

    MOST_ZOOM = float("inf")  # the limit is a number of cells
    window_of_cells: QRectF | None = None  # None shows them all

    @property
    def seen(self) -> Window | None:
        return corner_and_size(self.window_of_cells) if self.window_of_cells else None

    @seen.setter
    def seen(self, window: Window | None) -> None:
        self.window_of_cells = QRectF(*window) if window and window[2] >= 1 else None
        self.update()

    def grids(self) -> list[CellGrid]:
        raise NotImplementedError

    def picture(self) -> CellGrid | None:
        return next(iter(self.grids()), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, lit = self.session.theme, self.session.spotlight
        for grid in self.grids() if lit else ():
            with QPainter(self) as painter:
                painter.scale(theme.scale, theme.scale)
                spotlight_grid(painter, theme, grid, lit)

    def cell_at(self, point: QPointF) -> Link | None:
        return next((cell for grid in self.grids() if (cell := grid.cell_at(point))), None)

    def look(self, camera: Camera | None) -> None:
        self.window_of_cells = None
        if camera and (grid := self.picture()):
            span = grid.area.width() / camera.zoom
            self.window_of_cells = box(camera.x, camera.y, span, span)
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        if grids := self.grids():
            under = next((grid for grid in grids if about and grid.area.contains(about)), grids[0])
            about = about and about - under.area.topLeft() + grids[0].area.topLeft()
            super().zoom(min(factor, max(under.window.width() / _FEWEST_CELLS, 1)), about)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.look(None)


class ScrollView(FigureView):
    """For a figure of many rows that paints only those in view."""

    def __init__(self, session: Session, source: Callable[[], Figure]) -> None:
        super().__init__(session, source)
        self.rows = QScrollBar(Qt.Orientation.Vertical)
        self.columns = QScrollBar(Qt.Orientation.Horizontal)
        for bar in self.rows, self.columns:
            bar.valueChanged.connect(self.redraw)
            bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()  # fingers never move quite straight
        QApplication.sendEvent(self.columns if abs(turn.x()) > abs(turn.y()) else self.rows, event)

    @staticmethod
    def fit_bar(bar: QScrollBar, total: int, shown: int) -> None:
        bar.setRange(0, max(total - shown, 0))
        bar.setPageStep(shown)
        bar.setEnabled(total > shown)
