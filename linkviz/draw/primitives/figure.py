"""What all painters share: the shape of a figure, text, legends and a camera."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPaintDevice, QPainter, QPainterPath

from linkviz.draw.primitives.theme import BODY, SMALL, Theme, font, pen
from linkviz.runtime.arrays import Floats

# A figure paints itself into any rectangle, on the screen or into a file.
Figure = Callable[[QPainter, QRectF, Theme], None]
# A legend entry: its text, and what paints its sample.
Key = tuple[str, Callable[[QPainter, QRectF], None]]

CENTRE = Qt.AlignmentFlag.AlignCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
NO_PEN, NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush

_KEY_HEIGHT, _SAMPLE_WIDTH = 20, 24


class StagePainter(QPainter):
    """With it, no type comes out smaller than SMALL does at the stage's scale."""

    def __init__(self, device: QPaintDevice, scale: float) -> None:
        super().__init__(device)
        self.least_pixels = SMALL * scale


def least_size(painter: QPainter) -> int:
    """The smallest type that a painter takes, as it is scaled now."""
    if not isinstance(painter, StagePainter):
        return 0
    return ceil(painter.least_pixels / sqrt(abs(painter.transform().determinant())) - 1e-6)


@contextmanager
def magnified(painter: QPainter, area: QRectF, factor: float) -> Iterator[QRectF]:
    """Paint into the area that this gives, and it comes out so much larger in the one given."""
    painter.save()
    painter.translate(area.topLeft())
    painter.scale(factor, factor)
    yield QRectF(0, 0, area.width() / factor, area.height() / factor)
    painter.restore()


