"""What a press, drag and release on the canvas mean: one class for each gesture."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF

from linkviz.document import edits
from linkviz.document.model import Document
from linkviz.draw.figures.framing import CloseUpPicture
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.primitives.figure import NO_PEN, box, text_width, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.gui.widgets.canvas.view import StructureView
from linkviz.gui.widgets.views import is_drag
from linkviz.runtime.arrays import Floats

Keys = Qt.KeyboardModifier
_ADDING = Keys.ShiftModifier | Keys.ControlModifier
_LEAST_TARGET = 6  # radius in pixels; among smaller discs a drop would land on one by accident


class _Drop(NamedTuple):
    """What releasing a dragged variable would do besides moving it."""

    hint: str = ""
    change: Callable[[Document], Document] | None = None
    blocks: frozenset[int] = frozenset()  # that it would change


class Gesture:
    positions: Floats | None = None  # to show in place of the document's
    lit: frozenset[int] = frozenset()  # blocks

    def __init__(self, canvas: StructureView, start: QPointF) -> None:
        self.canvas, self.session, self.before = canvas, canvas.session, canvas.picture()
        self.start = self.now = start
        self._is_dragging = False

    def move(self, point: QPointF, keys: Keys) -> None:
        self._is_dragging = self._is_dragging or is_drag(self.start, point)
        if self._is_dragging:
            self.drag(point, keys)
            self.now = point

    def release(self, point: QPointF, keys: Keys) -> None:
        self.move(point, keys)
        if self._is_dragging:
            self.drop(keys)
        else:
            self.click(keys)

    def drag(self, point: QPointF, keys: Keys) -> None:
        pass

    def drop(self, keys: Keys) -> None:
        pass

    def paint(self, painter: QPainter, theme: Theme) -> None:
        pass

    def click(self, keys: Keys) -> None:
        """Select what is under the pointer: a variable, else a link, else a block."""
        session, chosen, adding = self.session, self.session.selection, keys & _ADDING
        variable = self.before.variable_at(self.start)
        if key := self.before.key_at(self.start):
            session.toggle_keys(frozenset({key}))
        elif variable is not None:
            closes_up = self.canvas.click_closes_up
            session.select(chosen.variables ^ {variable} if adding else frozenset({variable}))
            if not adding and not closes_up:
                self.canvas.variable_clicked.emit(variable)
        elif not adding and (link := self.before.link_at(self.start)):
            session.select(link=link)
            self.canvas.link_clicked.emit(*link)
        else:
            blocks = frozenset(self.before.blocks_at(self.start)[:1])
            session.select_blocks(chosen.blocks ^ blocks if adding else blocks)


class Pan(Gesture):
    def __init__(self, canvas: StructureView, start: QPointF, opens_menu: bool) -> None:
        super().__init__(canvas, start)
        self._opens_menu = opens_menu

    def drag(self, point: QPointF, keys: Keys) -> None:
        self.canvas.pan(point - self.now)

    def click(self, keys: Keys) -> None:
        if not self._opens_menu:
            return
        variable, chosen = self.before.variable_at(self.start), self.session.selection
        if variable is not None and variable not in chosen.variables:
            self.session.select(frozenset({variable}))
        elif variable is None and not chosen.variables:
            self.session.select_blocks(frozenset(self.before.blocks_at(self.start)[:1]))
        self.canvas.menu_wanted.emit(
            self.canvas.mapToGlobal(self.start * self.session.theme.scale).toPoint()
        )


class Locate(Gesture):
    """A click or a drag on a close-up's locator goes there."""

    def __init__(self, canvas: StructureView, start: QPointF, picture: CloseUpPicture) -> None:
        super().__init__(canvas, start)
        self._picture = picture

    def drag(self, point: QPointF, keys: Keys) -> None:
        self.session.select(frozenset({self._picture.located_at(point)}))

    def click(self, keys: Keys) -> None:
        self.drag(self.start, keys)


class Enclose(Gesture):
    """A rubber band, or a lasso."""

    def __init__(self, canvas: StructureView, start: QPointF, is_lasso: bool) -> None:
        super().__init__(canvas, start)
        self._is_lasso = is_lasso
        self._outline = QPolygonF([start])

    def drag(self, point: QPointF, keys: Keys) -> None:
        if self._is_lasso:
            self._outline.append(point)
        else:
            self._outline = QPolygonF(QRectF(self.start, point).normalized())

    def drop(self, keys: Keys) -> None:
        rule = Qt.FillRule.OddEvenFill
        points = enumerate(self.before.points.tolist())
        caught = frozenset(
            v for v, (x, y) in points if self._outline.containsPoint(QPointF(x, y), rule)
        )
        self.session.select(caught | self.session.selection.variables if keys & _ADDING else caught)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.setPen(pen(theme.accent, 1.2, [4, 4]))
        painter.setBrush(faded(theme.accent, 0.08))
        painter.drawPolygon(self._outline)


