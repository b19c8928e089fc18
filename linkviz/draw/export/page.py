"""Laying a figure out for print: as wide as its page, with type of a given size, and cropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from linkviz.draw.export.painter import TypeGauge
from linkviz.draw.export.request import POINTS_A_MILLIMETRE, Page
from linkviz.draw.primitives.figure import Figure, Key, above_legend, paint_legend
from linkviz.draw.primitives.theme import SMALL, Theme
from linkviz.runtime.words import listing

# Height over width. The second is for figures that the first would keep from filling the width.
_LANDSCAPE, _PORTRAIT = 0.75, 1.35
_WORTH_PORTRAIT = 1.08  # times as wide
_MARGIN = 1.5  # pixels, so that no stroke is shaved
_ABOVE_LEGEND = 4  # pixels
_BELOW_LEGEND = 5  # blank pixels that a legend keeps under itself, which are cut off
_OVERHANG = 40  # pixels by which a title may reach out of its figure's area
_MOST_TRIES = 5  # at filling the width, each of which paints the figure
_NEARLY_FULL = 0.99
_LEAST_TYPE = 0.7  # of the size asked for; subscripts and ticks stay above it


@dataclass(frozen=True)
class Layout:
    """In the pixels for which figures are designed."""

    page: Page
    area: QRectF  # that the figure is given
    window: QRectF  # the part of it that is kept
    smallest_type: float
    keys: Sequence[Key] | None = None  # at the foot of the window; None leaves them to the figure
    omitted: Sequence[str] = ()

    def printed(self, figure: Figure) -> Figure:
        """The figure as it stands on the page, whose top left corner is the origin."""

        def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
            takes_legend = None if self.keys is None else _ignore
            painter.save()
            painter.translate(-self.window.topLeft())
            figure(painter, self.area, replace(theme, is_for_print=True, takes_legend=takes_legend))
            painter.restore()
            if self.keys:
                paint_legend(painter, area.adjusted(0, 0, 0, _BELOW_LEGEND), self.keys, theme)

        return paint

    @property
    def millimetres(self) -> QSizeF:
        return self.window.size() * (self.page.width / self.window.width())

    @property
    def warning(self) -> str:
        if self.smallest_type < _LEAST_TYPE * SMALL:
            points = self.smallest_type / SMALL * self.page.type_size
            return f"Some type is only {points:.1f} pt. This figure needs more width."
        if self.omitted:
            return f"There is no room for {listing(self.omitted)}. Try more width or smaller type."
        return ""


class _Trial(NamedTuple):
    area: QRectF
    ink: QRectF
    smallest_type: float
    keys: list[Key]
    omitted: list[str]


def lay_out(pages: Sequence[Figure], page: Page, theme: Theme) -> Layout:
    """The page's type size goes to SMALL type, which legends, axes and labels have."""
    width = page.width * POINTS_A_MILLIMETRE * SMALL / page.type_size
    theme = replace(theme, is_for_print=True)
    if len(pages) > 1:  # slides must lie exactly on one another, so they are not cropped
        area = QRectF(0, 0, width, _LANDSCAPE * width)
        last = _try(pages[-1], area.size(), theme)
        return Layout(page, area, area, last.smallest_type, omitted=last.omitted)
    area, ink, smallest_type, keys, omitted = _filling(pages[0], width - 2 * _MARGIN, theme)
    window = QRectF(
        ink.center().x() - width / 2, ink.top() - _MARGIN, width, ink.height() + 2 * _MARGIN
    )
    if keys:
        legend = window.height() - above_legend(window, [text for text, _ in keys]).height()
        window.adjust(0, 0, 0, legend + _ABOVE_LEGEND - _BELOW_LEGEND)
    return Layout(page, area, window, smallest_type, keys, omitted)


def _ignore(keys: Sequence[Key]) -> None:
    """They were taken when the page was laid out."""


def _filling(figure: Figure, width: float, theme: Theme) -> _Trial:
    """A figure keeps margins of its own, so its area grows until its ink has the width."""
    best = _try(figure, QSizeF(width, _LANDSCAPE * width), theme)
    if best.ink.width() * _WORTH_PORTRAIT < width:
        tall = _try(figure, QSizeF(width, _PORTRAIT * width), theme)
        best = tall if tall.ink.width() > _WORTH_PORTRAIT * best.ink.width() else best
    trials = [best]
    for _ in range(_MOST_TRIES):
        area, ink = trials[-1].area, trials[-1].ink
        if _NEARLY_FULL * width <= ink.width() <= width:
            break
        # A figure that has stopped growing must not be chased for ever.
        growth = 1 + min((width - 1 - ink.width()) / area.width(), 0.25)
        trials.append(_try(figure, area.size() * max(growth, 0.5), theme))
    fitting = [trial for trial in trials if trial.ink.width() <= width]
    return max(fitting, key=lambda trial: trial.ink.width(), default=trials[-1])


def _try(figure: Figure, size: QSizeF, theme: Theme) -> _Trial:
    area = QRectF(QPointF(), size)
    width, height = (ceil(side) + 2 * _OVERHANG for side in (size.width(), size.height()))
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(theme.paper))
    gauge = TypeGauge(image)
    keys: list[Key] = []
    omitted: list[str] = []
    with gauge:
        gauge.setRenderHint(QPainter.RenderHint.Antialiasing)
        gauge.translate(_OVERHANG, _OVERHANG)
        figure(gauge, area, replace(theme, takes_legend=keys.extend, takes_omission=omitted.append))
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(height, width)
    is_inked = pixels != QColor(theme.paper).rgb()
    x, y = (np.flatnonzero(is_inked.any(axis=axis)) - _OVERHANG for axis in (0, 1))
    ink = QRectF(QPointF(x[0], y[0]), QPointF(x[-1] + 1, y[-1] + 1)) if len(x) else area
    return _Trial(area, ink, gauge.smallest, list(dict(keys).items()), list(dict.fromkeys(omitted)))
