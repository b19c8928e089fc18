"""What a press, drag and release on the canvas mean: one class for each gesture."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPolygonF

from linkviz.document import edits
from linkviz.document.model import Document
from linkviz.draw.primitives.figure import NO_PEN, box, text_width, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.gui.widgets.views import is_drag
from linkviz.runtime.arrays import Floats

if TYPE_CHECKING:
    from linkviz.gui.widgets.canvas.canvas import Canvas

Keys = Qt.KeyboardModifier
_ADDING = Keys.ShiftModifier | Keys.ControlModifier


def start_gesture(canvas: Canvas, event: QMouseEvent) -> Gesture:
    point, picture = canvas.place(event), canvas.picture()
    if event.button() != Qt.MouseButton.LeftButton:
        return Pan(canvas, point, opens_menu=event.button() == Qt.MouseButton.RightButton)
    if (variable := picture.variable_at(point)) is not None:
        return DragVariables(canvas, point, variable)
    # A block moves once it is selected. Until then a drag across it selects variables.
    if not event.modifiers() and canvas.session.selection.blocks.intersection(
        picture.blocks_at(point)
    ):
        return DragVariables(canvas, point, None)
    return Enclose(
        canvas, point, canvas.session.lassos or bool(event.modifiers() & Keys.AltModifier)
    )


class Gesture:
    positions: Floats | None = None  # to show in place of the document's
    lit: frozenset[int] = frozenset()  # blocks

    def __init__(self, canvas: Canvas, start: QPointF) -> None:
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
        variable, blocks = (
            self.before.variable_at(self.start),
            self.before.blocks_at(self.start)[:1],
        )
        if variable is not None:
            session.select(chosen.variables ^ {variable} if adding else frozenset({variable}))
            if not adding:
                self.canvas.variable_clicked.emit(variable)
        elif not adding and (link := self.before.link_at(self.start)):
            session.select(link=link)
            self.canvas.link_clicked.emit(*link)
        else:
            session.select_blocks(
                chosen.blocks.symmetric_difference(blocks) if adding else frozenset(blocks)
            )


class Pan(Gesture):
    def __init__(self, canvas: Canvas, start: QPointF, opens_menu: bool) -> None:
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


class Enclose(Gesture):
    """A rubber band, or a lasso."""

    def __init__(self, canvas: Canvas, start: QPointF, is_lasso: bool) -> None:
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

    def __init__(self, canvas: Canvas, start: QPointF, grabbed: int | None) -> None:
        super().__init__(canvas, start)
        chosen = self.session.selection.variables
        self._moved = sorted(chosen if grabbed is None or grabbed in chosen else {grabbed})
        self._anchor = self._moved[0] if grabbed is None else grabbed
        self._reshaping: Callable[[Document], Document] | None = None
        self._hint = ""

    def drag(self, point: QPointF, keys: Keys) -> None:
        self.canvas.hold_still()
        self.positions = self.session.positions.copy()
        shift = np.array((point - self.start).toTuple()) / self.before.camera.zoom
        if self.session.snaps:
            shift = (
                edits.snapped(self.positions[self._anchor] + shift) - self.positions[self._anchor]
            )
        self.positions[self._moved] += shift
        if self.canvas.reshapes and len(self._moved) == 1:
            self._hint, self._reshaping, self.lit = self._meaning(point, keys)

    def _meaning(
        self, point: QPointF, keys: Keys
    ) -> tuple[str, Callable[[Document], Document] | None, frozenset[int]]:
        problem, variable = self.session.document.problem, self._anchor
        own, under = problem.block_numbers_of(variable), self.before.blocks_at(point)
        if keys & Keys.ShiftModifier:
            if left := [number for number in own if number not in under]:
                number = max(left, key=partial(self._distance_to_block, point))
                leave = partial(edits.leave_block, number=number, variable=variable)
                return (
                    f"Take {problem.name(variable)} out of {problem.blocks[number].label}",
                    leave,
                    frozenset({number}),
                )
        elif self.before.radius >= 6 and not self.session.outlines.are_tangled:
            if (other := self.before.variable_at(point, besides=frozenset({variable}))) is not None:
                merge = partial(edits.merge, kept=other, gone=variable)
                return (
                    f"Merge {problem.name(variable)} into {problem.name(other)}",
                    merge,
                    frozenset(),
                )
            if under and not set(under) & set(own):
                join = partial(edits.join_block, number=under[0], variable=variable)
                return (
                    f"Add {problem.name(variable)} to {problem.blocks[under[0]].label}",
                    join,
                    frozenset(under[:1]),
                )
        return (
            "Hold Shift to take it out of its block" if own and not set(under) & set(own) else "",
            None,
            frozenset(),
        )

    def _distance_to_block(self, point: QPointF, number: int) -> float:
        members = list(self.session.document.problem.blocks[number].variables)
        return float(np.linalg.norm(self.before.points[members].mean(axis=0) - point.toTuple()))

    def drop(self, keys: Keys) -> None:
        assert self.positions is not None
        moved = edits.move(self.session.document, self.positions)
        if reshaping := self._reshaping:
            self.session.attempt(self._hint, lambda _: reshaping(moved))
        else:
            name = (
                moved.problem.name(self._anchor)
                if len(self._moved) == 1
                else f"{len(self._moved)} variables"
            )
            self.session.edit(f"Move {name}", moved)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        if self._hint:
            tag = box(
                self.now.x(),
                self.now.y() - self.before.radius - 20,
                text_width(self._hint, SMALL) + 16,
                22,
            )
            tag.moveLeft(max(min(tag.left(), self.before.area.right() - tag.width()), 0))
            painter.setPen(NO_PEN)
            painter.setBrush(QColor(theme.ink if self._reshaping else theme.muted))
            painter.drawRoundedRect(tag, 5, 5)
            write(painter, tag, self._hint, theme.paper, SMALL)
