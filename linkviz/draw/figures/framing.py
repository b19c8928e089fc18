"""The whole structure or a close-up, whichever can be read, and the glide between two of them."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.figures.close_up import NEW, UNLINKED, close_up
from linkviz.draw.figures.graph import GraphPicture, fitted_camera
from linkviz.draw.figures.graph_frame import GraphFrame, on_stage
from linkviz.draw.figures.graph_legend import legend_texts, shades_errors
from linkviz.draw.primitives.figure import (
    LEFT,
    NO_BRUSH,
    Camera,
    Figure,
    above_legend,
    bounds,
    eased,
    least_size,
    paint_dots,
    path_through,
    text_width,
    write,
)
from linkviz.draw.primitives.theme import BODY, LINK_LOOKS, Theme, faded, pen

_LEAST_READABLE_ZOOM = 0.4  # at which a disc still holds its name, with room between discs
# A drawing with more links than both of these is a tangle.
_MOST_LINKS_A_VARIABLE, _MOST_LINKS = 4.5, 70
_TANGLE = 1000  # links that run together into one grey
_HEADING = 26
_NOBODY = np.zeros(0, np.int64)
_LOCATOR = 0.17  # of the picture's shorter side
_FARTHEST_GLIDE = 0.55  # of the picture's width; a longer way would be a blur


def is_unreadable(frame: GraphFrame, area: QRectF) -> bool:
    """Whether the structure, fitted to an area, is too small or too dense."""
    links = frame.final_links or sum(len(layer.links) for layer in frame.layers)
    is_dense = links > max(_MOST_LINKS_A_VARIABLE * frame.problem.variables, _MOST_LINKS)
    return is_dense or fitted_camera(frame, area).zoom < _LEAST_READABLE_ZOOM


def worst_of_a_tangle(frame: GraphFrame) -> int | None:
    """The variable with the most errors, in a result of so many links that none can be followed."""
    links = sum(len(layer.links) for layer in frame.layers)
    is_tangle = links > max(_MOST_LINKS_A_VARIABLE * frame.problem.variables, _TANGLE)
    if not is_tangle or not shades_errors(frame) or frame.errors is None:
        return None
    return int(frame.errors.argmax())


class CloseUpPicture(GraphPicture):
    """A neighbourhood under a heading that counts its partners, with a locator for the whole."""

    def __init__(self, frame: GraphFrame, area: QRectF) -> None:
        self.whole_frame, self._top = frame, area
        texts = legend_texts(replace(frame, shown=_NOBODY), area.width())
        room = above_legend(area.adjusted(0, _HEADING, 0, 0), texts)
        self.close_up = close_up(frame, room.width() - 8, room.height() - 4)
        camera = self.close_up.camera
        camera = replace(camera, y=camera.y - _HEADING / 2 / camera.zoom)
        near = self.close_up.frame
        super().__init__(on_stage(near) if frame.is_on_stage else near, area, camera)
        self.label_area = room
        side = _LOCATOR * min(area.width(), area.height())
        self.locator = QRectF(area.left() + 5, area.top() + 5, side, side)
        inner = self.locator.adjusted(5, 5, -5, -5)
        overview = Camera.fitting(bounds(frame.positions, 1), inner, 1)
        self._dots = overview.to_screen(frame.positions, inner)

    def is_displaced(self, variable: int) -> bool:
        return bool((self.frame.positions[variable] != self.whole_frame.positions[variable]).any())

    def located_at(self, point: QPointF) -> int:
        """The variable that a point of the locator stands for."""
        return int(np.linalg.norm(self._dots - point.toTuple(), axis=1).argmin())

    def paint_structure(self, painter: QPainter, theme: Theme) -> None:
        painter.setBrush(NO_BRUSH)
        for arc in (arc for arc in self.close_up.arcs if len(arc.track)):
            band = pen(
                faded(_colour(arc.kind, theme), 0.3 if arc.kind.startswith(NEW) else 0.14),
                arc.width * self.camera.zoom,
            )
            band.setCapStyle(Qt.PenCapStyle.FlatCap)
            band.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
            painter.setPen(band)
            x, y = self.camera.to_screen(arc.track, self.area).T
            painter.drawPath(path_through(x, y, len(x)))
        super().paint_structure(painter, theme)

    def paint_surround(self, painter: QPainter, theme: Theme) -> None:
        super().paint_surround(painter, theme)
        self._paint_locator(painter, theme)
        self._paint_heading(painter, theme)

    def _paint_heading(self, painter: QPainter, theme: Theme) -> None:
        frame = self.whole_frame
        assert frame.focus is not None
        parts = [(f"{frame.problem.name(frame.focus)[:24]}:", theme.ink)]
        for arc in self.close_up.arcs:
            if arc.kind != UNLINKED:
                parts.append((f"{arc.partners:,} {_word(arc.kind)}", _colour(arc.kind, theme)))
            elif frame.done is not None:
                parts.append((f"{arc.partners:,} {UNLINKED}", theme.muted))
        if frame.focus == worst_of_a_tangle(frame):
            parts.append(("(the most errors)", theme.muted))
        if len(parts) == 1:
            parts[0] = parts[0][0].removesuffix(":"), theme.ink
        if self.close_up.left_out:
            parts.append((f"({self.close_up.left_out:,} not shown)", theme.muted))
        left, size = self.locator.right() + 10, BODY + 1
        needed = sum(text_width(text, size, True) + size for text, _ in parts)
        size = max(
            min(size, int(size * (self._top.right() - left) / needed)), 8, least_size(painter)
        )
        for text, colour in parts:
            width = text_width(text, size, True) + 0.8 * size
            if least_size(painter) and left + width > self._top.right() + size:
                break
            place = QRectF(left, self._top.top() + 3, width, _HEADING - 4)
            painter.fillRect(place, faded(theme.paper, 0.85))  # over whatever glides past
            write(painter, place, text, colour, size, LEFT, bold=True)
            left += width

    def _paint_locator(self, painter: QPainter, theme: Theme) -> None:
        frame, dots = self.whole_frame, self._dots
        painter.setPen(pen(theme.rule))
        painter.setBrush(QColor(theme.panel))
        painter.drawRoundedRect(self.locator, 5, 5)
        size = float(np.clip(self.locator.width() / np.sqrt(8 * len(dots)), 1, 3))
        paint_dots(painter, dots, faded(theme.line, 0.6), size)
        if frame.done is not None:
            paint_dots(painter, dots[frame.done], theme.accent, size)
        if frame.errors is not None and frame.errors.any():
            # Where nearly all variables have some, only those with more than most stand out.
            paint_dots(
                painter, dots[frame.errors > np.median(frame.errors)], theme.wrong, size + 0.5
            )
        painter.setPen(pen(theme.ink, 1.5))
        painter.setBrush(QColor(theme.halo))
        painter.drawEllipse(QPointF(*dots[frame.focus]), 4.5, 4.5)


def _word(kind: str) -> str:
    return kind if kind.startswith(NEW) else LINK_LOOKS[kind].word


def _colour(kind: str, theme: Theme) -> str:
    return (
        theme.line
        if kind == UNLINKED
        else str(getattr(theme, LINK_LOOKS[kind.removeprefix(NEW)].colour))
    )


def framed_picture(frame: GraphFrame, area: QRectF, camera: Camera | None = None) -> GraphPicture:
    """A camera is the user's own, and always has its way."""
    if (
        camera is None
        and frame.closes_up
        and frame.focus is not None
        and is_unreadable(frame, area)
    ):
        return CloseUpPicture(frame, area)
    return GraphPicture(frame, area, camera)


