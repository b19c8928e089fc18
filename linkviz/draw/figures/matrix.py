"""The structure matrix. A cell is filled when its row's variable found its column's."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.outcome import Outcome
from linkviz.draw.primitives.axes import (
    BAR_WIDTH,
    label_room,
    paint_colour_bar,
    paint_frame,
    paint_labels,
)
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    Camera,
    Figure,
    above_legend,
    box,
    paint_cells,
    paint_legend,
    swatch,
)
from linkviz.draw.primitives.theme import Theme, colour_table, faded, ink_on, pen, rgb
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Link, Links, among, as_links

_KINDS = {
    "true": "to find",
    "mirror": "found by column",
    "known": "by row",
    "new": "new",
    "spurious": "spurious",
    "missed": "missed",
}
_BLACK_BOX_KINDS = {"true": "expected", "spurious": "unexpected"}


@dataclass(frozen=True, eq=False)
class Matrix:
    problem: Problem
    cells: Sequence[tuple[str, Links]] = ()  # by kind, as (row, column)
    active: int | None = None
    rates: tuple[Links, Floats] | None = None  # in place of cells: how often each goes wrong

    def key(self, kind: str) -> str:
        return (_KINDS | _BLACK_BOX_KINDS if self.problem.box else _KINDS)[kind]


def run_matrix(problem: Problem, outcome: Outcome, position: int) -> Matrix:
    run, score, step = outcome.run, outcome.score, position - 1
    seen = run.sightings[: run.sightings_of(step).stop]
    wrong = among(as_links(seen), score.spurious) if score else np.zeros(len(seen), bool)
    is_new = (run.sighted_in[: len(seen)] == step) & run.is_new[: len(seen)]
    cells = [
        ("mirror", seen[~wrong, ::-1]),
        ("known", seen[~wrong]),
        ("new", seen[~wrong & is_new]),
    ]
    if score:
        cells.insert(
            0, ("true", _both_ways(np.concatenate([run.links[~score.is_spurious], score.missed])))
        )
        if len(score.spurious):
            cells += [("spurious-mirror", seen[wrong, ::-1]), ("spurious", seen[wrong])]
        if len(score.missed):
            cells.append(("missed", _both_ways(score.missed[score.missed_in <= step])))
    return Matrix(
        problem, cells, int(run.perturbed[step]) if position and len(run.perturbed) else None
    )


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
    mixed = np.array(rgb(colour)) * share + np.array(rgb(theme.paper)) * (1 - share)
    return QColor(*mixed.astype(int).tolist())


class MatrixPicture:
    def __init__(
        self, matrix: Matrix, area: QRectF, camera: Camera | None = None, keyed: bool = True
    ) -> None:
        self.matrix, self._whole = matrix, area
        self._kinds = [kind for kind, _ in matrix.cells if kind in _KINDS and keyed]
        left, below = label_room(matrix.problem)
        inner = above_legend(area, [matrix.key(kind) for kind in self._kinds])
        inner = inner.adjusted(left + 2, 6, -8 - BAR_WIDTH * bool(matrix.rates), -below - 2)
        side, size = max(min(inner.width(), inner.height()), 10), matrix.problem.variables
        self.area = box(*inner.center().toTuple(), side, side)
        span = min(side / camera.zoom, size) if camera else size
        x, y = np.clip((camera.x, camera.y) if camera else (0, 0), span / 2, size - span / 2)
        self.camera = Camera(x, y, side / span)
        self._window = box(x, y, span, span)

    def cell_at(self, point: QPointF) -> Link | None:
        """As (row, column)."""
        at, last = self.camera.to_world(point, self.area), self.matrix.problem.variables - 1
        return (
            (min(int(at.y()), last), min(int(at.x()), last)) if self.area.contains(point) else None
        )

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: frozenset[int] = frozenset(),
        link: Link | None = None,
    ) -> None:
        matrix, pitch, window = self.matrix, self.camera.zoom, self._window
        first = np.array([floor(window.top()), floor(window.left())])
        cells = ceil(window.width()) + 1
        per_pixel = ceil(1.5 / pitch)  # cells to a pixel of the image
        side = ceil(cells / per_pixel)
        image = np.empty((side, side, 3), np.uint8)
        image[:] = rgb(theme.paper)

        def fill(pairs: Links, colours: np.ndarray) -> None:
            at = (pairs - first) // per_pixel
            inside = ((at >= 0) & (at < side)).all(axis=1)
            image[at[inside, 0], at[inside, 1]] = np.broadcast_to(colours, (len(at), 3))[inside]

        for kind, pairs in matrix.cells:
            fill(pairs, np.array(rgb(_colour(kind, theme))))
        if matrix.rates:
            table, top = colour_table("Viridis"), float(matrix.rates[1].max(initial=0.1))
            image[:] = table[0]
            fill(matrix.rates[0], table[(255 * matrix.rates[1] / top).astype(int)])
            paint_colour_bar(painter, self.area, table, (0, top), theme)
        painter.save()
        painter.setClipRect(self.area)
        corner = self._cell(*first).topLeft()
        paint_cells(painter, QRectF(corner.x(), corner.y(), *[side * per_pixel * pitch] * 2), image)
        if pitch >= 8:
            self._paint_details(painter, first, cells, theme)
        self._paint_selection(painter, selected, link, theme)
        painter.restore()
        paint_frame(painter, self.area, theme)
        paint_labels(
            painter, self.area, window, matrix.problem, range(matrix.problem.variables), theme
        )
        paint_legend(
            painter,
            self._whole,
            [(self.matrix.key(k), swatch(_colour(k, theme))) for k in self._kinds],
            theme,
        )

    def _cell(self, row: int, column: int) -> QRectF:
        x, y = self.camera.to_screen(np.array([column, row], float), self.area)
        return QRectF(x, y, self.camera.zoom, self.camera.zoom)

    def _paint_details(self, painter: QPainter, first: Links, cells: int, theme: Theme) -> None:
        """Rules between the cells, and marks so that colour is not all that tells them apart."""
        painter.setPen(pen(faded(theme.paper, 0.25 if self.matrix.rates else 1)))
        for step in range(cells):
            x, y = self._cell(*(first + step)).topLeft().toTuple()
            painter.drawLine(QLineF(x, self.area.top(), x, self.area.bottom()))
            painter.drawLine(QLineF(self.area.left(), y, self.area.right(), y))
        painter.setBrush(NO_BRUSH)
        inset = 0.3 * self.camera.zoom
        for kind, pairs in self.matrix.cells:
            if kind in ("spurious", "spurious-mirror", "missed"):
                painter.setPen(pen(ink_on(_colour(kind, theme)), max(inset / 4, 1)))
                for pair in pairs[((pairs >= first) & (pairs < first + cells)).all(axis=1)]:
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
            return QRectF(
                self.area.left(),
                self._cell(variable, 0).top(),
                self.area.width(),
                max(self.camera.zoom, 1),
            )

        for variable in sorted(selected)[:200]:
            painter.fillRect(row(variable), faded(theme.accent, 0.18))
        painter.setBrush(NO_BRUSH)
        painter.setPen(pen(theme.halo, 2))
        if self.matrix.active is not None:
            painter.drawRect(row(self.matrix.active))
        for cell in (link, link[::-1]) if link else ():
            painter.drawRect(self._cell(*cell).adjusted(-1, -1, 1, 1))


def matrix_figure(matrix: Matrix) -> Figure:
    return lambda painter, area, theme: MatrixPicture(matrix, area).paint(painter, theme)
