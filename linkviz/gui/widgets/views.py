"""Widgets that show figures: as they are, with pan and zoom, or with scroll bars."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QEasingCurve, QObject, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from linkviz.draw.primitives.figure import Camera, Figure
from linkviz.gui.state.session import Session


class FigureView(QWidget):
    """Paints whatever `source` gives. The theme's scale enlarges all of it at once."""

    def __init__(self, session: Session, source: Callable[[], Figure]) -> None:
        super().__init__()
        self.session, self._source = session, source
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(60, 40)
        session.theme_changed.connect(self.redraw)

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
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.paper))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(theme.scale, theme.scale)
            self._source()(painter, self.area, theme)


class Placed(Protocol):
    camera: Camera
    area: QRectF


Picture = TypeVar("Picture", bound=Placed)


class ZoomView(FigureView, Generic[Picture]):
    """The wheel zooms about the pointer, a drag pans, and a click is passed on."""

    MOST_ZOOM = 6.0

    def __init__(self, session: Session, source: Callable[[], Figure]) -> None:
        super().__init__(session, source)
        self.camera: Camera | None = None  # None fits everything
        self._pressed: QPointF | None = None
        self._has_moved = False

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
            zoom = min(max(camera.zoom * factor, 1e-4), max(self.MOST_ZOOM, camera.zoom))
            shift = ((about or centre) - centre) * (1 / camera.zoom - 1 / zoom)
            self.look(Camera(camera.x + shift.x(), camera.y + shift.y(), zoom))

    def pan(self, by: QPointF) -> None:
        if picture := self.picture():
            camera = picture.camera
            self.look(
                Camera(
                    camera.x - by.x() / camera.zoom, camera.y - by.y() / camera.zoom, camera.zoom
                )
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), self.place(event))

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


def is_drag(start: QPointF, now: QPointF) -> bool:
    return (now - start).manhattanLength() >= QApplication.startDragDistance() / 2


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
        QApplication.sendEvent(self.columns if event.angleDelta().x() else self.rows, event)

    @staticmethod
    def fit_bar(bar: QScrollBar, total: int, shown: int) -> None:
        bar.setRange(0, max(total - shown, 0))
        bar.setPageStep(shown)
        bar.setEnabled(total > shown)


class Transition(QVariantAnimation):
    """A number that runs from 0 to 1, or is 1 at once where animations are off."""

    def __init__(
        self, session: Session, parent: QObject, ticked: Callable[[], None], eased: bool = True
    ) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)
        self.setEasingCurve(QEasingCurve.Type.InOutCubic if eased else QEasingCurve.Type.Linear)
        self._session, self._ticked = session, ticked
        self.valueChanged.connect(self._tick)
        self.finished.connect(self._tick)

    @property
    def progress(self) -> float:
        return float(self.currentValue()) if self.state() == self.State.Running else 1.0

    def play(self, milliseconds: int) -> None:
        self.stop()
        if self._session.animates and milliseconds:
            self.setDuration(milliseconds)
            self.start()
        self._ticked()

    def _tick(self) -> None:
        self._ticked()
