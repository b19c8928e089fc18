"""The structure matrix. A cell is filled when its row's variable found its column's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.outcome import Outcome
from linkviz.draw.primitives.cells import BAR_WIDTH, CellGrid, Colours, label_room
from linkviz.draw.primitives.figure import NO_BRUSH, Figure, above_legend, box, paint_legend, swatch
from linkviz.draw.primitives.theme import Theme, colour_table, faded, ink_on, mixed, pen, rgb
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Link, Links

_KINDS = {
    "true": "to find",
    "mirror": "found by column",
    "known": "by row",
    "new": "new",
    "spurious": "spurious",
    "missed": "missed",
}
_BLACK_BOX_KINDS = {"true": "expected", "spurious": "unexpected"}
_SMALLEST_CELL = 1.5  # pixels; smaller cells are pooled, so that a lone link still shows
_SMALLEST_MARKED = 8  # pixels of a cell in which a cross can be told from a ring
_MOST_BANDS = 200  # of selected rows; more would only tint the whole matrix


@dataclass(frozen=True, eq=False)
class Matrix:
    problem: Problem
    cells: Sequence[tuple[str, Links]] = ()  # by kind, as (row, column)
    active: int | None = None
    rates: tuple[Links, Floats] | None = None  # in place of cells: how often each goes wrong

    def key(self, kind: str) -> str:
        return (_KINDS | _BLACK_BOX_KINDS if self.problem.box else _KINDS)[kind]


def run_matrix(problem: Problem, outcome: Outcome, position: int) -> Matrix:
    state, score = outcome.run.state(position), outcome.score
    seen, new = state.sightings, state.new
    wrong = score.are_spurious(seen) if score else np.zeros(len(seen), bool)
    cells = [
        ("mirror", seen[~wrong, ::-1]),
        ("known", seen[~wrong]),
        ("new", new[~score.are_spurious(new)] if score else new),
    ]
    if score:
        cells.insert(0, ("true", _both_ways(score.true_links)))
        if len(score.spurious) or wrong.any():
            cells += [("spurious-mirror", seen[wrong, ::-1]), ("spurious", seen[wrong])]
        if len(score.missed):
            cells.append(("missed", _both_ways(score.missed_by(position))))
    return Matrix(problem, cells, state.variable)


def hunt_matrix(problem: Problem, hunt: Hunt) -> Matrix:
    return Matrix(problem, rates=(_both_ways(hunt.links), np.tile(hunt.rates, 2)))


def _both_ways(links: Links) -> Links:
    return np.concatenate([links, links[:, ::-1]])


def _colour(kind: str, theme: Theme) -> QColor:
    colour, share = {
        "true": (theme.line, 0.16),
        "mirror": (theme.line, 0.55),
        "known": (theme.ink, 0.8),
        "new": (theme.accent, 1),
        "spurious-mirror": (theme.wrong, 0.4),
        "spurious": (theme.wrong, 1),
        "missed": (theme.ghost, 0.55),
    }[kind]
    return mixed(colour, theme.paper, share)


class MatrixPicture:
    def __init__(
        self, matrix: Matrix, area: QRectF, window: QRectF | None = None, keyed: bool = True
    ) -> None:
        self.matrix, self._whole = matrix, area
        self._kinds = [kind for kind, _ in matrix.cells if kind in _KINDS and keyed]
        left, below = label_room(matrix.problem)
        inner = above_legend(area, [matrix.key(kind) for kind in self._kinds])
        inner = inner.adjusted(left + 2, 6, -8 - BAR_WIDTH * bool(matrix.rates), -below - 2)
        side = max(min(inner.width(), inner.height()), 10)
        square = box(*inner.center().toTuple(), side, side)
        self.grid = CellGrid(matrix.problem, np.arange(matrix.problem.variables), square, window)

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        link: Link | None = None,
    ) -> None:
        matrix, grid = self.matrix, self.grid
        background = np.array(rgb(theme.paper))
        layers = [(pairs, np.array(rgb(_colour(kind, theme)))) for kind, pairs in matrix.cells]
        if matrix.rates:
            pairs, rates = matrix.rates
            table, top = colour_table("Viridis"), float(rates.max(initial=0.1))
            background, layers = table[0], [(pairs, table[(255 * rates / top).astype(int)])]
            grid.paint_colour_bar(painter, table, (0, top), theme)
        stride = ceil(_SMALLEST_CELL / grid.camera.zoom)
        painter.save()
        painter.setClipRect(grid.area)
        grid.paint_cells(painter, self._colours(background, layers, stride), stride)
        if grid.camera.zoom >= _SMALLEST_MARKED:
            self._paint_rules(painter, theme)
            self._paint_marks(painter, theme)
        self._paint_selection(painter, selected, link, theme)
        painter.restore()
        grid.paint_frame(painter, theme)
        grid.paint_row_labels(painter, theme)
        grid.paint_column_labels(painter, theme)
        keys = [(matrix.key(kind), swatch(_colour(kind, theme))) for kind in self._kinds]
        paint_legend(painter, self._whole, keys, theme)

    def _colours(
        self, background: Colours, layers: Sequence[tuple[Links, Colours]], stride: int
    ) -> Colours:
        rows, columns = self.grid.in_view(stride)
        image = np.full((len(rows), len(columns), 3), background, np.uint8)
        for pairs, colours in layers:
            at = (pairs - (rows.start, columns.start)) // stride
            inside = ((at >= 0) & (at < image.shape[:2])).all(axis=1)
            image[at[inside, 0], at[inside, 1]] = np.broadcast_to(colours, (len(at), 3))[inside]
        return image

    def _cell(self, row: int, column: int) -> QRectF:
        return self.grid.placed(QRectF(column, row, 1, 1))

    def _paint_rules(self, painter: QPainter, theme: Theme) -> None:
        area, (rows, columns) = self.grid.area, self.grid.in_view(1)
        painter.setPen(pen(faded(theme.paper, 0.25 if self.matrix.rates else 1)))
        for step in range(max(len(rows), len(columns))):
            x, y = self._cell(rows.start + step, columns.start + step).topLeft().toTuple()
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            painter.drawLine(QLineF(area.left(), y, area.right(), y))

    def _paint_marks(self, painter: QPainter, theme: Theme) -> None:
        """So that colour is not all that tells the wrong cells apart."""
        inset, (rows, columns) = 0.3 * self.grid.camera.zoom, self.grid.in_view(1)
        painter.setBrush(NO_BRUSH)
        for kind, pairs in self.matrix.cells:
            if kind in ("spurious", "spurious-mirror", "missed"):
                painter.setPen(pen(ink_on(_colour(kind, theme)), max(inset / 4, 1)))
                seen = (pairs >= (rows.start, columns.start)) & (pairs < (rows.stop, columns.stop))
                for pair in pairs[seen.all(axis=1)].tolist():
                    mark = self._cell(*pair).adjusted(inset, inset, -inset, -inset)
                    if kind == "missed":
                        painter.drawEllipse(mark)
                    else:
                        painter.drawLine(mark.topLeft(), mark.bottomRight())
                        painter.drawLine(mark.topRight(), mark.bottomLeft())

    def _paint_selection(
        self, painter: QPainter, selected: frozenset[int], link: Link | None, theme: Theme
    ) -> None:
        def row(variable: int) -> QRectF:
            area, cell = self.grid.area, self._cell(variable, 0)
            return QRectF(area.left(), cell.top(), area.width(), max(cell.height(), 1))

        for variable in sorted(selected)[:_MOST_BANDS]:
            painter.fillRect(row(variable), faded(theme.accent, 0.18))
        painter.setBrush(NO_BRUSH)
        painter.setPen(pen(theme.halo, 2))
        if self.matrix.active is not None:
            painter.drawRect(row(self.matrix.active))
        for cell in (link, link[::-1]) if link else ():
            painter.drawRect(self._cell(*cell).adjusted(-1, -1, 1, 1))


def matrix_figure(matrix: Matrix) -> Figure:
    return lambda painter, area, theme: MatrixPicture(matrix, area).paint(painter, theme)