@lru_cache(maxsize=4096)
def text_width(text: str, size: int = BODY, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def wrapped(text: str, width: float, size: int = BODY, bold: bool = False) -> list[str]:
    """Its lines, broken between words."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def write(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: QColor | str,
    size: int = BODY,
    align: Qt.AlignmentFlag = CENTRE,
    bold: bool = False,
) -> None:
    """One line of plain text, cut short if it is too long.

    Type that is too small for the stage grows there or, if it has no room to, is left out.
    """
    if size < (least := least_size(painter)):
        size = least
        if size > area.height() or text_width(text, size, bold) > area.width() + 0.5:
            return
    if text_width(text, size, bold) > area.width() + 0.5:
        text = QFontMetricsF(font(size, bold)).elidedText(
            text, Qt.TextElideMode.ElideRight, area.width()
        )
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(area, align | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, text)


def write_wrapped(
    painter: QPainter,
    area: QRectF,
    text: str,
    colour: QColor | str,
    size: int = BODY,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    painter.setFont(font(max(size, least_size(painter))))
    painter.setPen(QColor(colour))
    painter.drawText(area, align | Qt.TextFlag.TextWordWrap, text)


def write_variable(
    painter: QPainter,
    area: QRectF,
    name: str,
    colour: QColor | str,
    size: int,
    bold: bool = False,
    last: int = 0,
) -> None:
    """A variable's name, centred and shrunk to fit. s12 gets its number as a subscript.

    On stage it shrinks only so far. Then s12 becomes 12, and then it is left out. So that all
    look alike, a name loses its s as soon as that of the `last` variable does.
    """
    least = least_size(painter)
    if not (name[:1] == "s" and name[1:].isdecimal()):
        fitting = int(size * area.width() / max(text_width(name, size, bold), 1))
        write(painter, area, name, colour, max(min(size, fitting), min(size, 9), least), bold=bold)
        return
    wanted = text_width("s", size, bold) + 0.8 * text_width(name[1:], size, bold)
    size = max(min(size, int(size * area.width() / wanted)), least)
    small = max(round(0.8 * size), least)
    stem, number = text_width("s", size, bold), text_width(name[1:], small, bold)
    if least and stem + max(number, text_width(str(last), least, bold)) > area.width() + 1:
        if number <= area.width() + 2:
            write(painter, area.adjusted(-1, 0, 1, 0), name[1:], colour, small, bold=bold)
        return
    left = area.center().x() - (stem + number) / 2
    painter.setPen(QColor(colour))
    painter.setFont(font(size, bold))
    painter.drawText(QPointF(left, area.center().y() + 0.2 * size), "s")
    painter.setFont(font(small, bold))
    painter.drawText(QPointF(left + stem, area.center().y() + 0.42 * size), name[1:])


def signed(value: float, digits: int = 3) -> str:
    whole = float(value).is_integer() and abs(value) < 1e6
    return (f"{value + 0.0:.0f}" if whole else f"{value:.{digits}g}").replace("-", "−")


def box(x: float, y: float, width: float, height: float) -> QRectF:
    """A rectangle by its centre."""
    return QRectF(x - width / 2, y - height / 2, width, height)


def strip(area: QRectF, height: float) -> tuple[QRectF, QRectF]:
    """A strip off the top of an area, and the rest."""
    top = QRectF(area.left(), area.top(), area.width(), height)
    return top, area.adjusted(0, height, 0, 0)


def message(text: str) -> Figure:
    """What a panel says while it has nothing to show."""

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        write_wrapped(painter, area.adjusted(20, 8, -20, -8), text, theme.muted)

    return paint


def swatch(colour: QColor | str) -> Callable[[QPainter, QRectF], None]:
    return lambda painter, area: painter.fillRect(
        box(area.right() - 6, area.center().y(), 12, 12), QColor(colour)
    )


def _key_rows(texts: Sequence[str], width: float) -> list[list[tuple[int, float]]]:
    rows: list[list[tuple[int, float]]] = []
    for index, text in enumerate(texts):
        needed = _SAMPLE_WIDTH + 16 + text_width(text, SMALL)
        if not rows or sum(taken for _, taken in rows[-1]) + needed > width:
            rows.append([])
        rows[-1].append((index, needed))
    return rows


def keys_on_stage(texts: Sequence[str], width: float) -> list[str]:
    """The first keys of a legend, as many as fit in two rows."""
    return [texts[index] for row in _key_rows(texts, width)[:2] for index, _ in row]


def above_legend(area: QRectF, texts: Sequence[str]) -> QRectF:
    rows = len(_key_rows(texts, area.width()))
    return area.adjusted(0, 0, 0, -rows * _KEY_HEIGHT - 6 * bool(rows))


def key_places(area: QRectF, texts: Sequence[str]) -> list[QRectF]:
    """In centred rows along the bottom of the area."""
    places, top = [], above_legend(area, texts).bottom() + 2
    for row in _key_rows(texts, area.width()):
        left = area.center().x() - sum(width for _, width in row) / 2 + 5
        for _, width in row:
            places.append(QRectF(left, top, width, _KEY_HEIGHT))
            left += width
        top += _KEY_HEIGHT
    return places


def paint_legend(
    painter: QPainter, area: QRectF, keys: Sequence[Key], theme: Theme, off: Collection[str] = ()
) -> None:
    """The keys that are `off` are pale, and struck through."""
    if theme.with_legend and theme.takes_legend:
        theme.takes_legend([key for key in keys if key[0] not in off])
    if theme.takes_legend or not theme.with_legend:
        return
    texts = [text for text, _ in keys]
    if theme.is_for_projector:
        texts = keys_on_stage(texts, area.width())
    top = above_legend(area, texts).height() + 2
    painter.fillRect(area.adjusted(0, top, 0, 0), QColor(theme.paper))
    for (text, paint_sample), place in zip(keys, key_places(area, texts), strict=False):
        painter.save()
        painter.setOpacity(0.4 if text in off else 1)
        paint_sample(painter, QRectF(place.left(), place.top(), _SAMPLE_WIDTH, _KEY_HEIGHT))
        label = place.translated(_SAMPLE_WIDTH + 6, 0)
        write(painter, label, text, theme.muted, SMALL, LEFT)
        if text in off:
            line = QRectF(label.left(), label.center().y(), text_width(text, SMALL), 1.2)
            painter.fillRect(line, QColor(theme.ink))
        painter.restore()


def paint_dots(painter: QPainter, points: Floats, colour: QColor | str, size: float) -> None:
    """Thousands of small squares in one call."""
    dot = pen(colour, size)
    dot.setCapStyle(Qt.PenCapStyle.SquareCap)
    painter.save()
    painter.setPen(dot)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawPointsNp(*np.ascontiguousarray(points.T))
    painter.restore()


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != painter.paintEngine().Type.Raster


def path_through(x: Floats, y: Floats, run: int) -> QPainterPath:
    """Many separate lines of `run` points each, built without a loop in Python."""
    import pyqtgraph

    joined = (np.arange(1, len(x) + 1) % run != 0).astype(np.int32)
    path: QPainterPath = pyqtgraph.arrayToQPath(x, y, joined, finiteCheck=False)
    return path


def label_stride(pitch: float, room: float) -> int:
    """Label every nth of some things `pitch` apart, with n round and large enough for `room`."""
    needed = ceil(room / max(pitch, 1e-9))
    return next(int(m * 10**p) for p in range(12) for m in (1, 2, 5) if m * 10**p >= needed)


def eased(share: float) -> float:
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Camera:
    """Shows the world's point (x, y) at the centre of an area."""

    x: float
    y: float
    zoom: float

    @classmethod
    def fitting(cls, world: QRectF, area: QRectF, most: float) -> Camera:
        zoom = min(
            area.width() / max(world.width(), 1e-9), area.height() / max(world.height(), 1e-9)
        )
        return cls(world.center().x(), world.center().y(), min(max(zoom, 1e-6), most))

    def window(self, area: QRectF) -> QRectF:
        """The part of the world that is in view."""
        return box(self.x, self.y, area.width() / self.zoom, area.height() / self.zoom)

    def to_screen(self, points: Floats, area: QRectF) -> Floats:
        screen: Floats = (points - (self.x, self.y)) * self.zoom + area.center().toTuple()
        return screen

    def to_world(self, point: QPointF, area: QRectF) -> QPointF:
        return (point - area.center()) / self.zoom + QPointF(self.x, self.y)


def bounds(points: Floats, margin: float) -> QRectF:
    by_axis = np.ascontiguousarray(points.T)  # which NumPy reduces ten times as fast
    low, high = (by_axis.min(axis=1), by_axis.max(axis=1)) if len(points) else np.zeros((2, 2))
    return QRectF(QPointF(*(low - margin)), QPointF(*(high + margin)))
