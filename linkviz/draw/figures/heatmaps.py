"""LLLC's matrices as heatmaps. Only the cells in view are ever computed, whatever the size."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from linkviz.draw.figures.dendrogram import paint_dendrogram
from linkviz.draw.primitives.axes import (
    BAR_WIDTH,
    label_room,
    paint_colour_bar,
    paint_frame,
    paint_labels,
)
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    Figure,
    Key,
    above_legend,
    paint_cells,
    paint_legend,
    swatch,
    write,
)
from linkviz.draw.primitives.theme import (
    FOUND_OUTLINE,
    NO_VALUE,
    TRUE_OUTLINE,
    Theme,
    colour_table,
    faded,
    pen,
    rgb,
)
from linkviz.methods.lllc.matrices import CoAssociation
from linkviz.methods.lllc.record import OptimaRun
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Ints

PAIRS = ("00", "01", "10", "11")
# What can be shown, with the panels that it takes. A panel is a measure and perhaps a (k, q).
SHOWS = {
    "similarity": "Similarity, all four",
    "dissimilarity": "Dissimilarity, all four",
    **{f"similarity {p}": f"Similarity({p[0]},{p[1]})" for p in PAIRS},
    **{f"dissimilarity {p}": f"Dissimilarity({p[0]},{p[1]})" for p in PAIRS},
    "consensus": "Consensus",
    "phi": "Correlation φ",
    "single": "The newest optimum alone",
}
ORDERS = {"index": "By index", "structure": "By true structure", "cluster": "By cluster"}
_TITLE = 20


class Tile(NamedTuple):
    colours: NDArray[np.uint8]
    cells: QRectF  # what it covers


@dataclass(frozen=True, eq=False)
class Heatmaps:
    problem: Problem
    run: OptimaRun
    show: str = "similarity"
    optima: int | None = None  # how many have been added; None for all
    order: Ints | None = None  # the variables, row by row; None for index order
    colour_map: str = "Viridis"
    full_range: bool = True  # or stretched over the values that occur
    true_outlines: bool = False
    found_outlines: bool = False
    with_dendrogram: bool = False

    @cached_property
    def rows(self) -> Ints:
        return np.arange(self.problem.variables) if self.order is None else self.order

    @property
    def panels(self) -> list[str]:
        return (
            [f"{self.show} {pair}" for pair in PAIRS]
            if self.show.endswith("similarity")
            else [self.show]
        )

    @cached_property
    def counts(self) -> CoAssociation:
        return self.run.coassociation_of(self.optima, alone=self.show == "single")

    def values(self, panel: str, rows: Ints, columns: Ints) -> Floats:
        measure, _, pair = panel.partition(" ")
        if not pair:
            return (self.counts.phi if measure == "phi" else self.counts.consensus)(rows, columns)
        similarity = self.counts.similarity(int(pair[0]), int(pair[1]), rows, columns)
        return similarity if measure == "similarity" else 1 - similarity

    @cached_property
    def levels(self) -> dict[str, tuple[float, float]]:
        levels = dict.fromkeys(self.panels, (-1.0 if self.show == "phi" else 0.0, 1.0))
        sample = self.rows[:: ceil(len(self.rows) / 200)]
        for panel in [] if self.full_range else self.panels:
            values = self.values(panel, sample, sample)
            if np.isfinite(values).any() and np.nanmin(values) < np.nanmax(values):
                levels[panel] = float(np.nanmin(values)), float(np.nanmax(values))
        return levels

    def tile(self, panel: str, window: QRectF, pixels: float) -> Tile:
        """The colours of a window of cells. Where cells outnumber pixels, every nth stands in."""
        stride, size = ceil(window.width() / pixels), len(self.rows)
        top, left = (
            max(floor(edge / stride), 0) * stride for edge in (window.top(), window.left())
        )
        rows = self.rows[min(top, size - 1) : max(ceil(window.bottom()), 1) : stride]
        columns = self.rows[min(left, size - 1) : max(ceil(window.right()), 1) : stride]
        values, (low, high) = self.values(panel, rows, columns), self.levels[panel]
        table = np.vstack([colour_table(self.colour_map), rgb(NO_VALUE)]).astype(np.uint8)
        index = np.nan_to_num(np.clip((values - low) * (255 / (high - low)), 0, 255), nan=256)
        cells = QRectF(left, top, len(columns) * stride, len(rows) * stride)
        return Tile(table.take(index.astype(np.int16), axis=0), cells)

    @cached_property
    def outlines(self) -> list[tuple[bool, Floats]]:
        """Whether they are the found groups, and rectangles of cells as (x, y, width, height)."""
        place = np.argsort(self.rows)
        true = [block.variables for block in self.problem.blocks] if self.true_outlines else []
        found = self.run.groups if self.found_outlines else []
        return [
            (is_found, _rectangles(sets, place))
            for is_found, sets in ((True, found), (False, true))
            if sets
        ]

    @property
    def legend(self) -> list[str]:
        block = f"{self.problem.truth_word} block"
        texts = ["group found" if is_found else block for is_found, _ in self.outlines]
        return texts + ["never varied"] * bool(self.show == "phi" and self.counts.is_constant.any())


def row_order(problem: Problem, run: OptimaRun, kind: str) -> Ints:
    if kind == "cluster":
        return run.grouping.leaves
    if kind != "structure":
        return np.arange(problem.variables)
    # Within a block, the variables that the next block shares come last.
    blocks = [block.variables for block in problem.blocks]
    sequence = (
        sorted(own, key=following.__contains__)
        for own, following in zip(blocks, [*blocks[1:], ()], strict=False)
    )
    return np.array(
        list(dict.fromkeys([*(v for own in sequence for v in own), *range(problem.variables)]))
    )


def order_between(old: Ints, new: Ints, progress: float) -> Ints:
    """Each row slides from its old place toward its new one."""
    return np.argsort((1 - progress) * np.argsort(old) + progress * np.argsort(new), kind="stable")


def _rectangles(sets: Sequence[Sequence[int]], place: Ints) -> Floats:
    found = []
    for own in [own for own in sets if len(own) > 1][:3000]:
        at = np.sort(place[list(own)])
        runs = [
            (int(run[0]), len(run)) for run in np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)
        ]
        found += [(x, y, width, height) for x, width in runs[:12] for y, height in runs[:12]]
    return np.array(found, float).reshape(-1, 4)


class HeatmapPicture:
    """Heatmaps placed in an area. On screen, pyqtgraph paints the cells and this the rest."""

    def __init__(self, maps: Heatmaps, area: QRectF, window: QRectF | None = None) -> None:
        self.maps, self._whole = maps, area
        self.window = window or QRectF(0, 0, len(maps.rows), len(maps.rows))
        inner = above_legend(area, maps.legend).adjusted(4, 2, -2, -2)
        left, below = label_room(maps.problem)
        self._across = 2 if len(maps.panels) > 1 else 1
        tree = min(0.36 * inner.width(), 300) if maps.with_dendrogram else 0
        wide = (inner.width() - left - tree) / self._across - BAR_WIDTH
        side = max(min(wide, (inner.height() - below) / self._across - _TITLE), 10)
        x = inner.center().x() - (self._across * (side + BAR_WIDTH) - left - tree) / 2
        y = inner.center().y() - (self._across * (side + _TITLE) + below) / 2 + _TITLE
        self.squares = [
            QRectF(x + at % 2 * (side + BAR_WIDTH), y + at // 2 * (side + _TITLE), side, side)
            for at in range(len(maps.panels))
        ]
        self.dendrogram = QRectF(x - left - tree, y, max(tree - 2, 0), side)

    def paint_cells(self, painter: QPainter) -> None:
        for panel, square in zip(self.maps.panels, self.squares, strict=True):
            tile = self.maps.tile(
                panel, self.window, max(square.width() * painter.transform().m11(), 260)
            )
            painter.save()
            painter.setClipRect(square)
            paint_cells(painter, self._placed(tile.cells, square), tile.colours)
            painter.restore()

    def paint_surround(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        cut: float | None = None,
    ) -> None:
        maps = self.maps
        for at, (panel, square) in enumerate(zip(maps.panels, self.squares, strict=True)):
            title = QRectF(
                square.left() - 20, square.top() - _TITLE, square.width() + 40, _TITLE - 2
            )
            write(painter, title, SHOWS[panel], theme.ink, 13, bold=True)
            sides = at % 2 == 0, at >= len(self.squares) - 2
            paint_labels(painter, square, self.window, maps.problem, maps.rows, theme, sides)
            paint_colour_bar(
                painter, square, colour_table(maps.colour_map), maps.levels[panel], theme
            )
            painter.save()
            painter.setClipRect(square)
            self._paint_overlays(painter, square, selected, theme)
            painter.restore()
            paint_frame(painter, square, theme)
        if maps.with_dendrogram:
            paint_dendrogram(painter, self.dendrogram, self.window, maps.run.grouping, cut, theme)
        paint_legend(painter, self._whole, [_key(text) for text in maps.legend], theme)

    def _placed(self, cells: QRectF, square: QRectF) -> QRectF:
        pitch = square.width() / self.window.width()
        corner = square.topLeft() + (cells.topLeft() - self.window.topLeft()) * pitch
        return QRectF(corner, cells.size() * pitch)

    def _paint_overlays(
        self, painter: QPainter, square: QRectF, selected: frozenset[int], theme: Theme
    ) -> None:
        painter.setBrush(NO_BRUSH)
        pitch = square.width() / self.window.width()
        for is_found, cells in self.maps.outlines:
            placed = cells * pitch + [
                *(square.topLeft() - self.window.topLeft() * pitch).toTuple(),
                0,
                0,
            ]
            seen = (placed[:, :2] + placed[:, 2:] > square.topLeft().toTuple()) & (
                placed[:, :2] < square.bottomRight().toTuple()
            )
            painter.setPen(_outline_pen(is_found, wide=pitch > 1.5))
            for rectangle in placed[seen.all(axis=1) & (placed[:, 2] > 2)][:600].tolist():
                painter.drawRect(QRectF(*rectangle))
        size = len(self.maps.rows)
        for place in np.flatnonzero(np.isin(self.maps.rows, list(selected)))[:100].tolist():
            for band in QRectF(0, place, size, 1), QRectF(place, 0, 1, size):
                painter.fillRect(
                    self._placed(band, square).adjusted(-0.5, -0.5, 0.5, 0.5),
                    faded(FOUND_OUTLINE, 0.35),
                )


def _outline_pen(is_found: bool, wide: bool = True) -> QPen:
    width = 1.6 if wide else 1
    return pen(FOUND_OUTLINE, width) if is_found else pen(TRUE_OUTLINE, width, [3, 3])


def _key(text: str) -> Key:
    def sample(painter: QPainter, area: QRectF) -> None:
        painter.fillRect(area.adjusted(0, 4, 0, -4), QColor(*colour_table("Viridis")[60].tolist()))
        painter.setPen(_outline_pen(text == "group found"))
        painter.drawLine(
            QLineF(area.left() + 2, area.center().y(), area.right() - 2, area.center().y())
        )

    return text, swatch(NO_VALUE) if text == "never varied" else sample


def heatmap_figure(maps: Heatmaps, window: QRectF | None = None) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        picture = HeatmapPicture(maps, area, window)
        picture.paint_cells(painter)
        picture.paint_surround(painter, theme)

    return paint
