"""The canvas: shows a workspace's frame, and turns the mouse into gestures."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QShowEvent

from linkviz.document import edits
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame, focused
from linkviz.draw.primitives.figure import Camera, message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.canvas.gestures import Gesture, start_gesture
from linkviz.gui.widgets.views import Transition, ZoomView
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing

_EMPTY = (
    "Double-click to add a variable.\n\n"
    "Drag a box around some variables and press B to make them a block.\n\n"
    "Or type a formula or a family such as C4_10 in the bar above."
)


class Canvas(ZoomView[GraphPicture]):
    variable_clicked = Signal(int)
    link_clicked = Signal(int, int)
    rename_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(
        self, session: Session, source: Callable[[], GraphFrame], reshapes: bool = False
    ) -> None:
        """Where it `reshapes`, dropping a variable on a block or a variable changes the problem."""
        super().__init__(session, lambda: self._paint)
        self.reshapes = reshapes
        self._frames = source
        self._picture: GraphPicture | None = None
        self._gesture: Gesture | None = None
        self._hovered: frozenset[int] = frozenset()
        self._leaving: Floats = session.positions  # where an animated move starts
        self._settled: Floats = session.positions
        self._moving = Transition(session, self, self.refresh)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Structure")
        self.setMinimumSize(200, 120)
        session.changed.connect(self._follow_positions)
        session.view_changed.connect(self.refresh)
        session.selection_changed.connect(self.refresh)

    def frame(self) -> GraphFrame:
        frame = self._frames()
        return focused(frame) if self.session.focuses and frame.selected else frame

    def picture(self) -> GraphPicture:
        if not self._picture:
            frame, progress = self.frame(), self._moving.progress
            positions = frame.positions
            if self._gesture and self._gesture.positions is not None:
                positions = self._gesture.positions
            elif progress < 1 and self._leaving.shape == positions.shape:
                positions = self._leaving + (positions - self._leaving) * progress
            lit = frame.lit_blocks | (self._gesture.lit if self._gesture else self._hovered)
            self._picture = GraphPicture(
                replace(frame, positions=positions, lit_blocks=lit), self.area, self.session.camera
            )
        return self._picture

    def refresh(self) -> None:
        self._picture = None
        self.update()

    def look(self, camera: Camera | None) -> None:
        self.session.set_camera(camera)

    def hold_still(self) -> None:
        """Stop fitting the view, so that what is under the pointer stays there."""
        if not self.session.camera:
            fitted = self.picture().camera if self.session.positions.size else Camera(0, 0, 1)
            self.session.camera = self.session.held_camera = fitted

    def point_of(self, variable: int) -> QPoint:
        return (QPointF(*self.picture().points[variable]) * self.session.theme.scale).toPoint()

    def reveal(self, variables: frozenset[int]) -> None:
        """Bring variables into view, close enough to read."""
        picture = self.picture()
        points = picture.points[list(variables)]
        if picture.radius < 8 or not all(
            picture.area.contains(QPointF(*point)) for point in points
        ):
            world = self.session.positions[list(variables)]
            zoom = min(
                0.7,
                float(
                    (np.array(picture.area.size().toTuple()) / (np.ptp(world, axis=0) + 150)).min()
                ),
            )
            x, y = (world.max(axis=0) + world.min(axis=0)) / 2
            self.look(Camera(x, y, zoom))

    def _follow_positions(self) -> None:
        positions, self._hovered = self.session.positions, frozenset()
        was_dragged, self._gesture = bool(self._gesture), None
        if (
            positions.shape == self._settled.shape
            and (positions != self._settled).any()
            and not was_dragged
        ):
            self._leaving = self._picture.frame.positions if self._picture else self._settled
            self._moving.play(450 if self.isVisible() else 0)
        self._settled = positions
        self.refresh()

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self.session.document.problem.variables:
            message(_EMPTY)(painter, area, theme)
            return
        self.picture().paint(painter, theme)
        if self._gesture:
            self._gesture.paint(painter, theme)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_again()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_again()

    def _fit_again(self) -> None:
        if self.session.camera is self.session.held_camera and not self._gesture:
            self.session.camera = None
        self._picture = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._moving.stop()
        self._gesture = None
        self.refresh()
        self._gesture = start_gesture(self, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.move(self.place(event), event.modifiers())
            self.refresh()
        else:
            self._hover(self.place(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if gesture := self._gesture:
            gesture.release(self.place(event), event.modifiers())
        self._gesture = None
        self.refresh()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        picture, point = self.picture(), self.place(event)
        if event.button() != Qt.MouseButton.LeftButton or event.modifiers():
            self.mousePressEvent(event)
        elif picture.variable_at(point) is None:
            self.hold_still()
            assert self.session.camera
            at = np.array(self.session.camera.to_world(point, picture.area).toTuple())
            x, y = edits.snapped(at) if self.session.snaps else at
            self.session.attempt(
                "Add a variable", lambda document: edits.add_variable(document, (x, y))
            )
        elif self.reshapes:
            self.rename_wanted.emit()

    def abandon_gesture(self) -> bool:
        was_active, self._gesture = bool(self._gesture), None
        self.refresh()
        return was_active

    def leaveEvent(self, event: QEvent) -> None:
        self._light(frozenset())

    def _hover(self, point: QPointF) -> None:
        picture, problem = self.picture(), self.session.document.problem
        variable = picture.variable_at(point)
        self.setCursor(
            Qt.CursorShape.ArrowCursor if variable is None else Qt.CursorShape.PointingHandCursor
        )
        if variable is None:
            self.setToolTip("")
            self._light(frozenset(picture.blocks_at(point)[:1]))
            return
        numbers = problem.block_numbers_of(variable)
        blocks = listing([problem.blocks[n].label for n in numbers[:50]], most=5)
        self.setToolTip(f"<qt>{escape(problem.name(variable))}, in {blocks or 'no block'}</qt>")
        self._light(frozenset(numbers[:12]))

    def _light(self, blocks: frozenset[int]) -> None:
        if blocks != self._hovered:
            self._hovered = blocks
            self.refresh()
