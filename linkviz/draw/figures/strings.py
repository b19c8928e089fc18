"""The table of strings with f and df, as in the ILI paper's Table 2."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.figure import RIGHT, box, eased, signed, write, write_variable
from linkviz.draw.primitives.theme import SMALL, Theme, faded, ink_on, pen
from linkviz.methods.evidence.decision_tree import LEAF, StepDetail
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Ints

FLIP, DIFFERENCES, REGROUP = range(3)  # the parts of a step that the table acts out
ROW, HEADER = 19, 24
_NUMBER = 54  # the width of f and df


@dataclass(frozen=True, eq=False)
class StringTable:
    problem: Problem
    detail: StepDetail
    strings: Bits
    node: int = 0  # only this node's strings are listed

    @cached_property
    def rows(self) -> Ints:
        return np.sort(self.detail.tree.rows_of(self.node))

    @cached_property
    def grouped(self) -> Ints:
        """The rows by class, the highest df first."""
        return self.rows[np.argsort(-self.detail.classes[self.rows], kind="stable")]

    @cached_property
    def tested(self) -> list[int]:
        tree = self.detail.tree
        tests = tree.tests[tree.path(self.node)] if self.node else tree.tests
        return [v for v in dict.fromkeys(tests.tolist()) if v != LEAF]

    @property
    def pitch(self) -> int:
        return 22 if self.problem.variables < 100 else 30

    def columns_fitting(self, width: float) -> int:
        return max(int((width - 2 * _NUMBER - 12) // self.pitch), 1)

    def panes(self, area: QRectF) -> int:
        """Narrow strings are set in several panes side by side."""
        one = self.problem.variables * self.pitch + 2 * _NUMBER + 14
        needed = -(-len(self.rows) // self.rows_in_pane(area))
        return max(min(int(area.width() // one), needed), 1)

    def rows_in_pane(self, area: QRectF) -> int:
        return max(int((area.height() - HEADER) // ROW), 1)

    def paint(
        self,
        painter: QPainter,
        area: QRectF,
        theme: Theme,
        scroll: tuple[int, int] = (0, 0),
        part: int | None = None,
        progress: float = 1.0,
    ) -> None:
        columns = list(range(self.problem.variables))
        if len(columns) > (fitting := self.columns_fitting(area.width())):
            # What matters comes first where not everything fits.
            columns = list(dict.fromkeys([*self.tested, *columns]))[scroll[1] : scroll[1] + fitting]
        panes, depth = self.panes(area), self.rows_in_pane(area)
        width = len(columns) * self.pitch + 2 * _NUMBER
        lefts = [
            area.left() + (pane + 0.5) * area.width() / panes - width / 2 for pane in range(panes)
        ]
        stage = REGROUP + 1 if part is None else part
        tested = self.tested if stage > REGROUP else self.tested[:1]
        for pane, left in enumerate(lefts):
            height = HEADER + ROW * min(max(len(self.rows) - scroll[0] - pane * depth, 0), depth)
            self._paint_header(
                painter, QRectF(left, area.top(), width, height), columns, tested, theme
            )

        def place(index: int) -> complex:
            pane, line = divmod(index - scroll[0], depth)
            if not 0 <= pane < panes:
                return complex(lefts[-1 if pane > 0 else 0], area.bottom() + ROW)
            return complex(lefts[pane], area.top() + HEADER + line * ROW)

        shown = (self.grouped if stage >= REGROUP else self.rows)[
            scroll[0] : scroll[0] + panes * depth
        ]
        for at, row in enumerate(shown.tolist()):
            spot = place(scroll[0] + at)
            if stage == REGROUP:
                spot += (place(int(np.searchsorted(self.rows, row))) - spot) * (1 - eased(progress))
            reached = progress * len(shown) > at  # the flip and the df values run down the table
            flipped = stage == FLIP and reached
            has_df = stage > DIFFERENCES or (stage == DIFFERENCES and reached)
            line = QRectF(spot.real, spot.imag, width, ROW)
            self._paint_row(painter, line, row, columns, tested, flipped, has_df, theme)

    def _paint_header(
        self, painter: QPainter, pane: QRectF, columns: list[int], tested: list[int], theme: Theme
    ) -> None:
        for at, variable in enumerate(columns):
            column = QRectF(pane.left() + at * self.pitch, pane.top(), self.pitch, pane.height())
            if variable in tested:
                is_root = variable == self.detail.variable
                painter.fillRect(
                    column, faded(theme.halo, 0.35) if is_root else faded(theme.accent, 0.13)
                )
            head = box(column.center().x(), pane.top() + HEADER / 2, self.pitch - 1, HEADER)
            write_variable(painter, head, self.problem.name(variable), theme.ink, 13)
        for offset, title in (_NUMBER, "f"), (0, "df"):
            head = QRectF(pane.right() - offset - _NUMBER, pane.top(), _NUMBER - 6, HEADER)
            write(painter, head, title, theme.ink, 13, RIGHT, bold=True)
        painter.setPen(pen(theme.line))
        painter.drawLine(
            QLineF(pane.left(), pane.top() + HEADER - 1, pane.right(), pane.top() + HEADER - 1)
        )

    def _paint_row(
        self,
        painter: QPainter,
        line: QRectF,
        row: int,
        columns: list[int],
        tested: list[int],
        flipped: bool,
        has_df: bool,
        theme: Theme,
    ) -> None:
        detail = self.detail
        for at, (variable, bit) in enumerate(
            zip(columns, self.strings[row, columns].tolist(), strict=True)
        ):
            cell = QRectF(line.left() + at * self.pitch, line.top(), self.pitch, ROW)
            matters = variable in tested
            if flipped and variable == detail.variable:
                write(
                    painter,
                    cell.adjusted(-6, 0, 6, 0),
                    f"{bit}›{1 - bit}",
                    theme.ink,
                    11,
                    bold=True,
                )
            else:
                write(
                    painter,
                    cell,
                    str(bit),
                    theme.ink if matters else theme.muted,
                    SMALL + 1,
                    bold=matters,
                )
        df = QRectF(line.right() - _NUMBER + 4, line.top() + 1, _NUMBER - 4, ROW - 1)
        write(
            painter,
            df.translated(-_NUMBER - 4, 0).adjusted(-2, 0, -2, 0),
            signed(detail.fitness[row], 4),
            theme.ink,
            SMALL,
            RIGHT,
        )
        if has_df:
            colour: QColor = theme.class_colour(detail.classes[row])
            painter.fillRect(df, colour)
            value = detail.differences[row] * (
                abs(detail.differences[row]) > 1e-11 * abs(detail.fitness[row])
            )
            write(painter, df.adjusted(0, 0, -4, 0), signed(value), ink_on(colour), SMALL, RIGHT)