class DragVariables(Gesture):
    """Moves the selection. One variable alone may also join a block, leave one, or merge."""

    def __init__(self, canvas: StructureView, start: QPointF, grabbed: int | None) -> None:
        super().__init__(canvas, start)
        chosen = self.session.selection.variables
        self._moved = sorted(chosen if grabbed is None or grabbed in chosen else {grabbed})
        self._anchor = self._moved[0] if grabbed is None else grabbed
        self._drop = _Drop()

    def drag(self, point: QPointF, keys: Keys) -> None:
        self.canvas.hold_still()
        if isinstance(self.before, CloseUpPicture):  # it gives way to the structure as it lies
            self.before = GraphPicture(
                self.before.whole_frame, self.canvas.area, self.session.camera
            )
        self.positions = self.before.frame.positions.copy()
        shift = np.array((point - self.start).toTuple()) / self.before.camera.zoom
        if self.session.snaps:
            anchor = self.positions[self._anchor]
            shift = edits.snapped(anchor + shift) - anchor
        self.positions[self._moved] += shift
        if self.canvas.reshapes and len(self._moved) == 1:
            self._drop = self._drop_at(point, keys)
            self.lit = self._drop.blocks

    def _drop_at(self, point: QPointF, keys: Keys) -> _Drop:
        problem, variable = self.session.document.problem, self._anchor
        name, its_blocks = problem.name(variable), problem.block_numbers_of(variable)
        under = self.before.blocks_at(point)
        is_outside = set(under).isdisjoint(its_blocks)
        if keys & Keys.ShiftModifier:
            if left := [number for number in its_blocks if number not in under]:
                number = max(left, key=partial(self._distance_to_block, point))
                leave = partial(edits.leave_block, number=number, variable=variable)
                hint = f"Take {name} out of {problem.blocks[number].title}"
                return _Drop(hint, leave, frozenset({number}))
        elif self.before.radius >= _LEAST_TARGET and not self.session.outlines.are_tangled:
            if (other := self.before.variable_at(point, besides=frozenset({variable}))) is not None:
                merge = partial(edits.merge, kept=other, gone=variable)
                return _Drop(f"Merge {name} into {problem.name(other)}", merge)
            if under and is_outside:
                join = partial(edits.join_block, number=under[0], variable=variable)
                hint = f"Add {name} to {problem.blocks[under[0]].title}"
                return _Drop(hint, join, frozenset(under[:1]))
        return _Drop("Hold Shift to take it out of its block" if its_blocks and is_outside else "")

    def _distance_to_block(self, point: QPointF, number: int) -> float:
        members = list(self.session.document.problem.blocks[number].variables)
        return float(np.linalg.norm(self.before.points[members].mean(axis=0) - point.toTuple()))

    def drop(self, keys: Keys) -> None:
        assert self.positions is not None
        moved = edits.move(self.session.document, self.positions)
        if change := self._drop.change:
            self.session.attempt(self._drop.hint, lambda _: change(moved))
        elif len(self._moved) == 1:
            self.session.edit(f"Move {moved.problem.name(self._anchor)}", moved)
        else:
            self.session.edit(f"Move {len(self._moved)} variables", moved)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        if hint := self._drop.hint:
            above = self.now.y() - self.before.radius - 20
            colour = QColor(theme.ink if self._drop.change else theme.muted)
            paint_hint(painter, QPointF(self.now.x(), above), self.before.area, hint, colour, theme)


def paint_hint(
    painter: QPainter, at: QPointF, area: QRectF, hint: str, colour: QColor, theme: Theme
) -> None:
    tag = box(at.x(), at.y(), text_width(hint, SMALL) + 16, 22)
    tag.moveLeft(max(min(tag.left(), area.right() - tag.width()), 0))
    painter.setPen(NO_PEN)
    painter.setBrush(colour)
    painter.drawRoundedRect(tag, 5, 5)
    write(painter, tag, hint, theme.paper, SMALL)


class Guess(Gesture):
    """Two clicks or one drag guess a link. The same again takes it back."""

    def __init__(self, canvas: StructureView, start: QPointF, variable: int) -> None:
        super().__init__(canvas, start)
        self._variable = variable

    def click(self, keys: Keys) -> None:
        chosen = self.session.selection.variables
        if keys & _ADDING:
            super().click(keys)
        elif len(chosen) == 1:
            self._join(min(chosen))
        else:
            self.session.select(frozenset({self._variable}))

    def drop(self, keys: Keys) -> None:
        self._join(self.canvas.picture().variable_at(self.now))

    def _join(self, other: int | None) -> None:
        self.session.select()
        if other is not None and other != self._variable:
            self.session.toggle_guess(self._variable, other)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        if self._is_dragging:
            picture = self.canvas.picture()
            other = picture.variable_at(self.now)
            end = self.now if other is None else QPointF(*picture.points[other])
            painter.setPen(pen(faded(theme.odd, 0.5), 6))
            painter.drawLine(QPointF(*picture.points[self._variable]), end)


def start_gesture(canvas: StructureView, event: QMouseEvent) -> Gesture:
    point, picture, keys = canvas.place(event), canvas.picture(), event.modifiers()
    if event.button() != Qt.MouseButton.LeftButton:
        return Pan(canvas, point, opens_menu=event.button() == Qt.MouseButton.RightButton)
    variable = picture.variable_at(point)
    if isinstance(picture, CloseUpPicture):
        if picture.locator.contains(point):
            return Locate(canvas, point, picture)
        if variable is not None and picture.is_displaced(variable):
            return Gesture(
                canvas, point
            )  # it is not where it lies, so it cannot be moved from here
    if variable is not None and canvas.session.is_hiding:
        return Guess(canvas, point, variable)
    if canvas.session.answer != "shown":  # the run places the variables
        return Gesture(canvas, point)
    if variable is not None:
        return DragVariables(canvas, point, variable)
    # A block moves once it is selected. Until then a drag across it selects variables.
    if not keys and canvas.session.selection.blocks.intersection(picture.blocks_at(point)):
        return DragVariables(canvas, point, None)
    return Enclose(canvas, point, canvas.session.lassos or bool(keys & Keys.AltModifier))
