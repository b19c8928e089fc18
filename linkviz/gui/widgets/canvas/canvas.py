"""The canvas: shows a workspace's frame, and turns the mouse into gestures."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QShowEvent

from linkviz.document import edits
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame, focused
from linkviz.draw.primitives.figure import message
from linkviz.draw.primitives.theme import Theme
from linkviz.gui.state.session import Session
from linkviz.gui.state.transition import Transition
from linkviz.gui.widgets.canvas.gestures import Gesture, start_gesture
from linkviz.gui.widgets.canvas.view import StructureView
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing

_MOVE = 450  # ms that variables take to reach new positions
_MOST_NAMED, _MOST_LIT = 50, 12  # blocks of a hovered variable; more would slow the pointer
_EMPTY = (
    "Double-click to add a variable.\n\n"
    "Drag a box around some variables and press B to make them a block.\n\n"
    "Or type a formula or a family such as C4_10 in the bar above."
)


class Canvas(StructureView):
    def __init__(
        self, session: Session, source: Callable[[], GraphFrame], reshapes: bool = False
    ) -> None:
        super().__init__(session, lambda: self._paint)
        self.reshapes = reshapes
        self._frames = source
        self._picture: GraphPicture | None = None
        self._gesture: Gesture | None = None
        self._hovered: frozenset[int] = frozenset()
        self._move_from: Floats = session.positions  # of an animated move
        self._move_to: Floats = session.positions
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
            elif progress < 1 and self._move_from.shape == positions.shape:
                positions = self._move_from + (positions - self._move_from) * progress
            lit = frame.lit_blocks | (self._gesture.lit if self._gesture else self._hovered)
            self._picture = GraphPicture(
                replace(frame, positions=positions, lit_blocks=lit), self.area, self.session.camera
            )
        return self._picture

    def refresh(self) -> None:
        self._picture = None
        self.update()

    def _follow_positions(self) -> None:
        positions, self._hovered = self.session.positions, frozenset()
        was_dragged, self._gesture = bool(self._gesture), None
        has_moved = positions.shape == self._move_to.shape and (positions != self._move_to).any()
        if has_moved and not was_dragged:
            self._move_from = self._picture.frame.positions if self._picture else self._move_to
            self._moving.play(_MOVE if self.isVisible() else 0)
        self._move_to = positions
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
        blocks = listing([problem.blocks[n].label for n in numbers[:_MOST_NAMED]], most=5)
        self.setToolTip(f"<qt>{escape(problem.name(variable))}, in {blocks or 'no block'}</qt>")
        self._light(frozenset(numbers[:_MOST_LIT]))

    def _light(self, blocks: frozenset[int]) -> None:
        if blocks != self._hovered:
            self._hovered = blocks
            self.refresh()
