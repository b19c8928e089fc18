"""Painting links: a few as styled curves, or thousands as hairlines in one call."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from linkviz.draw.primitives.figure import NO_BRUSH, Key, path_through
from linkviz.draw.primitives.hulls import distance_to_segments
from linkviz.draw.primitives.theme import LINK_LOOKS, Theme, faded, pen
from linkviz.runtime.arrays import Floats, Links

_MOST_STYLED = 260  # wide, dashed lines are slow
# The length of a layer's links over the picture's area. Its ink is thinned to keep under the first,
# and past the second a sample stands for the rest, since fainter lines would round to nothing.
_MOST_INK, _MOST_COVER = 0.11, 1.2
_ROOM_FOR_A_MARK = 2500  # square pixels; closer crosses would hide the links
_MOST_OBSTACLES = 250  # variables in view; bowing weighs each against every link
_LEAST_OBSTACLE = 5  # pixels of radius; a smaller disc hides nothing of a link
_INK_IN_PRINT = 3.5  # times as much, since a hairline on paper is so much finer
_GOLDEN_RATIO = (5**0.5 - 1) / 2
_FAINTEST = 0.02  # an opacity below this cannot be seen


class Layer(NamedTuple):
    style: str  # of the theme's LINK_LOOKS
    links: Links  # each grows from its first end
    grown: float = 1.0
    opacity: float = 1.0
    keyed: bool = True  # whether the legend lists it
    thickness: float = 1.0
    is_effect: bool = False  # over links that another layer has, or that are going
    is_new: bool = False  # in this step, for a style that also has older links
    bows: bool = True  # around the variables in a link's way


class LinkPainter:
    def __init__(self, points: Floats, radius: float, area: QRectF) -> None:
        self._points, self._radius = points, radius
        self._thickness = min(max(radius / 18, 0.45), 1.5)
        x, y = points.T
        # Cohen and Sutherland's codes: a link is out of sight if both ends are off the same side.
        self._off = (
            (x < area.left())
            | (x > area.right()) << 1
            | (y < area.top()) << 2
            | (y > area.bottom()) << 3
        )
        self._obstacles = points[self._off == 0]
        in_view = self._off == 0
        width, height = (np.ptp(along[in_view]) + 100 if in_view.any() else 100 for along in (x, y))
        self._area = float(width * height)  # that the links have to share

    def visible(self, links: Links) -> Links:
        return np.compress(self._off[links[:, 0]] & self._off[links[:, 1]] == 0, links, axis=0)

    def middles(self, links: Links, bows: bool = True) -> Floats:
        """The middle of each link. One that would run through a variable bows around it."""
        starts, ends = self._points[links[:, 0]], self._points[links[:, 1]]
        middles = (starts + ends) / 2
        can_bow = self._radius >= _LEAST_OBSTACLE and 2 < len(self._obstacles) < _MOST_OBSTACLES
        if len(links) > _MOST_STYLED or not (bows and can_bow):
            return middles
        distance = distance_to_segments(self._obstacles, starts, ends)
        blocked = (distance < 0.75 * self._radius).sum(axis=0) > (self._off[links] == 0).sum(axis=1)
        along = (ends - starts) * np.sign(links[:, 1] - links[:, 0])[:, None]
        normal = along[:, ::-1] * [1, -1] / (np.linalg.norm(along, axis=1, keepdims=True) + 1e-9)
        outward = np.where(
            ((middles - self._obstacles.mean(axis=0)) * normal).sum(axis=1) < -1, -1, 1
        )
        bow = 1.3 * self._radius + 0.035 * np.linalg.norm(along, axis=1)
        bowed: Floats = middles + normal * (blocked * outward * bow)[:, None]
        return bowed

    def nearest(self, links: Links, point: QPointF, bows: bool) -> tuple[int, float]:
        """Which of some links passes closest to a point, and how close."""
        here, middles = np.array([point.toTuple()]), self.middles(links, bows)
        halves = [distance_to_segments(here, self._points[ends], middles)[0] for ends in links.T]
        distance = np.minimum(*halves) + 0.01 * np.linalg.norm(middles - here, axis=1)
        return int(distance.argmin()), float(distance.min())

    def paint(self, painter: QPainter, layer: Layer, theme: Theme) -> None:
        links = self.visible(layer.links)
        if not len(links) or layer.opacity < _FAINTEST or not layer.grown:
            return
        crowding = (
            min(max(60 / len(links), 0.3), 1) ** 0.5 if len(links) > 3 * len(self._obstacles) else 1
        )
        style = theme.link_pen(layer.style, self._thickness * layer.thickness * crowding)
        style.setColor(faded(style.color(), layer.opacity))
        starts, ends = self._points[links[:, 0]], self._points[links[:, 1]]
        painter.setBrush(NO_BRUSH)
        if len(links) <= _MOST_STYLED:
            middles = self.middles(links, layer.bows)
            painter.setPen(style)
            for start, middle, end in zip(starts, middles, ends, strict=True):
                painter.drawPath(_curve(start, middle, end, layer.grown))
        else:
            middles = (starts + ends) / 2
            self._paint_hairlines(
                painter, layer, starts, starts + (ends - starts) * layer.grown, theme
            )
        mark = LINK_LOOKS[layer.style].mark
        if mark and layer.grown > 0.6 and len(links) <= self._area / _ROOM_FOR_A_MARK:
            size = 4.5 * max(self._thickness * min(layer.thickness, 1), 0.7)
            paint_marks(painter, layer.style, middles, size, theme)

    def paint_glow(self, painter: QPainter, link: Links, bows: bool, theme: Theme) -> None:
        painter.setPen(pen(faded(theme.halo, 0.6), 6 + 5 * self._thickness))
        painter.setBrush(NO_BRUSH)
        start, end = self._points[link[0]]
        painter.drawPath(_curve(start, self.middles(link, bows)[0], end, 1))

    def _paint_hairlines(
        self, painter: QPainter, layer: Layer, starts: Floats, ends: Floats, theme: Theme
    ) -> None:
        cover = np.minimum(np.hypot(*(ends - starts).T), 2000).sum() / self._area
        x, y = np.stack([starts, ends], axis=1).transpose(2, 0, 1)
        if cover > _MOST_COVER:
            # Every nth link of a regular structure would make a moiré, and so would lines that all
            # meet in the middles of their discs. So the sample and its ends are scattered.
            kept = np.arange(len(x)) * _GOLDEN_RATIO % 1 < _MOST_COVER / cover
            turns = np.exp(2j * np.pi * _GOLDEN_RATIO * np.arange(2 * kept.sum()) ** 1.5)
            x, y = (
                x[kept].ravel() + self._radius * turns.real,
                y[kept].ravel() + self._radius * turns.imag,
            )
        look = LINK_LOOKS[layer.style]
        ink = _MOST_INK * (_INK_IN_PRINT if theme.is_for_print else 1)
        opacity = min(ink / max(min(cover, _MOST_COVER), 1e-9), 1) ** 0.8
        hairline = pen(
            faded(getattr(theme, look.colour), opacity * layer.opacity),
            1,
            [1, 3] if layer.style == "missed" else None,
        )
        hairline.setCosmetic(True)
        painter.setPen(hairline)
        painter.drawPath(path_through(x.ravel(), y.ravel(), run=2))


def paint_marks(painter: QPainter, style: str, middles: Floats, size: float, theme: Theme) -> None:
    look = LINK_LOOKS[style]
    painter.setPen(pen(getattr(theme, look.colour), 0.48 * size))
    painter.setBrush(faded(theme.paper, 1))
    for x, y in middles.tolist():
        if look.mark == "cross":
            painter.drawLines([QLineF(x - size, y - s, x + size, y + s) for s in (size, -size)])
        elif look.mark == "ring":
            painter.drawEllipse(QPointF(x, y), size, size)


def link_key(style: str, theme: Theme) -> Key:
    def sample(painter: QPainter, area: QRectF) -> None:
        y = area.center().y()
        painter.setPen(theme.link_pen(style))
        painter.drawLine(QLineF(area.left(), y, area.right(), y))
        paint_marks(painter, style, np.array([area.center().toTuple()]), 4, theme)

    return LINK_LOOKS[style].legend, sample


def _curve(start: Floats, middle: Floats, end: Floats, grown: float) -> QPainterPath:
    """The first part of the parabola through three points."""
    a, m, b = complex(*start), complex(*middle), complex(*end)
    control = 2 * m - (a + b) / 2
    handle = a + (control - a) * grown
    tip = handle + (control + (b - control) * grown - handle) * grown
    path = QPainterPath(QPointF(a.real, a.imag))
    if abs(control - m) < 0.5:
        path.lineTo(tip.real, tip.imag)
    else:
        path.quadTo(handle.real, handle.imag, tip.real, tip.imag)
    return path
