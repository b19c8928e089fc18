"""The canvas: shows a workspace's frame, and turns the mouse into gestures."""

from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QResizeEvent, QShowEvent

from linkviz.document import edits
from linkviz.draw.figures.framing import (
    focus_of,
    framed_picture,
    is_on_locator,
    is_unreadable,
    paint_glide,
    worst_of_a_tangle,
)
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.figures.graph_frame import GraphFrame, focused, on_stage
from linkviz.draw.figures.spotlight import spotlight_graph
from linkviz.draw.primitives.figure import message
from linkviz.draw.primitives.theme import Theme
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.session import Selection, Session
from linkviz.gui.state.transition import Transition
from linkviz.gui.widgets.canvas.gestures import Gesture, start_gesture
from linkviz.gui.widgets.canvas.stamp import Press, Stamp
from linkviz.gui.widgets.canvas.view import StructureView
from linkviz.gui.widgets.controls import button, column, row
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing

_GLIDE = 400  # ms from one close-up to the next
_MOVE = 450  # ms that variables take to reach new positions
_MOST_NAMED, _MOST_LIT = 50, 12  # blocks of a hovered variable; more would slow the pointer
_EMPTY = (
    "Press Stamp, and each click places a block.\n\n"
    "Or double-click to add variables, drag a box around some and press B.\n\n"
    "Or type a formula or a family such as C4_10 in the bar above."
)
CANVAS_STATE: ViewState = {
    "camera": None,
    "whole": False,
    "close_up": None,
    "hidden": [],
    "focus": False,
    "blocks": [],
}


