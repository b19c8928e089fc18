"""The part of the canvas that gestures act on: its camera and its signals."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Signal

from linkviz.draw.figures.framing import CloseUpPicture, is_unreadable
from linkviz.draw.figures.graph import GraphPicture
from linkviz.draw.primitives.figure import Camera
from linkviz.gui.widgets.views import ZoomView

_READABLE_RADIUS = 8  # pixels; a smaller disc is too small to pick out
_REVEAL_ZOOM = 0.7  # at most, so that the neighbours stay in view
_REVEAL_MARGIN = 150  # in the units of positions, for discs and outlines at the edge


class StructureView(ZoomView[GraphPicture]):
    variable_clicked = Signal(int)
    link_clicked = Signal(int, int)
    rename_wanted = Signal()
    menu_wanted = Signal(QPoint)
    reshapes = False  # whether dropping a variable on a block or a variable changes the problem

    def picture(self) -> GraphPicture:
        raise NotImplementedError

    @property
    def chosen_camera(self) -> Camera | None:
        return self.session.camera

    @property
    def click_closes_up(self) -> bool:
        """Whether a click on a variable is a wish to see it, rather than to perturb it."""
        picture = self.picture()
        if self.session.camera or not self.session.closes_up or picture.frame.bits is not None:
            return False
        return isinstance(picture, CloseUpPicture) or is_unreadable(picture.frame, self.area)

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
        world = picture.frame.positions[list(variables)]
        if isinstance(picture, CloseUpPicture):
            return
        in_view = all(picture.area.contains(QPointF(*picture.points[v])) for v in variables)
        if picture.radius < _READABLE_RADIUS or not in_view:
            zooms = picture.area.size().toTuple() / (np.ptp(world, axis=0) + _REVEAL_MARGIN)
            x, y = (world.max(axis=0) + world.min(axis=0)) / 2
            self.look(Camera(x, y, min(_REVEAL_ZOOM, float(zooms.min()))))
