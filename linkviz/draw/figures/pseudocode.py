"""A method in a few lines, with the line that is being carried out."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from linkviz.draw.primitives.figure import LEFT, Figure, strip, write, write_wrapped
from linkviz.draw.primitives.theme import SMALL, Theme, faded, font


def pseudocode_figure(lines: Sequence[str], current: int) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        painter.fillRect(area, QColor(theme.panel))
        for number, text in enumerate(lines):
            indent, text = 28 if text.startswith(" ") else 17, text.strip()
            room = QRectF(0, 0, area.width() - indent, 100)
            height = (
                QFontMetricsF(font(SMALL))
                .boundingRect(room, Qt.TextFlag.TextWordWrap, text)
                .height()
            )
            line, area = strip(area, height + 5)
            if number == current:
                painter.fillRect(line, faded(theme.halo, 0.35))
            write(
                painter,
                QRectF(line.left() + 3, line.top() + 2, 12, 15),
                str(number + 1),
                theme.muted,
                11,
                LEFT,
            )
            colour = theme.ink if number == current else theme.muted
            write_wrapped(painter, line.adjusted(indent, 0, 0, 0), text, colour, SMALL, LEFT)

    return paint
