"""What lies over the whole stage: a pen's ink, a pointer, or a blank screen."""

from typing import Literal, cast

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from linkviz.draw.primitives.figure import NO_PEN, box
from linkviz.draw.primitives.theme import BLANK, FOUND_OUTLINE, MARKER, faded, pen
from linkviz.gui.shell.lesson import LessonBar
from linkviz.gui.state.session import Session

Tool = Literal["pen", "pointer"]

_IDLE = 2000  # ms without a move, after which the cursor hides
_INK, _DOT, _GLOW = 3.5, 9, 17  # a width and two radii, before the theme's scale
_MODIFIERS = Qt.Key.Key_Shift, Qt.Key.Key_Control, Qt.Key.Key_Alt, Qt.Key.Key_Meta
_Type = QEvent.Type


class StageTools(QWidget):
    changed = Signal()

    def __init__(self, window: QWidget, session: Session, lesson: LessonBar) -> None:
        super().__init__(window)
        self._session, self._lesson, self._scene = session, lesson, lesson.index
        self.tool: Tool | None = None
        self.strokes: list[QPainterPath] = []
        self.is_blank = False
        self._mouse: QPointF | None = None  # None outside the window
        self._hides_cursor = False
        self.idle = QTimer(self, singleShot=True, interval=_IDLE)
        self.idle.timeout.connect(self._choose_cursor)
        self._waker = _Waker(self)
        self.setCursor(Qt.CursorShape.CrossCursor)
        lesson.moved.connect(self._follow_scene)
        session.opened.connect(self.wipe)
        self.hide()

    def set_presenting(self, is_presenting: bool) -> None:
        self.setVisible(is_presenting)
        self.tool, self.strokes = None, []
        # The native window sees every move of the mouse, whichever widget it is over.
        if native := self.window().windowHandle():
            (native.installEventFilter if is_presenting else native.removeEventFilter)(self)
        self._mouse = QPointF(self.mapFromGlobal(self.cursor().pos())) if is_presenting else None
        if not self.window().underMouse():
            self._mouse = None
        self.setGeometry(self.window().rect())
        self.raise_()
        self.set_blank(False)

    def toggle(self, tool: Tool) -> None:
        self.tool = None if tool == self.tool else tool
        self._refresh()

    def wipe(self) -> None:
        self.strokes = []
        self._refresh()

    def set_blank(self, is_blank: bool) -> None:
        self.is_blank, application = is_blank, cast(QObject, QCoreApplication.instance())
        (application.installEventFilter if is_blank else application.removeEventFilter)(self._waker)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _Type.Resize:
            self.resize(self.window().windowHandle().size())
        elif event.type() == _Type.MouseMove:
            self.idle.start()
            self._point_at(cast(QMouseEvent, event).position())
        elif event.type() == _Type.Leave:
            self._point_at(None)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.is_blank:
            self.set_blank(False)
            return
        self.strokes.append(QPainterPath(event.position()))
        self._draw_to(event.position() + QPointF(0.1, 0))  # so that a click leaves a dot
        self.changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.tool == "pen" and self.strokes:
            self._draw_to(event.position())

    def paintEvent(self, event: QPaintEvent) -> None:
        scale = self._session.theme.scale
        with QPainter(self) as painter:
            if self.is_blank:
                painter.fillRect(self.rect(), QColor(BLANK))
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for stroke in self.strokes:
                painter.strokePath(stroke, pen(MARKER, _INK * scale))
            if self.tool == "pointer" and self._mouse is not None:
                painter.setPen(NO_PEN)
                for radius, opacity in (_GLOW, 0.25), (_DOT, 0.9):
                    painter.setBrush(faded(MARKER, opacity))
                    painter.drawEllipse(self._mouse, radius * scale, radius * scale)
                    painter.setPen(
                        pen(FOUND_OUTLINE, 2 * scale)
                    )  # so that the dot shows on red too

    def _draw_to(self, point: QPointF) -> None:
        self._update_around(self.strokes[-1].currentPosition(), point)
        self.strokes[-1].lineTo(point)

    def _point_at(self, point: QPointF | None) -> None:
        for place in self._mouse, point:
            if self.tool == "pointer" and place is not None:
                self._update_around(place)
        self._mouse = point
        self._choose_cursor()

    def _update_around(self, *points: QPointF) -> None:
        side, area = 2 * _GLOW * self._session.theme.scale + 4, QRectF()
        for point in points:
            area = area.united(box(point.x(), point.y(), side, side))
        self.update(area.toAlignedRect())

    def _choose_cursor(self) -> None:
        is_wanted = self.tool != "pointer" and self.idle.isActive()
        hides = self._mouse is not None and not is_wanted
        if hides and not self._hides_cursor:
            QGuiApplication.setOverrideCursor(Qt.CursorShape.BlankCursor)
        elif self._hides_cursor and not hides:
            QGuiApplication.restoreOverrideCursor()
        self._hides_cursor = hides

    def _follow_scene(self) -> None:
        if self._lesson.index != self._scene:
            self._scene = self._lesson.index
            self.wipe()

    def _refresh(self) -> None:
        takes_mouse = self.is_blank or self.tool == "pen"
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not takes_mouse)
        self._choose_cursor()
        self.update()
        self.changed.emit()


class _Waker(QObject):
    """While the screen is blank, any key brings the picture back and does nothing else."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (_Type.ShortcutOverride, _Type.KeyPress):
            return False
        key = cast(QKeyEvent, event)
        if key.type() == _Type.KeyPress and key.key() not in _MODIFIERS and not key.isAutoRepeat():
            cast(StageTools, self.parent()).set_blank(False)
        event.accept()
        return True
