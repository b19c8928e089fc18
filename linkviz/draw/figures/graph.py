"""The picture of a structure: outlines, links and variables."""

from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.figures.graph_legend import (
    ERRORS,
    FIXED_KEYS,
    legend_texts,
    outline_key,
    shades_errors,
)
from linkviz.draw.figures.graph_legend import legend_keys as legend_keys
from linkviz.draw.figures.graph_names import PRINTED_DISC, name_tag, paint_name, printed_radius
from linkviz.draw.figures.headlines import headline_room, paint_headlines
from linkviz.draw.primitives import block_labels
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    NO_PEN,
    Camera,
    Figure,
    above_legend,
    bounds,
    box,
    is_vector,
    key_places,
    paint_dots,
    paint_legend,
    text_width,
)
from linkviz.draw.primitives.hulls import (
    Hull,
    hulls_in_view,
    paint_hulls,
)
from linkviz.draw.primitives.links import LinkPainter
from linkviz.draw.primitives.theme import (
    LINK_LOOKS,
    SMALL,
    Theme,
    faded,
    ink_on,
    mixed,
    pen,
)
from linkviz.runtime.arrays import Floats, Ints, Link, as_links
from linkviz.runtime.words import count

RADIUS = 20.0  # of a variable, in the world's units
_LARGEST_FIT = 1.7  # the zoom at which a few variables stop growing to fill the view
_MOST_DISCS = 500  # past this, variables are dots
_LINK_REACH = 7.0  # pixels from a link within which the pointer is on it
_MOST_SEARCHED = 100_000  # links under the pointer; more would make it lag
_CROWD = 300  # links that can hide a smaller layer
_PAINT_ORDER = list(LINK_LOOKS)
_OUT_OF_SIGHT = -1e7
_DARKEST_SHADE, _DOT_SHADES = 0.9, 5
_LARGEST_PRINTED_FIT = 20.0  # no real limit, since a page is to be filled


