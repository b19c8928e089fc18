"""A run's weights or co-association matrices. Only the cells in view are ever computed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QWidget

from linkviz.draw.figures.dendrogram import paint_dendrogram
from linkviz.draw.primitives.cells import BAR_WIDTH, CellGrid, Colours, label_room
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    Figure,
    Key,
    above_legend,
    paint_legend,
    swatch,
    write,
)
from linkviz.draw.primitives.theme import (
    COLOUR_MAPS,
    FOUND_OUTLINE,
    NO_VALUE,
    TRUE_OUTLINE,
    Theme,
    colour_table,
    faded,
    pen,
    rgb,
)
from linkviz.draw.views import ViewState
from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.methods.run import Run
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
    "weights": "Weight of each pair",
}
ORDERS = {"index": "By index", "structure": "By true structure", "cluster": "By cluster"}
_RANGES = {"full": "Full range", "data": "Data's range"}
_OUTLINES = {
    "none": "No outlines",
    "true": "True blocks",
    "found": "Found groups",
    "both": "Both outlines",
}
_TITLE = 20  # the height of a panel's title
_SAMPLED_ROWS = 200  # enough to find the range of the values without computing them all
_FEWEST_IN_A_FILE = 260  # cells along a side, so that it bears some enlarging
_MOST_ON_SCREEN = 700  # so that a large window still zooms smoothly
# Outlines and bands are painted one by one, so a frame's time limits their number.
_MOST_OUTLINED_SETS, _MOST_PIECES, _MOST_RECTANGLES, _MOST_BANDS = 3000, 12, 600, 100


@dataclass(frozen=True, eq=False)
class Heatmaps:
    problem: Problem
    run: Run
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
        assert self.run.optima
        return self.run.optima.coassociation_of(self.optima, alone=self.show == "single")

    def values(self, panel: str, rows: Ints, columns: Ints) -> Floats:
        measure, _, pair = panel.partition(" ")
        if measure == "weights":
            assert self.run.weights is not None
            return self.run.weights.take(rows, axis=0).take(columns, axis=1)
        if not pair:
            return (self.counts.phi if measure == "phi" else self.counts.consensus)(rows, columns)
        similarity = self.counts.similarity(int(pair[0]), int(pair[1]), rows, columns)
        return similarity if measure == "similarity" else 1 - similarity

    @cached_property
    def levels(self) -> dict[str, tuple[float, float]]:
        levels = dict.fromkeys(self.panels, (-1.0 if self.show == "phi" else 0.0, 1.0))
        sample = self.rows[:: ceil(len(self.rows) / _SAMPLED_ROWS)]
        for panel in [] if self.full_range else self.panels:
            values = self.values(panel, sample, sample)
            if np.isfinite(values).any() and np.nanmin(values) < np.nanmax(values):
                levels[panel] = float(np.nanmin(values)), float(np.nanmax(values))
        return levels

    def colours(self, panel: str, rows: Ints, columns: Ints) -> Colours:
        values, (low, high) = self.values(panel, rows, columns), self.levels[panel]
        table = np.vstack([colour_table(self.colour_map), rgb(NO_VALUE)]).astype(np.uint8)
        index = np.nan_to_num(np.clip((values - low) * (255 / (high - low)), 0, 255), nan=256)
        return table.take(index.astype(np.int16), axis=0)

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


def choices_for(run: Run | None, with_dendrogram: bool) -> dict[str, dict[str, str]]:
    """The titles of the values that each part of the view's state can take."""
    has_weights, has_optima = bool(run and run.weights is not None), not run or bool(run.optima)
    shows = {
        key: title
        for key, title in SHOWS.items()
        if (has_weights if key == "weights" else has_optima)
        and not (with_dendrogram and key.endswith("similarity"))
    }
    orders = {k: title for k, title in ORDERS.items() if k != "cluster" or not run or run.hierarchy}
    colours = {name: name for name in COLOUR_MAPS}
    return {
        "show": shows,
        "order": orders,
        "outlines": _OUTLINES,
        "colours": colours,
        "range": _RANGES,
    }


def heatmaps_of(
    problem: Problem, run: Run, state: ViewState, optima: int | None, with_dendrogram: bool
) -> Heatmaps:
    choices = choices_for(run, with_dendrogram)
    keys = {name: state[name] if state[name] in c else next(iter(c)) for name, c in choices.items()}
    return Heatmaps(
        problem,
        run,
        show=keys["show"],
        optima=None if with_dendrogram else optima,
        order=row_order(problem, run, keys["order"]),
        colour_map=keys["colours"],
        full_range=keys["range"] == "full" and keys["show"] != "weights",
        true_outlines=keys["outlines"] in ("true", "both"),
        found_outlines=keys["outlines"] in ("found", "both"),
        with_dendrogram=with_dendrogram,
    )


def row_order(problem: Problem, run: Run, kind: str) -> Ints:
    if kind == "cluster" and run.hierarchy:
        return run.hierarchy.leaves
    if kind != "structure":
        return np.arange(problem.variables)
    # Within a block, the variables that the next block shares come last.
    blocks = [block.variables for block in problem.blocks]
    sequence = [
        variable
        for block, following in zip(blocks, [*blocks[1:], ()], strict=False)
        for variable in sorted(block, key=following.__contains__)
    ]
    return np.array(list(dict.fromkeys([*sequence, *range(problem.variables)])))