class Canvas(StructureView):
    resized = Signal()

    def __init__(
        self, session: Session, source: Callable[[], GraphFrame], reshapes: bool = False
    ) -> None:
        super().__init__(session, lambda: self._paint)
        self.reshapes = reshapes
        self._frames = source
        self._picture: GraphPicture | None = None
        self._painted: GraphPicture | None = None
        self._glide_from: GraphPicture | None = None
        self._gliding = Transition(session, self, self.update, eased=False)
        self._followed: tuple[int | None, Selection] = None, session.selection
        self._follows_selection = False
        self._given_focus: int | None = None
        self.switch = button("", self.toggle_close_up, "Switch between the two (Z)")
        self._corner = column(None, row(None, self.switch))
        self.setLayout(self._corner)
        self.switch.hide()
        self.switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or on Windows it takes the arrow keys
        self._gesture: Gesture | None = None
        self.stamp = Stamp(self)
        self._hovered: frozenset[int] = frozenset()
        self._move_from: Floats = session.positions  # of an animated move
        self._move_to: Floats = session.positions
        self._moving = Transition(session, self, self.refresh)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Structure")
        self.setMinimumSize(200, 120)
        session.changed.connect(self._follow_positions)
        session.opened.connect(lambda: self.stamp.hold(False))
        session.view_changed.connect(self.refresh)
        session.answer_changed.connect(lambda: self._light(frozenset()))
        session.selection_changed.connect(self.refresh)

    def frame(self) -> GraphFrame:
        frame = self._frames()
        focus = None if self.session.camera else self._focus(frame)
        if focus is None and not (self.session.camera or frame.selected):
            focus = worst_of_a_tangle(frame)
        frame = replace(frame, focus=focus)
        frame = focused(frame) if self.session.focuses and frame.selected else frame
        return on_stage(frame) if self.session.theme.is_for_projector else frame

    def _focus(self, frame: GraphFrame) -> int | None:
        """The step's variable or the selection, whichever was chosen last."""
        chosen, (step_before, chosen_before) = self.session.selection, self._followed
        if chosen != chosen_before or frame.focus != step_before:
            self._follows_selection = chosen != chosen_before and frame.focus == step_before
            self._given_focus = None
        self._followed = frame.focus, chosen
        if self._given_focus is not None:
            return self._given_focus - 1 if self._given_focus else None
        ends = sorted(chosen.link or chosen.variables)
        if not ends or frame.focus in ends or not (self._follows_selection or frame.focus is None):
            return frame.focus
        shown = self._painted.frame.shown if self._painted else None
        if self._painted and shown is not None and len(ends) > 1 and np.isin(ends, shown).all():
            is_elsewhere = chosen.link and self._painted.frame.focus not in ends
            return ends[0] if is_elsewhere else self._painted.frame.focus
        return ends[0] if chosen.link or len(ends) == 1 else None

    def state(self) -> ViewState:
        session, frame = self.session, self.frame()
        is_elsewhere = not session.camera and frame.focus != self._frames().focus
        close_up = 0 if frame.focus is None else frame.focus + 1
        return {
            "camera": self.seen,
            "whole": not session.closes_up,
            "close_up": close_up if is_elsewhere and is_unreadable(frame, self.area) else None,
            "hidden": sorted(session.hidden_keys),
            "focus": session.focuses,
            "blocks": [number + 1 for number in sorted(session.selection.blocks)],
        }

    def set_state(self, state: ViewState) -> None:
        session, chosen = self.session, self.session.selection
        session.closes_up, session.focuses = not state["whole"], state["focus"]
        session.hidden_keys = frozenset(state["hidden"])
        self.seen = state["camera"]
        blocks = (n - 1 for n in state["blocks"] if n <= len(session.document.problem.blocks))
        session.select(chosen.variables, frozenset(blocks), chosen.link)

    def close_up_on(self, number: int | None) -> None:
        """Until the step or the selection changes. It counts from 1, and 0 is no variable."""
        frame = self._frames()
        self._followed, self._follows_selection = (frame.focus, self.session.selection), False
        self._given_focus = number if (number or 0) <= frame.problem.variables else None

    def picture(self) -> GraphPicture:
        if not self._picture:
            frame, progress = self.frame(), self._moving.progress
            positions = frame.positions
            if self._gesture and self._gesture.positions is not None:
                positions = self._gesture.positions
            elif progress < 1 and self._move_from.shape == positions.shape:
                positions = self._move_from + (positions - self._move_from) * progress
            lit = frame.lit_blocks | (self._gesture.lit if self._gesture else self._hovered)
            self._picture = framed_picture(
                replace(frame, positions=positions, lit_blocks=lit), self.area, self.session.camera
            )
        return self._picture

    def refresh(self) -> None:
        self._picture = None
        self.update()

    def _follow_positions(self) -> None:
        positions, self._hovered = self.session.positions, frozenset()
        was_dragged, self._gesture = bool(self._gesture), None
        if was_dragged:
            self._painted = None  # they have travelled already
        has_moved = positions.shape == self._move_to.shape and (positions != self._move_to).any()
        if has_moved and not was_dragged:
            self.glide()
        self._move_to = positions
        self.refresh()

    def glide(self) -> None:
        """Let the variables travel from where they were last seen to their new places."""
        if self._painted and not self._gesture:
            seen = getattr(self._painted, "whole_frame", self._painted.frame)
            self._move_from = seen.positions
            self._moving.play(_MOVE if self.isVisible() else 0)
        self.refresh()

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if not self.session.document.problem.variables:
            if not self.stamp.is_held:
                message(_EMPTY)(painter, area, theme)
            self.stamp.paint(painter, theme)
            return
        picture, before = self.picture(), self._painted
        if before and focus_of(before) != focus_of(picture):
            # Steps that come faster than a glide, as in scrubbing, are cut to.
            is_calm = self._gliding.progress == 1 and not self.session.camera
            is_same = len(before.points) == len(picture.points)
            self._glide_from = before
            self._gliding.play(_GLIDE if is_calm and is_same else 0)
        self._painted = picture
        paint_glide(painter, theme, self._glide_from or picture, picture, self._gliding.progress)
        spotlight_graph(painter, area, theme, picture, self.session.spotlight)
        self._offer_switch(picture)
        self.stamp.paint(painter, theme)
        if self._gesture:
            self._gesture.paint(painter, theme)

    def toggle_close_up(self) -> None:
        self.session.set_close_up(bool(self.session.camera) or not self.session.closes_up)

    def fit(self) -> None:
        self.session.set_close_up(self.session.closes_up and focus_of(self.picture()) is None)

    def _offer_switch(self, picture: GraphPicture) -> None:
        is_close, is_away = (
            focus_of(picture) is not None,
            self.session.camera or not self.session.closes_up,
        )
        is_offered = is_close or bool(is_away and is_unreadable(picture.frame, self.area))
        self.switch.setText("Whole view" if is_close else "Close-up")
        legend = round(self.area.bottom() - picture.area.bottom())
        self._corner.setContentsMargins(0, 0, 6, max(legend, 6))
        self.switch.setVisible(is_offered and not self.session.theme.is_for_projector)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_again()
        self.resized.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit_again()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stamp.hold(False)

    def _fit_again(self) -> None:
        if self.session.camera is self.session.held_camera and not self._gesture:
            self.session.camera = None
        self._picture = self._painted = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._moving.stop()
        self._gesture = None
        self.refresh()
        if self.stamp.is_held and event.button() == Qt.MouseButton.LeftButton:
            self._gesture = Press(self, self.place(event), self.stamp)
        else:
            self._gesture = start_gesture(self, event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture:
            self._gesture.move(self.place(event), event.modifiers())
            self.refresh()
        else:
            self.stamp.aim(self.place(event))
            if not self.stamp.is_held:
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
        elif self.stamp.is_held:
            return  # the first click has placed a block here
        elif self._gliding.progress < 1 or picture.key_at(point) or is_on_locator(picture, point):
            return  # the first click has changed what is under the pointer
        elif self.session.answer != "shown":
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
        was_active, self._gesture = bool(self._gesture) or self.stamp.is_held, None
        self.stamp.hold(False)
        self.refresh()
        return was_active

    def leaveEvent(self, event: QEvent) -> None:
        self.stamp.aim(None)
        self._light(frozenset())

    def _hover(self, point: QPointF) -> None:
        picture, problem = self.picture(), self.session.visible_problem
        variable = picture.variable_at(point)
        tip = "Click to show or hide" if picture.key_at(point) else ""
        tip = "The whole structure. Click to go there" if is_on_locator(picture, point) else tip
        is_plain = variable is None and not tip
        self.setCursor(
            Qt.CursorShape.ArrowCursor if is_plain else Qt.CursorShape.PointingHandCursor
        )
        if variable is None:
            self.setToolTip(tip)
            self._light(frozenset(picture.blocks_at(point)[:1]))
            return
        if self.session.is_hiding:
            self.setToolTip("Click two variables, or drag from one to the other, to guess a link")
            return
        numbers = problem.block_numbers_of(variable)
        blocks = listing([problem.blocks[n].title for n in numbers[:_MOST_NAMED]], most=5)
        tip = f"{problem.name(variable)}, in {blocks or 'no block'}"
        self.setToolTip(f"<qt>{escape(tip)}</qt>")
        self._light(frozenset(numbers[:_MOST_LIT]))

    def _light(self, blocks: frozenset[int]) -> None:
        if blocks != self._hovered:
            self._hovered = blocks
            self.refresh()