def focus_of(picture: GraphPicture) -> int | None:
    return picture.frame.focus if isinstance(picture, CloseUpPicture) else None


def is_on_locator(picture: GraphPicture, point: QPointF) -> bool:
    return isinstance(picture, CloseUpPicture) and picture.locator.contains(point)


def paint_glide(
    painter: QPainter, theme: Theme, old: GraphPicture, new: GraphPicture, progress: float
) -> None:
    """One camera travels from the old picture to the new, while the one fades into the other."""
    share = eased(progress)
    if share == 1 or focus_of(old) == focus_of(new):
        new.paint(painter, theme)
        return
    start, end = old.camera, new.camera
    zoom = start.zoom * (end.zoom / start.zoom) ** share
    way = np.array([end.x - start.x, end.y - start.y])
    if focus_of(old) is None or focus_of(new) is None:
        # With the width of the view, so that the neighbourhood never leaves the screen.
        widths = 1 / start.zoom - 1 / end.zoom
        gone = (1 / start.zoom - 1 / zoom) / widths if abs(widths) > 1e-6 else share
    else:
        way *= min(_FARTHEST_GLIDE * new.area.width() / (zoom * np.linalg.norm(way) + 1e-9), 1)
        gone = share
    painter.save()
    painter.setClipRect(new.area, Qt.ClipOperation.IntersectClip)
    for picture, shift, presence in (old, gone * way, 1 - share), (new, (gone - 1) * way, share):
        # The whole is slow to draw from close by, so it shows only in its own half of the glide.
        is_whole = focus_of(picture) is None
        if (opacity := min(2 * presence - 0.8 * is_whole, 1)) > 0:
            camera = Camera(picture.camera.x + shift[0], picture.camera.y + shift[1], zoom)
            painter.setOpacity(opacity)
            if is_whole:
                picture.seen_by(camera, with_outlines=False).paint_structure(painter, theme)
            else:
                _paint_moved(painter, picture, camera, theme)
    painter.restore()
    new.paint_surround(painter, theme)


def _paint_moved(painter: QPainter, picture: GraphPicture, camera: Camera, theme: Theme) -> None:
    """As another camera sees it, without laying out its outlines and labels again."""
    middle, scale = picture.area.center(), camera.zoom / picture.camera.zoom
    shift = QPointF(picture.camera.x - camera.x, picture.camera.y - camera.y) * camera.zoom
    painter.save()
    painter.translate(middle * (1 - scale) + shift)
    painter.scale(scale, scale)
    picture.paint_structure(painter, theme)
    painter.restore()


def framed_figure(frame: GraphFrame, before: GraphFrame | None = None, glide: float = 1) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        new = framed_picture(frame, area)
        paint_glide(painter, theme, framed_picture(before, area) if before else new, new, glide)

    return paint
