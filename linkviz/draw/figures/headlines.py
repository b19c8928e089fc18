"""One or two short lines above a graph: side by side or, in a narrow area, one below the other."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.figure import text_width, write
from linkviz.draw.primitives.theme import LARGE, Theme, faded

_LINE = 25  # its height
_WIDE = 760  # enough for two side by side


class Headline(NamedTuple):
    text: str
    colour: str  # a field of the theme


def headline_room(area: QRectF) -> int:
    """It does not depend on the lines, so that the graph stands still as they come."""
    return _LINE * (1 if area.width() >= _WIDE else 2)


def paint_headlines(
    painter: QPainter, area: QRectF, lines: Sequence[Headline], opacity: float, theme: Theme
) -> None:
    columns = len(lines) if area.width() >= _WIDE else 1
    width = min(area.width(), 1.2 * _WIDE) / max(columns, 1)
    for index, (text, role) in enumerate(lines):
        row, column = divmod(index, columns)
        left = area.center().x() + (column - columns / 2) * width
        place = QRectF(left, area.top() + 6 + row * _LINE, width, _LINE)
        size = min(LARGE, int(LARGE * (width - 8) / text_width(text, LARGE, True)))
        write(painter, place, text, faded(getattr(theme, role), opacity), size, bold=True)