def order_between(old: Ints, new: Ints, progress: float) -> Ints:
    """Each row slides from its old place toward its new one."""
    return np.argsort((1 - progress) * np.argsort(old) + progress * np.argsort(new), kind="stable")


def _rectangles(sets: Sequence[Sequence[int]], place: Ints) -> Floats:
    found = []
    for members in [members for members in sets if len(members) > 1][:_MOST_OUTLINED_SETS]:
        at = np.sort(place[list(members)])
        adjacent = np.split(at, np.flatnonzero(np.diff(at) > 1) + 1)[:_MOST_PIECES]
        pieces = [(int(piece[0]), len(piece)) for piece in adjacent]
        found += [(x, y, width, height) for x, width in pieces for y, height in pieces]
    return np.array(found, float).reshape(-1, 4)


class HeatmapPicture:
    """Heatmaps placed in an area. All of them show the same `window` of cells."""

    def __init__(self, maps: Heatmaps, area: QRectF, window: QRectF | None = None) -> None:
        self.maps, self._whole = maps, area
        inner = above_legend(area, maps.legend).adjusted(4, 2, -2, -2)
        left, below = label_room(maps.problem)
        across = 2 if len(maps.panels) > 1 else 1
        tree = min(0.36 * inner.width(), 300) if maps.with_dendrogram else 0
        wide = (inner.width() - left - tree) / across - BAR_WIDTH
        side = max(min(wide, (inner.height() - below) / across - _TITLE), 10)
        x = inner.center().x() - (across * (side + BAR_WIDTH) - left - tree) / 2
        y = inner.center().y() - (across * (side + _TITLE) + below) / 2 + _TITLE
        squares = [
            QRectF(x + at % 2 * (side + BAR_WIDTH), y + at // 2 * (side + _TITLE), side, side)
            for at in range(len(maps.panels))
        ]
        self.grids = [CellGrid(maps.problem, maps.rows, square, window) for square in squares]
        self.dendrogram = QRectF(x - left - tree, y, max(tree - 2, 0), side)

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        cut: float | None = None,
    ) -> None:
        maps, window = self.maps, self.grids[0].window
        for at, (panel, grid) in enumerate(zip(maps.panels, self.grids, strict=True)):
            title = grid.area.adjusted(-20, -_TITLE, 20, -grid.area.height() - 2)
            write(painter, title, SHOWS[panel], theme.ink, 13, bold=True)
            if at % 2 == 0:
                grid.paint_row_labels(painter, theme)
            if at >= len(self.grids) - 2:
                grid.paint_column_labels(painter, theme)
            grid.paint_colour_bar(painter, colour_table(maps.colour_map), maps.levels[panel], theme)
            painter.save()
            painter.setClipRect(grid.area)
            self._paint_values(painter, grid, panel)
            self._paint_outlines(painter, grid)
            self._paint_selection(painter, grid, selected)
            painter.restore()
            grid.paint_frame(painter, theme)
        if maps.with_dendrogram and maps.run.hierarchy:
            paint_dendrogram(painter, self.dendrogram, window, maps.run.hierarchy, cut, theme)
        paint_legend(painter, self._whole, [_key(text) for text in maps.legend], theme)

    def _paint_values(self, painter: QPainter, grid: CellGrid, panel: str) -> None:
        """Where cells outnumber pixels, every nth stands for its neighbours."""
        cells = grid.area.width() * painter.transform().m11()
        is_on_screen = isinstance(painter.device(), QWidget)
        cells = min(cells, _MOST_ON_SCREEN) if is_on_screen else max(cells, _FEWEST_IN_A_FILE)
        stride = ceil(grid.window.width() / cells)
        rows, columns = (self.maps.rows[at.start : at.stop : stride] for at in grid.in_view(stride))
        grid.paint_cells(painter, self.maps.colours(panel, rows, columns), stride)

    def _paint_outlines(self, painter: QPainter, grid: CellGrid) -> None:
        pitch, window = grid.camera.zoom, grid.window
        painter.setBrush(NO_BRUSH)
        for is_found, cells in self.maps.outlines:
            starts, ends = cells[:, :2], cells[:, :2] + cells[:, 2:]
            seen = (ends > window.topLeft().toTuple()) & (starts < window.bottomRight().toTuple())
            has_inside = cells[:, 2] * pitch > 2  # a narrower outline would hide its cells
            painter.setPen(_outline_pen(is_found, wide=pitch > 1.5))
            for rectangle in cells[seen.all(axis=1) & has_inside][:_MOST_RECTANGLES].tolist():
                painter.drawRect(grid.placed(QRectF(*rectangle)))

    def _paint_selection(self, painter: QPainter, grid: CellGrid, selected: frozenset[int]) -> None:
        size, tint = len(self.maps.rows), faded(FOUND_OUTLINE, 0.35)
        for place in np.flatnonzero(np.isin(self.maps.rows, list(selected)))[:_MOST_BANDS].tolist():
            for band in QRectF(0, place, size, 1), QRectF(place, 0, 1, size):
                painter.fillRect(grid.placed(band).adjusted(-0.5, -0.5, 0.5, 0.5), tint)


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
    return lambda painter, area, theme: HeatmapPicture(maps, area, window).paint(painter, theme)
