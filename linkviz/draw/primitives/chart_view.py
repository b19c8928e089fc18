"""The view of a chart. pyqtgraph draws its curves, between the axes that all figures share."""

from __future__ import annotations

import pickle
import re
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent

from linkviz.draw.primitives.axes import Axis, paint_x_axis, paint_y_axis, room_below
from linkviz.draw.primitives.chart import Chart, Curve
from linkviz.draw.primitives.figure import Figure, text_width, wrapped, write
from linkviz.draw.primitives.theme import LIGHT, SMALL, Theme, faded, font
from linkviz.draw.primitives.trackpad import pinch, swipe
from linkviz.runtime.arrays import Floats

_SYMBOLS = "o", "s", "t1", "d", "t", "p"
_DASHES = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine, Qt.PenStyle.DotLine
_STRIP_ROW = 0.07  # of the height of the scale, for each series that is off it
_MOST_IN_A_CORNER = 3  # labels; a longer legend would hide the curves
_WIDEST_IN_A_CORNER = 0.6  # of the view
_LINE = 1.3  # sizes of type


class _Legend(NamedTuple):
    labels: list[str]  # of each curve, as HTML
    columns: int  # below the plot, or 0 for a corner of it


class ChartView(pg.PlotWidget):  # type: ignore[misc]
    point_clicked = Signal(int, int)  # a curve and one of its points

    def __init__(self) -> None:
        super().__init__(enableMenu=False)
        self.chart, self._theme = Chart(), LIGHT
        self.magnification = 1.0  # of an export, which pyqtgraph's cosmetic pens would ignore
        self.setAntialiasing(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.plotItem.showAxes(False)
        self._ceiling = np.inf  # above it lies the strip of points that have no value
        self._inside = self.plotItem.addLegend(verSpacing=-4)
        self._below = pg.LegendItem(colCount=2, verSpacing=-7)  # for more than fit in a corner
        self.plotItem.layout.addItem(self._below, 4, 1)
        self._window: Sequence[float] | None = None
        self._title: list[str] = []  # its lines
        self._drawn: object = None  # all that the picture follows from
        self.plotItem.vb.sigRangeChangedManually.connect(self._note_zoom)
        self.plotItem.autoBtn.clicked.connect(self._show_whole)

    @property
    def seen(self) -> Sequence[float] | None:
        """The left, bottom, width and height that have been zoomed to, in the axes' own units."""
        return self._window

    @seen.setter
    def seen(self, window: Sequence[float] | None) -> None:
        if window or self._window:
            self._window, self._drawn = window, None
            self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if (shift := swipe(event)) is None:
            super().wheelEvent(event)
        elif not shift.isNull():
            view = self.plotItem.vb
            view.translateBy(view.mapSceneToView(QPointF()) - view.mapSceneToView(shift))
            self._note_zoom()

    def viewportEvent(self, event: QEvent) -> bool:
        if pinched := pinch(event, self):
            view = self.plotItem.vb
            view.scaleBy([1 / pinched[0]] * 2, view.mapSceneToView(pinched[1]))
            self._note_zoom()
            return True
        return bool(super().viewportEvent(event))

    def _note_zoom(self) -> None:
        self._window = self.plotItem.vb.viewRect().getRect()

    def _show_whole(self) -> None:
        self.seen = None

    def prepare_for_file(self) -> None:
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # or the paper would be a bitmap
        self._make_items()  # a handout's window has its updates switched off
        self.grab()  # the range follows the curves only when they are painted
        for item in self.scene().items():
            if hasattr(item, "setExportMode"):  # or points would be bitmaps
                item.setExportMode(True, {"antialias": True})
            if isinstance(item, pg.ItemSample):  # in Qt's SVG, a label clips away the next sample
                item.setZValue(-1)

    def set_chart(self, chart: Chart, theme: Theme | None = None) -> None:
        if _axes_of(chart) != _axes_of(self.chart):
            self._window = None
        self.chart, self._theme = chart, theme or self._theme
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._make_items()
        super().paintEvent(event)

    def _make_items(self) -> None:
        """Only when it is painted, since a scene sets it several times and items are slow."""
        chart, theme, plot = self.chart, self._theme, self.plotItem
        drawn = pickle.dumps(chart), theme, self.size(), self.magnification
        if drawn == self._drawn:
            return
        self._drawn = drawn
        size = round((SMALL + 1) * theme.scale)
        low, high = self._value_range()
        beside = Axis(low, high, chart.y_label, chart.log_y).room_beside(self.height())
        left, right = (beside + 10) * theme.scale, 24 * theme.scale
        self._title = wrapped(chart.title, self.width() - 8, size, bold=True)
        legend = self._plan_legend(self.width() - left - right, size)
        self.setBackground(theme.paper)
        plot.clear()
        self._place_legend(legend, size)
        strip = [curve for curve in chart.curves if curve.is_off_scale and len(curve.x)]
        above = 8 + _LINE * size * (len(self._title) + 0.4 * bool(self._title))
        plot.layout.setContentsMargins(left, above, right, 6)
        plot.layout.setRowFixedHeight(3, room_below(chart.has_x_scale) * theme.scale)
        row = _STRIP_ROW * (high - low)
        for number, curve in enumerate(chart.curves):
            level = high + row * (len(strip) - strip.index(curve)) if curve in strip else None
            self._add(number, curve, level, legend.labels[number])
        plot.enableAutoRange()
        self._ceiling = np.inf
        if strip:
            self._add_strip(low, high, high + row * (len(strip) + 1.6), size)
        across = {x for curve in chart.curves for x in self._scaled(curve.x, curve.y)[0].tolist()}
        if len(across) == 1 or not chart.has_x_scale:  # pyqtgraph would keep the width it had
            plot.setXRange(min(across) - 1, max(across) + 1)
        heights = {y for curve in chart.curves for y in curve.y.tolist()}
        if len(heights) == 1 and not strip:  # and so with its height
            plot.setYRange(low, high, padding=0)
        if self._window:
            plot.vb.setRange(QRectF(*self._window), padding=0)
        self._inside.anchor(*self._free_corner())
        plot.layout.invalidate()  # a legend that is filled again moves itself to the corner
        plot.layout.activate()

    def drawForeground(self, painter: QPainter, rect: QRectF) -> None:
        chart, theme, view = self.chart, self._theme, self.plotItem.vb
        (left, right), (low, high) = view.viewRange()
        is_whole = not any((curve.x % 1).any() for curve in chart.curves if curve.points)
        area = view.mapRectToScene(view.rect())
        plot = QRectF(area.topLeft() / theme.scale, area.size() / theme.scale)
        painter.save()
        size = round((SMALL + 1) * theme.scale)
        for number, line in enumerate(self._title):
            place = QRectF(0, 8 + number * _LINE * size, self.width(), _LINE * size)
            write(painter, place, line, theme.ink, size, bold=True)
        painter.scale(theme.scale, theme.scale)
        level = Axis(left, right, chart.x_label, chart.log_x, is_whole, has_scale=chart.has_x_scale)
        paint_x_axis(painter, plot, level, theme)
        upright = Axis(low, high, chart.y_label, chart.log_y, ceiling=self._ceiling)
        paint_y_axis(painter, plot, upright, theme)
        painter.restore()

    def _plan_legend(self, width: float, size: int) -> _Legend:
        """In a corner if it is small and there is no strip for it to cover, and otherwise below."""
        chart, sample = self.chart, 2 * size + 20
        texts = [curve.label * self._theme.with_legend for curve in chart.curves]
        labels = [_as_html(wrapped(text, width - sample, size - 1)) for text in texts]
        widths = [text_width(text, size - 1) + sample for text in texts if text]
        has_strip = any(curve.is_off_scale and len(curve.x) for curve in chart.curves)
        is_free = chart.has_free_corner and not has_strip and len(widths) <= _MOST_IN_A_CORNER
        if not widths or (is_free and max(widths) <= _WIDEST_IN_A_CORNER * self.width()):
            return _Legend(labels, 0)
        return _Legend(labels, max(min(int(width // max(widths)), len(widths)), 1))

    def _place_legend(self, planned: _Legend, size: int) -> None:
        labels, columns = list(filter(None, planned.labels)), planned.columns
        self._below.clear()
        self._below.setColumnCount(columns or 1)
        legend = self.plotItem.legend = self._below if columns else self._inside
        legend.setLabelTextColor(self._theme.ink)
        legend.setLabelTextSize(f"{size - 1}px")
        self._inside.setBrush(faded(self._theme.paper, 0.8))
        self._inside.setVisible(bool(labels) and not columns)
        lines = len(labels) + "".join(labels).count("<br>")
        self._below.setMaximumHeight(1.5 * size * (lines // columns + 1.5) if columns else 0)

    def _value_range(self) -> tuple[float, float]:
        """What the values and their error bars span, with a margin."""
        ends = [
            self._scaled(curve.x, curve.y + side * (0 if curve.error is None else curve.error))[1]
            for curve in self.chart.curves
            for side in (-1, 1)
            if not curve.is_off_scale and len(curve.x)
        ]
        if not ends:
            return 0, 1
        values = np.concatenate([*ends, np.zeros(int(self._starts_at_zero))])
        margin = 0.06 * (float(np.ptp(values)) or 5)
        return float(values.min()) - margin, float(values.max()) + margin

    def _add_strip(self, low: float, bottom: float, top: float, size: int) -> None:
        """The scale runs from `low` to `bottom`. With no values, the strip takes its room too."""
        theme, plot = self._theme, self.plotItem
        has_values = any(len(curve.x) and not curve.is_off_scale for curve in self.chart.curves)
        self._ceiling = bottom if has_values else -np.inf
        plot.setYRange(low if has_values else bottom, top, padding=0)
        edge = pg.mkPen(theme.line, width=self.magnification, style=Qt.PenStyle.DotLine)
        tint = faded(theme.wrong, 0.08)
        strip = pg.LinearRegionItem((bottom, top + 1), "horizontal", tint, edge, movable=False)
        strip.setZValue(-10)
        plot.addItem(strip, ignoreBounds=True)
        heading = pg.InfiniteLine(top, 0, pg.mkPen(None))
        text = pg.InfLineLabel(
            heading,
            self.chart.off_scale_label,
            position=0.5,
            anchors=[(0.5, 0)] * 2,
            color=theme.ink,
        )
        text.setFont(font(size - 1))
        plot.addItem(heading, ignoreBounds=True)

    def _free_corner(self) -> tuple[tuple[int, int], tuple[int, int], tuple[int, int]]:
        points = [np.stack(self._scaled(curve.x, curve.y), axis=1) for curve in self.chart.curves]
        cloud = np.concatenate([np.zeros((0, 2)), *points])
        if len(cloud):
            floor = [cloud[:, 0].min(), 0 if self._starts_at_zero else cloud[:, 1].min()]
            cloud = (cloud - floor) / np.maximum(cloud.max(axis=0) - floor, 1e-9)
        crowd = [
            ((np.abs(cloud - far) < (0.6, 0.35)).all(axis=1)).sum() for far in ((1, 0), (0, 1))
        ]
        return ((1, 1), (1, 1), (-6, -6)) if crowd[0] <= crowd[1] else ((0, 0), (0, 0), (10, 4))

    @property
    def _starts_at_zero(self) -> bool:
        return self.chart.from_zero and not self.chart.log_y

    def _scaled(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        # pyqtgraph's own log mode leaves error bars and bands unscaled.
        return (
            np.log10(np.maximum(x, 0.5)) if self.chart.log_x else np.asarray(x, float),
            np.log10(np.maximum(y, 0.5)) if self.chart.log_y else np.asarray(y, float),
        )

    def _add(self, number: int, curve: Curve, level: float | None, label: str) -> None:
        """`level` is where an off-scale curve is drawn."""
        theme, plot = self._theme, self.plotItem
        colour, weight = theme.series_colour(curve.series), theme.scale * self.magnification
        x, y = self._scaled(curve.x, curve.y)
        if not len(x):
            return
        if level is not None:
            y = np.full(len(x), level)
        bar = pg.mkPen(colour, width=1.5 * weight)
        if curve.band and len(x) == 1:  # which would have no width
            low, high = (self._scaled(curve.x, edge)[1] for edge in curve.band)
            plot.addItem(pg.ErrorBarItem(x=x, y=y, top=high - y, bottom=y - low, pen=bar))
        elif curve.band:
            edges = [pg.PlotCurveItem(*self._scaled(curve.x, edge)) for edge in curve.band]
            plot.addItem(pg.FillBetweenItem(*edges, brush=faded(colour, 0.2)))
        if curve.error is not None:
            low, high = (self._scaled(curve.x, curve.y + side * curve.error)[1] for side in (-1, 1))
            bars = {"top": high - y, "bottom": y - low, "beam": np.ptp(x) / 70}
            plot.addItem(pg.ErrorBarItem(x=x, y=y, pen=bar, **bars))
        lap = curve.series // len(_SYMBOLS)  # when the colours come round again, the rest must not
        line = pg.mkPen(
            colour, width=2 * weight, style=_DASHES[(curve.series + lap) % len(_DASHES)]
        )
        item = pg.PlotDataItem(
            x, y, pen=line if curve.line else None, antialias=True, name=label or None
        )
        if curve.points:
            symbol = _SYMBOLS[(curve.series + lap) % len(_SYMBOLS)]
            item.setData(
                x,
                y,
                symbol=symbol,
                symbolSize=10 * theme.scale,
                symbolBrush=theme.paper if curve.is_off_scale else colour,
                symbolPen=pg.mkPen(colour, width=2 * weight) if curve.is_off_scale else theme.paper,
            )
            item.curve_number = number
            item.sigPointsClicked.connect(self._clicked)
        plot.addItem(item)
        if self._starts_at_zero:
            plot.addItem(pg.PlotCurveItem(x[:1].repeat(2), np.array([0, y[0]]), pen=None))

    def _clicked(self, item: Any, points: Any, event: Any) -> None:
        self.point_clicked.emit(item.curve_number, points[0].index())


def _as_html(lines: Sequence[str]) -> str:
    """With the exponent of a fitted power raised."""
    return re.sub(r"·x\^(-?[\d.]+)", r"·x<sup>\1</sup>", "<br>".join(map(escape, lines)))


def _axes_of(chart: Chart) -> tuple[object, ...]:
    return chart.x_label, chart.y_label, chart.log_x, chart.log_y


def chart_figure(chart: Chart) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        view = ChartView()
        view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        view.resize(area.size().toSize())
        view.magnification = painter.device().devicePixelRatioF()
        view.set_chart(chart, theme)
        view.show()
        view.prepare_for_file()
        view.render(painter, area, view.viewport().rect())
        view.close()

    return paint
