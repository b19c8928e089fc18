"""HighModals as a raster of bits, with each optimum's fitness and repeats."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.cells import paint_cells
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    RIGHT,
    box,
    label_stride,
    signed,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import SMALL, Theme, ink_on, pen, rgb
from linkviz.methods.evidence.optima import Optima
from linkviz.problem.model import Problem

HEADER = 24
_NUMBER, _FACTS = 36, 118  # the widths of an optimum's number, and of its fitness and repeats
_TALLEST_ROW = 72
_DIGIT, _NAME = 12, 22  # the least widths of a cell for its bit, and for its variable's name


@dataclass(frozen=True, eq=False)
class Raster:
    problem: Problem
    optima: Optima
    picked: Sequence[int] = ()  # with two, the bits in which they differ stand out

    def row_height(self, area: QRectF) -> float:
        """A few optima spread out, to be read from afar."""
        return min(max((area.height() - HEADER) // len(self.optima), 20), _TALLEST_ROW)

    def paint(self, painter: QPainter, area: QRectF, theme: Theme, first: int = 0) -> None:
        optima, variables = self.optima.strings, self.problem.variables
        height = self.row_height(area)
        rows = range(first, min(first + int((area.height() - HEADER) // height), len(optima)))
        if not rows:
            return
        pitch = min((area.width() - _NUMBER - _FACTS) / variables, 0.85 * max(height, 40))
        left = area.center().x() - (pitch * variables + _FACTS - _NUMBER) / 2
        grid = QRectF(left, area.top() + HEADER, pitch * variables, height * len(rows))
        kinds = optima[rows.start : rows.stop].copy()
        if len(self.picked) == 2:
            differs = optima[self.picked[0]] != optima[self.picked[1]]
            kinds[[row - first for row in self.picked if row in rows]] += differs * np.uint8(2)
        palette = [QColor(c) for c in (theme.panel, theme.muted, theme.halo, theme.wrong)]
        paint_cells(painter, grid, np.array([rgb(c) for c in palette], np.uint8)[kinds])

        stride = label_stride(pitch, 30 if variables > 9 else 16) if pitch < _NAME else 1
        for v in range(stride - 1, variables, stride):
            head = box(left + (v + 0.5) * pitch, area.top() + HEADER / 2, max(pitch, 34), HEADER)
            write_variable(painter, head, self.problem.name(v), theme.muted, 13)
        facts = QRectF(grid.right(), area.top(), _FACTS - 8, HEADER)
        write(painter, facts.adjusted(0, 0, -56, 0), "f", theme.ink, SMALL, RIGHT, bold=True)
        write(painter, facts, "found", theme.ink, SMALL, RIGHT, bold=True)
        for at, row in enumerate(rows):
            line = QRectF(left, grid.top() + at * height, grid.width(), height)
            painter.fillRect(QRectF(left, line.top(), grid.width(), 1), QColor(theme.paper))
            write(
                painter,
                QRectF(left - _NUMBER, line.top(), _NUMBER - 5, height),
                str(row + 1),
                theme.muted,
                11,
                RIGHT,
            )
            for v, kind in enumerate(kinds[at].tolist() if pitch >= _DIGIT else []):
                cell = QRectF(left + v * pitch, line.top(), pitch, height)
                write(
                    painter,
                    cell,
                    str(kind % 2),
                    ink_on(palette[kind]),
                    int(min(0.6 * height, pitch)),
                )
            facts = QRectF(grid.right(), line.top(), _FACTS - 8, height)
            fitness = "–" if self.optima.fitness is None else signed(self.optima.fitness[row], 4)
            write(painter, facts.adjusted(0, 0, -56, 0), fitness, theme.ink, SMALL, RIGHT)
            write(painter, facts, f"{self.optima.repeats[row]}×", theme.muted, SMALL, RIGHT)
            if row in self.picked:
                painter.setPen(pen(theme.accent, 2.5))
                painter.setBrush(NO_BRUSH)
                painter.drawRect(line.adjusted(0, 1, 0, -1))
