"""Widgets as figures, so that files get them in vectors."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QRegion
from PySide6.QtWidgets import QPushButton, QScrollBar, QToolButton, QWidget

from linkviz.draw.export.drawings import Layer
from linkviz.draw.primitives.chart_view import ChartView
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.theme import Theme

_USELESS_ON_PAPER = QPushButton, QToolButton, QScrollBar


def widget_layers(root: QWidget) -> list[Layer]:
    """One for each widget, since Qt keeps them within their edges only where it paints pixels."""
    for chart in filter(QWidget.isVisible, root.findChildren(ChartView)):
        chart.prepare_for_file()
    return [
        Layer(partial(_paint_alone, widget, corner - visible.topLeft()), QRectF(visible))
        for widget, corner, visible in _in_sight(root, QPoint(), root.rect())
    ]


def widget_figure(root: QWidget) -> Figure:
    """It paints the widget as it then stands, as large as fits."""

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        scale = min(area.width() / root.width(), area.height() / root.height())
        for figure, place in widget_layers(root):
            painter.save()
            painter.translate(area.center() - QRectF(root.rect()).center() * scale)
            painter.scale(scale, scale)
            painter.setClipRect(place)
            figure(painter, place, theme)
            painter.restore()

    return paint


def _paint_alone(
    widget: QWidget, shift: QPoint, painter: QPainter, area: QRectF, theme: Theme
) -> None:
    painter.translate(area.topLeft() + shift)
    # A chart has a `render` of its own, which means something else.
    QWidget.render(widget, painter, QPoint(), QRegion(), QWidget.RenderFlag(0))


def _in_sight(
    widget: QWidget, corner: QPoint, within: QRect
) -> Iterator[tuple[QWidget, QPoint, QRect]]:
    """From back to front, each with its top left corner and the part of it that shows."""
    visible = within & QRect(corner, widget.size())
    if visible.isEmpty() or isinstance(widget, _USELESS_ON_PAPER):
        return
    yield widget, corner, visible
    for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isVisible() and not child.isWindow():
            yield from _in_sight(child, corner + child.pos(), visible)
