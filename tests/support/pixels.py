"""Looks at what was painted: which colours lie where, whatever the font and the anti-aliasing."""

import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage

from linkviz.draw.export.files import save_figure, to_image
from linkviz.draw.primitives.theme import LIGHT, rgb

SIZE = 800, 500  # at which an export is not magnified
PAGE = QRectF(0, 0, *SIZE)
_SAME = 20  # of 255 in each channel; the theme's colours are farther apart


class Shot:
    def __init__(self, image):
        image = image.convertToFormat(QImage.Format.Format_RGBX8888)
        shape = image.height(), image.width(), 4
        self.pixels = np.frombuffer(image.constBits(), np.uint8).reshape(shape)[..., :3].astype(int)
        self.area = QRectF(image.rect())

    @classmethod
    def of_figure(cls, figure, theme=LIGHT):
        return cls(to_image(figure, SIZE, theme))

    @classmethod
    def of_widget(cls, widget):
        return cls(widget.grab().toImage())

    def within(self, area):
        area = (self.area if area is None else area & self.area).toRect()
        assert not area.isEmpty()
        return self.pixels[area.top() : area.bottom() + 1, area.left() : area.right() + 1]

    def mask(self, colour, area=None, tolerance=_SAME):
        return np.abs(self.within(area) - rgb(colour)).max(axis=2) <= tolerance

    def has(self, colour, area=None):
        return bool(self.mask(colour, area).any())

    def colour_at(self, point):
        return QColor(*self.pixels[int(point.y()), int(point.x())].tolist())

    def is_at(self, colour, point):
        return np.abs(np.subtract(rgb(self.colour_at(point)), rgb(colour))).max() <= 3

    def is_marked(self, area, background=LIGHT.paper):
        """Whether anything stands out there. Thin text never reaches its own colour."""
        return not self.mask(background, area, tolerance=50).all()

    def extent(self, colour):
        """The smallest rectangle around all pixels of just this colour."""
        y, x = np.nonzero(self.mask(colour, tolerance=2))
        assert len(x), f"nothing is {QColor(colour).name()}"
        return QRectF(QPointF(x.min(), y.min()), QPointF(x.max() + 1, y.max() + 1))

    def share_along(self, colour, start, end):
        """How much of a line has a colour: 1 if it is solid, and less if it is dashed."""
        points = (start + (end - start) * share for share in np.linspace(0, 1, 101).tolist())
        return np.mean([self.has(colour, around(point, 1.5)) for point in points])


def around(point, reach):
    return QRectF(point.x() - reach, point.y() - reach, 2 * reach, 2 * reach)


def tint(colour, opacity, paper=LIGHT.paper):
    mixed = opacity * np.array(rgb(colour)) + (1 - opacity) * np.array(rgb(paper))
    return QColor(*mixed.round().astype(int).tolist())


def texts_in(path):
    """What an SVG file says, in the order of painting. Pixels cannot be read in every font."""
    return [text.text for text in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def texts_of(figure):
    save_figure([figure], Path("texts.svg"), SIZE)
    return texts_in("texts.svg")
