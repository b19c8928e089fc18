"""Axes of numbers, for charts, the plot of a sub-function and the dendrogram."""

import re
from dataclasses import dataclass
from math import ceil, floor, inf, log10

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.figure import RIGHT, box, label_stride, text_width, write
from linkviz.draw.primitives.theme import SMALL, Theme, pen

ROOM_BELOW = 40  # for an axis with its numbers and its title
_TICK, _TITLE = 4, 18  # pixels
_UPRIGHT_PITCH = 28  # the least pixels between the numbers of an upright axis: two lines of text
_LARGEST_POWER = 300  # of ten, within what a float holds


@dataclass(frozen=True)
class Axis:
    """`low` and `high` are the values at its ends or, if it `is_log`, their logarithms."""

    low: float
    high: float
    title: str = ""
    is_log: bool = False
    is_whole: bool = False  # its values are counts
    is_brief: bool = False  # thousands as k, where there is little room
    ceiling: float = inf  # there are no ticks above it
    has_scale: bool = True

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def ticks(self, labels: float) -> dict[float, str]:
        """Round values, with text for about so many of them at the most."""
        if not self.has_scale:
            return {}
        low, high = sorted((self.low, self.high))
        if not self.is_log:
            ticks = {value: _text(value) for value in self._round_values(low, high, labels)}
        elif max(-low, high) > _LARGEST_POWER:
            ticks = {}
        elif high - low < 1:  # within one decade, there would be too few of its digits
            ticks = {log10(v): _text(v) for v in self._round_values(10**low, 10**high, labels / 2)}
        else:
            per_decade = labels / (high - low)
            written = (1, 2, 5) if per_decade >= 3 else (1,)
            ticks = {
                power + log10(digit): _text(digit * 10.0**power) * (digit in written)
                for power in range(floor(low), ceil(high) + 1, label_stride(per_decade, 1))
                for digit in (range(1, 10) if per_decade >= 1 else written)
            }
        if self.is_brief:
            ticks = {
                at: re.sub(",000$", "k", re.sub(",000,000$", "M", text))
                for at, text in ticks.items()
            }
        return {at: text for at, text in ticks.items() if low <= at <= min(high, self.ceiling)}

    def _round_values(self, low: float, high: float, most: float) -> list[float]:
        span = (high - low) or 1
        unit = 10.0 ** floor(log10(span) - 2)
        step = max(unit * label_stride(max(most, 1) * unit / span, 1), self.is_whole)
        return [number * step for number in range(ceil(low / step), floor(high / step) + 1)]

    def upright_ticks(self, length: float) -> dict[float, str]:
        return self.ticks(length / _UPRIGHT_PITCH)

    def room_beside(self, length: float) -> float:
        """The width that it needs as an upright axis."""
        texts = self.upright_ticks(length).values()
        widest = max((text_width(text, SMALL) for text in texts), default=0)
        return widest + 2 * _TICK + _TITLE * bool(self.title) + 4


def room_below(has_scale: bool) -> float:
    return ROOM_BELOW if has_scale else _TITLE + _TICK


def _text(value: float) -> str:
    return f"{value:,.10g}".replace("-", "−")


def paint_x_axis(painter: QPainter, plot: QRectF, axis: Axis, theme: Theme) -> None:
    """Along the bottom of a plot."""
    widest = max((text_width(text, SMALL) for text in axis.ticks(4).values()), default=0)
    room, y = 1.5 * widest + 24, plot.bottom()
    painter.setPen(pen(theme.line))
    painter.drawLine(plot.bottomLeft(), plot.bottomRight())
    for value, text in axis.ticks(plot.width() / room).items():
        x = plot.left() + axis.share(value) * plot.width()
        painter.setPen(pen(theme.line))
        painter.drawLine(QLineF(x, y, x, y + (_TICK if text else _TICK / 2)))
        write(painter, box(x, y + _TICK + 8, 2 * room, 16), text, theme.muted, SMALL)
    title = box(
        plot.center().x(), y + room_below(axis.has_scale) - _TITLE / 2, plot.width() + 40, _TITLE
    )
    write(painter, title, axis.title, theme.ink, SMALL + 1)


def paint_y_axis(painter: QPainter, plot: QRectF, axis: Axis, theme: Theme) -> None:
    """Along the left of a plot."""
    room, x = axis.room_beside(plot.height()), plot.left()
    painter.setPen(pen(theme.line))
    painter.drawLine(plot.topLeft(), plot.bottomLeft())
    for value, text in axis.upright_ticks(plot.height()).items():
        y = plot.bottom() - axis.share(value) * plot.height()
        painter.setPen(pen(theme.line))
        painter.drawLine(QLineF(x - (_TICK if text else _TICK / 2), y, x, y))
        label = QRectF(x - room, y - 8, room - _TICK - 3, 16)
        write(painter, label, text, theme.muted, SMALL, RIGHT)
    painter.save()
    painter.translate(x - room + _TITLE / 2, plot.center().y())
    painter.rotate(-90)
    write(painter, box(0, 0, plot.height() + 40, _TITLE), axis.title, theme.ink, SMALL + 1)
    painter.restore()
