"""A run's weights: their histogram by true and other pairs, and the precision–recall curve."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.weighing import Profile
from linkviz.draw.primitives.axes import Axis, paint_x_axis, paint_y_axis
from linkviz.draw.primitives.figure import LEFT, NO_BRUSH, Figure, path_through, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.runtime.words import count

_CAPTION = 18  # the height of the line that names each side of the histogram
_CURVE_POINTS = 600  # more than it has pixels


def histogram_plot(area: QRectF) -> QRectF:
    return area.adjusted(16, 4, -16, -42)


def histogram_figure(
    profile: Profile, threshold: float | None, name: str, true_word: str
) -> Figure:
    """True links stand above the line and other pairs hang below it, on a logarithmic scale."""
    axis = Axis(profile.edges[0], profile.edges[-1], name[:1].upper() + name[1:])
    has_truth = bool(len(profile.true_links))

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        plot = histogram_plot(area)
        base, width = (
            plot.center().y() if has_truth else plot.bottom(),
            plot.width() / len(profile.true_bars),
        )
        reach, tallest = (
            base - plot.top() - 20,
            np.log1p(max(profile.true_bars.max(), profile.false_bars.max(), 1)),
        )
        at = plot.left() + plot.width() * min(max(axis.share(threshold or 0), 0), 1)
        if threshold is not None:
            painter.fillRect(
                QRectF(QPointF(at, plot.top()), plot.bottomRight()), faded(theme.accent, 0.08)
            )
        sides = [(profile.false_bars, -1, theme.line, "pair")]
        if has_truth:
            sides = [
                (profile.true_bars, -1, theme.accent, f"{true_word} link"),
                (profile.false_bars, 1, theme.wrong, "other pair"),
            ]
        for bars, down, colour, noun in sides:
            for number, height in enumerate((np.log1p(bars) / tallest * reach).tolist()):
                bar = QRectF(plot.left() + number * width, base, width - 1, down * height)
                painter.fillRect(bar.normalized(), QColor(colour))
            top = plot.top() if down < 0 else plot.bottom() - _CAPTION
            line = QRectF(plot.left(), top, plot.width(), _CAPTION)
            write(
                painter,
                line,
                f"{count(int(bars.sum()), noun)}, on a log scale",
                colour,
                SMALL,
                LEFT,
                bold=True,
            )
        painter.setPen(pen(theme.line))
        painter.drawLine(QLineF(plot.left(), base, plot.right(), base))
        paint_x_axis(painter, plot, axis, theme)
        if threshold is not None:
            painter.setPen(pen(theme.ink, 2))
            bottom = plot.bottom() - _CAPTION * has_truth
            painter.drawLine(QLineF(at, plot.top() + _CAPTION, at, bottom))

    return paint


def curve_figure(profile: Profile, recall: float, precision: float) -> Figure:
    """With a dot where the links in view stand."""
    kept = np.unique(np.linspace(0, len(profile.recall) - 1, _CURVE_POINTS).astype(int))
    # As steps, whose area is the average precision.
    x, y = np.append(0, profile.recall[kept]).repeat(2)[1:-1], profile.precision[kept].repeat(2)

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        upright = Axis(0, 1, "Precision")
        plot = area.adjusted(upright.room_beside(area.height()), 10, -14, -42)
        paint_x_axis(painter, plot, Axis(0, 1, "Recall"), theme)
        paint_y_axis(painter, plot, upright, theme)
        painter.setPen(pen(theme.accent, 2.2))
        painter.setBrush(NO_BRUSH)
        painter.drawPath(
            path_through(plot.left() + x * plot.width(), plot.bottom() - y * plot.height(), len(x))
        )
        painter.setPen(pen(theme.ink, 1.5))
        painter.setBrush(QColor(theme.halo))
        dot = QPointF(
            plot.left() + recall * plot.width(), plot.bottom() - precision * plot.height()
        )
        painter.drawEllipse(dot, 5.5, 5.5)

    return paint
