"""Painters that see all that a figure paints, so that no figure needs to know of them."""

from math import inf, sqrt
from typing import Any

from PySide6.QtGui import QBrush, QColor, QImage, QPaintDevice, QPainter, QPen

from linkviz.draw.primitives.theme import Theme, grey


class GreyPainter(QPainter):
    """Paints every colour as the grey of the same brightness."""

    def setPen(self, pen: Any) -> None:
        super().setPen(_in_grey(pen))

    def setBrush(self, brush: Any) -> None:
        super().setBrush(_in_grey(brush))

    def fillRect(self, *arguments: Any) -> None:
        super().fillRect(*map(_in_grey, arguments))

    def fillPath(self, *arguments: Any) -> None:
        super().fillPath(*map(_in_grey, arguments))

    def strokePath(self, *arguments: Any) -> None:
        super().strokePath(*map(_in_grey, arguments))

    def drawImage(self, *arguments: Any) -> None:
        super().drawImage(*map(_in_grey, arguments))


class TypeGauge(QPainter):
    """Notes the smallest type that it is asked to set, in the device's pixels."""

    smallest = inf

    def drawText(self, *arguments: Any) -> None:  # type: ignore[override]
        if any(isinstance(text, str) and text for text in arguments):
            size = self.font().pixelSize() * sqrt(abs(self.transform().determinant()))
            self.smallest = min(self.smallest, size if size > 0 else inf)
        super().drawText(*arguments)


def painter_for(device: QPaintDevice, theme: Theme) -> QPainter:
    return GreyPainter(device) if theme.is_grey else QPainter(device)


def _in_grey(thing: Any) -> Any:
    if isinstance(thing, QColor | str):
        return grey(thing)
    if isinstance(thing, QPen | QBrush):
        copy = type(thing)(thing)
        copy.setColor(grey(thing.color()))
        return copy
    if isinstance(thing, QImage):
        levels = thing.convertToFormat(QImage.Format.Format_Grayscale8)
        levels = levels.convertToFormat(QImage.Format.Format_ARGB32)
        if thing.hasAlphaChannel():
            levels.setAlphaChannel(thing.convertToFormat(QImage.Format.Format_Alpha8))
        return levels
    return thing
