"""The stamp: a ghost of a block follows the pointer, and a click places it."""

from math import atan2, pi

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from linkviz.document import edits
from linkviz.document.stamping import Imprint, imprint, stamp_width, stamped
from linkviz.draw.figures.framing import is_unreadable
from linkviz.draw.figures.graph import RADIUS
from linkviz.draw.primitives.figure import Camera, bounds
from linkviz.draw.primitives.hulls import Outlines, hulls_in_view
from linkviz.draw.primitives.theme import Theme, faded, pen
from linkviz.gui.widgets.canvas.gestures import Gesture, Keys, paint_hint
from linkviz.gui.widgets.canvas.view import StructureView
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing, shortened

_LARGEST_ZOOM = 0.8  # at which a few blocks fit side by side
_LEAST_TURNING = 20  # pixels of a drag; a shorter one is a click that slipped


class Stamp:
    def __init__(self, canvas: StructureView) -> None:
        self._canvas, self._session = canvas, canvas.session
        self.is_held = False
        self._point: QPointF | None = None
        self.angle = 0.0

    def hold(self, is_held: bool) -> None:
        session, was_held = self._session, self.is_held
        self.is_held = is_held
        if is_held != was_held:
            if is_held:
                self._canvas.setCursor(Qt.CursorShape.CrossCursor)
                self._canvas.setToolTip("")
                self._canvas.setFocus()
                self._make_room()
            else:
                self._canvas.unsetCursor()
                session.camera = None if session.camera is session.held_camera else session.camera
            session.view_changed.emit()
            session.selection_changed.emit()

    def aim(self, point: QPointF | None) -> None:
        """None while the pointer is elsewhere."""
        self._point = point
        if self.is_held:
            self._canvas.update()

    def turn(self) -> None:
        """By half of the angle between two corners, which swaps a side for a corner."""
        self.angle += pi / max(self._session.new_order, 4)
        self._canvas.update()

    def place(self, point: QPointF) -> None:
        session, mark = self._session, self._imprint(point)
        self._point = None  # or the ghost would cover the block that it has become
        self._canvas.hold_still()
        with session.reporting_errors():
            document = stamped(session.document, mark, session.new_function)
            session.edit(f"Stamp a {document.problem.blocks[-1].label} block", document)
            session.select_blocks(frozenset({len(document.problem.blocks) - 1}))
            assert session.camera
            seen = session.camera.window(self._canvas.picture().area)
            if not seen.contains(bounds(mark.corners, self._room / 2)):
                self._make_room()
                session.view_changed.emit()

    @property
    def _room(self) -> float:
        return stamp_width(self._session.new_order) + 4 * RADIUS

    def _make_room(self) -> None:
        """Leave space for a block on every side, unless the view is the user's own choice."""
        session, picture = self._session, self._canvas.picture()
        if session.camera and session.camera is not session.held_camera:
            return
        if len(session.positions) and is_unreadable(picture.frame, self._canvas.area):
            self._canvas.hold_still()
        else:
            world = bounds(session.positions, self._room)
            session.camera = session.held_camera = Camera.fitting(
                world, picture.area, _LARGEST_ZOOM
            )

    @property
    def _camera(self) -> Camera:
        return (
            self._canvas.picture().camera
            if self._session.positions.size
            else self._session.camera or Camera(0, 0, 1)
        )

    def _imprint(self, point: QPointF) -> Imprint:
        session = self._session
        at: Floats = np.array(self._camera.to_world(point, self._canvas.picture().area).toTuple())
        at = edits.snapped(at) if session.snaps else at
        return imprint(session.positions, at, session.new_order, self.angle)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        if not self.is_held or self._point is None:
            return
        picture, mark = self._canvas.picture(), self._imprint(self._point)
        points = self._camera.to_screen(mark.corners, picture.area)
        radius = picture.radius if self._session.positions.size else RADIUS * self._camera.zoom
        painter.setPen(pen(theme.accent, 1.5, [4, 3]))
        painter.setBrush(faded(theme.accent, 0.1))
        outline = Outlines([range(len(points))])
        for hull in hulls_in_view(outline, points, radius, picture.area, frozenset(), only=[0]):
            painter.drawPath(hull.path)
        for corner, (x, y) in enumerate(points.tolist()):
            is_shared = corner in mark.shared
            painter.setPen(pen(theme.accent, 4 if is_shared else 1.5))
            painter.setBrush(faded(theme.accent, 0.35) if is_shared else faded(theme.paper, 0.75))
            painter.drawEllipse(QPointF(x, y), radius + 2 * is_shared, radius + 2 * is_shared)
        problem, hint = self._session.document.problem, f"{self._session.new_function}{len(points)}"
        if shared := sorted(mark.shared.values()):
            hint += f", sharing {listing([shortened(problem.name(v), 16) for v in shared], most=4)}"
        above = QPointF(points[:, 0].mean(), max(points[:, 1].min() - 1.5 * radius - 16, 12))
        paint_hint(painter, above, picture.area, hint, QColor(theme.ink), theme)


class Press(Gesture):
    """A click places the stamp's block, and a drag turns it first."""

    def __init__(self, canvas: StructureView, start: QPointF, stamp: Stamp) -> None:
        super().__init__(canvas, start)
        self._stamp, self._angle = stamp, stamp.angle
        stamp.aim(start)

    def drag(self, point: QPointF, keys: Keys) -> None:
        way = point - self.start
        is_turning = way.manhattanLength() > _LEAST_TURNING
        self._stamp.angle = atan2(way.y(), way.x()) if is_turning else self._angle

    def drop(self, keys: Keys) -> None:
        self.click(keys)

    def click(self, keys: Keys) -> None:
        if self._stamp.is_held:
            self._stamp.place(self.start)