class GraphPicture:
    """A frame placed in an area. It paints itself, and knows what lies under a point."""

    def __init__(self, frame: GraphFrame, area: QRectF, camera: Camera | None = None) -> None:
        self.frame, self._whole = frame, area
        self._keys = legend_texts(frame, area.width())
        self.area = self.label_area = above_legend(area, self._keys).adjusted(
            0, headline_room(area) * (frame.headlines is not None), 0, 0
        )
        self.layers = [
            layer for layer in frame.layers if LINK_LOOKS[layer.style].legend not in frame.hidden
        ]
        self._is_fitted = camera is None
        self._place(camera or fitted_camera(frame, self.area))

    def _place(self, camera: Camera, radius: float = 0) -> None:
        self.camera, self.points = camera, camera.to_screen(self.frame.positions, self.area)
        if self.frame.shown is not None:
            is_shown = np.isin(np.arange(len(self.points)), self.frame.shown)
            self.points[~is_shown] = _OUT_OF_SIGHT
        # Discs shrink more slowly than distances, so that their labels stay readable for longer,
        # but only within the room that each one has.
        world = bounds(self.frame.positions, 10 * RADIUS)
        room = np.sqrt(world.width() * world.height() / max(len(self.points), 1))
        enlarged = min(1.55 * RADIUS, 0.25 * float(room)) * camera.zoom
        self.radius = radius or max(RADIUS * camera.zoom, min(enlarged, 12), 1.4)
        self.links = LinkPainter(self.points, self.radius, self._whole.adjusted(-40, -40, 40, 40))

    def seen_by(self, camera: Camera, with_outlines: bool) -> Self:
        moved = copy(self)
        moved._place(camera)
        vars(moved).pop("hulls", None)
        if not with_outlines:
            moved.hulls = [[] for _ in self.frame.outlines]
        return moved

    def _for_print(self, theme: Theme) -> Self:
        """It fills its area, and its discs are sized by their names wherever there is room."""
        frame, printed = self.frame, copy(self)
        vars(printed).pop("hulls", None)
        if self._is_fitted:
            labels = [text for outlines in frame.outlines for text in outlines.labels[:99]]
            beside = max((text_width(text, SMALL, True) + 8 for text in labels), default=0)
            across, up = (beside, 2 * SMALL) if labels and theme.with_labels else (PRINTED_DISC, 4)
            world = bounds(frame.positions, RADIUS * (3.4 if labels else 2))
            room = self.area.adjusted(across, up, -across, -up)
            printed._place(Camera.fitting(world, room, _LARGEST_PRINTED_FIT))
        points = printed.points if frame.shown is None else printed.points[frame.shown]
        printed._place(printed.camera, printed_radius(frame.problem, points, printed.radius))
        return printed

    @cached_property
    def hulls(self) -> list[list[Hull]]:
        """For each of the frame's sets of outlines."""
        frame, hulls = self.frame, []
        for index, outlines in enumerate(frame.outlines):
            only = frame.outlined[index] if frame.outlined else None
            only = () if outline_key(frame, outlines) in frame.hidden else only
            lit = self._lit(index)
            hulls.append(hulls_in_view(outlines, self.points, self.radius, self.area, lit, only))
        return hulls

    def key_at(self, point: QPointF) -> str | None:
        """The entry of the legend under a point, if it can be switched off."""
        places = zip(self._keys, key_places(self._whole, self._keys), strict=True)
        return next(
            (key for key, at in places if at.contains(point) and key not in FIXED_KEYS), None
        )

    def _lit(self, index: int) -> frozenset[int]:
        return frozenset() if index else self.frame.lit_blocks

    def variable_at(self, point: QPointF, besides: frozenset[int] = frozenset()) -> int | None:
        distance = np.linalg.norm(self.points - point.toTuple(), axis=1)
        distance[list(besides)] = np.inf
        close = distance.min(initial=np.inf) <= max(self.radius + 1, 4)
        return int(distance.argmin()) if close else None

    def link_at(self, point: QPointF) -> Link | None:
        """Wrong links win over right ones that pass as close."""
        best, least = None, _LINK_REACH
        for layer in self.layers:
            links = self.links.visible(layer.links)
            if layer.opacity == 1 and 0 < len(links) < _MOST_SEARCHED:
                index, distance = self.links.nearest(links, point, layer.bows)
                distance -= 2 * (layer.style not in ("known", "new", "true", "found"))
                if distance < least:
                    best, least = (int(links[index].min()), int(links[index].max())), distance
        return best

    def blocks_at(self, point: QPointF) -> list[int]:
        """The blocks whose outlines hold a point, the one whose middle is nearest first."""
        around = [hull for hulls in self.hulls[:1] for hull in hulls if hull.path.contains(point)]
        around.sort(
            key=lambda hull: float(np.linalg.norm(hull.corners.mean(axis=0) - point.toTuple()))
        )
        return [hull.number for hull in around]

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.save()
        painter.setClipRect(self._whole, Qt.ClipOperation.IntersectClip)
        (self._for_print(theme) if theme.is_for_print else self).paint_structure(painter, theme)
        painter.restore()
        self.paint_surround(painter, theme)

    def paint_surround(self, painter: QPainter, theme: Theme) -> None:
        """What stands still while the camera moves."""
        if self.frame.with_legend:
            keys = legend_keys(self.frame, theme)
            paint_legend(painter, self._whole, keys, theme, self.frame.hidden)
        lines, opacity = self.frame.headlines or (), self.frame.truth_opacity
        paint_headlines(painter, self._whole, lines, opacity, theme)

    def paint_structure(self, painter: QPainter, theme: Theme) -> None:
        frame, opacity = self.frame, painter.opacity()
        painter.setOpacity(opacity * frame.truth_opacity)
        for index, (outlines, hulls) in enumerate(zip(frame.outlines, self.hulls, strict=True)):
            paint_hulls(painter, hulls, outlines, self.radius, self._lit(index), theme)
        painter.setOpacity(opacity)
        if frame.lit_link and (frame.shown is None or np.isin(frame.lit_link, frame.shown).all()):
            bows = all(layer.bows for layer in frame.layers)
            self.links.paint_glow(painter, as_links(frame.lit_link), bows, theme)
        # A crowd of wrong links must not hide the right ones, so large layers go first.
        for layer in sorted(
            self.layers,
            key=lambda layer: (-(len(layer.links) // _CROWD), _PAINT_ORDER.index(layer.style)),
        ):
            self.links.paint(painter, layer, theme)
        self._paint_variables(painter, theme)
        size = SMALL if theme.is_for_print else block_labels.label_size(self.radius)
        painter.setOpacity(opacity * frame.truth_opacity)
        for index, outlines in enumerate(frame.outlines if theme.with_labels else ()):
            places = self.label_places(index, size)
            block_labels.paint_labels(painter, places, self.hulls[index], outlines, size, theme)
            # Labels that are all alike are in the legend.
            missing = len(self.hulls[index]) - len(places)
            if theme.takes_omission and missing and len(set(outlines.labels)) > 1:
                theme.takes_omission(f"the labels of {count(missing, 'block')}")
        painter.setOpacity(opacity)

    def label_places(self, index: int, size: int) -> dict[int, QRectF]:
        """By block, for one of the frame's sets of outlines, in type of some size."""
        hulls, outlines = self.hulls[index], self.frame.outlines[index]
        if self.radius < block_labels.LEAST_LABELLED or not hulls or not outlines.labels:
            return {}
        shown = self._in_view()
        obstacles = [block_labels.disc_boxes(self.points[shown], self.radius)]
        for variable in shown.tolist() if self.frame.problem.names else ():
            if tag := name_tag(self.frame.problem, variable, self.points, self.radius):
                obstacles.append(np.array([[*tag.center().toTuple(), *(tag.size() / 2).toTuple()]]))
        others = [hull for at, some in enumerate(self.hulls) if at != index for hull in some]
        return block_labels.label_places(
            hulls, outlines, np.vstack(obstacles), size, self.label_area, others
        )

    @cached_property
    def _shades(self) -> Floats | None:
        """By variable, from 0 to 1: its wrong links, between the fewest and the most."""
        errors = self.frame.errors
        if errors is None or not shades_errors(self.frame) or ERRORS in self.frame.hidden:
            return None
        return (errors - int(errors.min())) / float(np.ptp(errors))

    def _in_view(self) -> Ints:
        reach = 2 * self.radius
        area = self.area.adjusted(-reach, -reach, reach, reach)
        inside = (self.points > area.topLeft().toTuple()) & (
            self.points < area.bottomRight().toTuple()
        )
        return np.flatnonzero(inside.all(axis=1))

    def _paint_variables(self, painter: QPainter, theme: Theme) -> None:
        frame, radius, shown = self.frame, self.radius, self._in_view()
        members = {v for number in frame.lit_blocks for v in frame.outlines[0].members[number]}
        for variable in (
            shown[frame.converged[shown]].tolist() if frame.converged is not None else ()
        ):
            x, y = self.points[variable].tolist()
            side = 2.3 * radius + 3
            painter.fillRect(box(x, y, side, side), faded(theme.odd, 0.6))
        if frame.from_donor is not None:
            painter.setPen(NO_PEN)
            painter.setBrush(faded(theme.accent, 0.75))
            for x, y in self.points[shown[frame.from_donor[shown]]].tolist():
                painter.drawEllipse(QPointF(x, y), 1.3 * radius + 1, 1.3 * radius + 1)
        if frame.active is not None:
            painter.setPen(NO_PEN)
            painter.setBrush(faded(theme.halo, 0.55))
            halo = max(1.5 * radius, 9)
            painter.drawEllipse(QPointF(*self.points[frame.active]), halo, halo)
        if len(shown) > _MOST_DISCS and not is_vector(painter):
            filled = frame.done if frame.bits is None else frame.bits > 0
            size = min(2 * radius, 9)
            paint_dots(painter, self.points[shown], theme.muted, size)
            if filled is not None:
                paint_dots(painter, self.points[shown[filled[shown]]], theme.accent, size)
            if self._shades is not None:
                levels = np.ceil(self._shades[shown] * _DOT_SHADES)
                for level in range(1, _DOT_SHADES + 1):
                    colour = mixed(theme.wrong, theme.paper, 0.3 + 0.7 * level / _DOT_SHADES)
                    paint_dots(painter, self.points[shown[levels == level]], colour, size + level)
            paint_dots(painter, self.points[sorted(frame.selected | members)], theme.halo, size + 2)
            return
        for variable in shown.tolist():
            self._paint_variable(painter, variable, variable in members, theme)

    def _paint_variable(
        self, painter: QPainter, variable: int, is_member: bool, theme: Theme
    ) -> None:
        frame, radius = self.frame, self.radius
        x, y = self.points[variable].tolist()
        dimmed = frame.dimmed is not None and frame.dimmed[variable]
        fill = QColor(
            theme.done if frame.done is not None and frame.done[variable] else theme.paper
        )
        if self._shades is not None:
            fill = mixed(theme.wrong, theme.paper, _DARKEST_SHADE * self._shades[variable])
        if frame.bits is not None and frame.bits[variable]:
            fill = QColor(theme.ink)
        ink = faded(theme.ink, 0.35) if dimmed else ink_on(fill)
        if variable in frame.selected:
            painter.setPen(pen(theme.accent, max(radius / 6, 2)))
            painter.setBrush(NO_BRUSH)
            painter.drawEllipse(QPointF(x, y), 1.2 * radius + 1, 1.2 * radius + 1)
        rim = max(radius / 12, 0.6 if theme.is_for_print else 1) * (1.9 if is_member else 1)
        painter.setPen(
            pen(
                faded(theme.ink, 0.3 if dimmed else 1 if radius > 5 or theme.is_for_print else 0.6),
                rim,
            )
        )
        painter.setBrush(QColor(theme.paper) if dimmed else fill)
        painter.drawEllipse(QPointF(x, y), radius, radius)
        if variable in frame.pinned:
            painter.setBrush(QColor(theme.halo))
            painter.drawEllipse(
                QPointF(x + 0.72 * radius, y - 0.72 * radius), radius / 4, radius / 4
            )
        paint_name(painter, frame.problem, variable, self.points, radius, ink, theme)


def fitted_camera(frame: GraphFrame, area: QRectF) -> Camera:
    has_labels = any(len(outlines.labels) for outlines in frame.outlines)
    has_labels |= frame.headlines is not None  # so that revealing them moves nothing
    world = bounds(frame.positions, RADIUS * (3.4 if has_labels else 2.4))
    pad = 14 if has_labels else 4
    return Camera.fitting(world, area.adjusted(pad, pad, -pad, -pad), _LARGEST_FIT)


def graph_figure(frame: GraphFrame) -> Figure:
    return lambda painter, area, theme: GraphPicture(frame, area).paint(painter, theme)
