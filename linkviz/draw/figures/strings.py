"""The table of strings with f and df, as in the ILI paper's Table 2."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.figure import (
    RIGHT,
    box,
    eased,
    magnified,
    signed,
    strip,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import SMALL, VEIL, Theme, faded, ink_on, pen
from linkviz.methods.evidence.decision_tree import LEAF, StepDetail
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Ints

FLIP, DIFFERENCES, REGROUP = range(3)  # the parts of a step that the table acts out
ROW, HEADER = 19, 24
_NARROWEST, _WIDEST = 36, 54  # of the columns of f and df
_SAMPLED = 200  # rows, whose numbers decide that width
_SORTING_BITS = 8  # more show no pattern
_MAGNIFICATIONS = np.linspace(2, 1, 21).tolist()


@dataclass(frozen=True, eq=False)
class StringTable:
    problem: Problem
    detail: StepDetail
    strings: Bits
    node: int = 0  # only this node's strings are listed
    most: int | None = None  # and only the first so many
    lit: frozenset[int] = frozenset()  # in a spotlight

    @cached_property
    def rows(self) -> Ints:
        """Strings that were given class by class are mixed, so that regrouping them shows."""
        rows = np.sort(self.detail.tree.rows_of(self.node))
        classes = self.detail.classes[rows]
        if 0 < np.count_nonzero(np.diff(classes)) < len(np.unique(classes)):
            rows = np.random.default_rng(0).permutation(rows)
        return rows[: self.most]

    @cached_property
    def grouped(self) -> Ints:
        """Places in `rows` by class, the highest df first, and then by the tested bits."""
        bits = self.strings[:, sorted(self.tested[:_SORTING_BITS])][self.rows]
        return np.lexsort([*bits.T[::-1], -self.detail.classes[self.rows]])

    @cached_property
    def tested(self) -> list[int]:
        tree = self.detail.tree
        tests = tree.tests[tree.path(self.node)] if self.node else tree.tests
        return [v for v in dict.fromkeys(tests.tolist()) if v != LEAF]

    @property
    def pitch(self) -> int:
        return 22 if self.problem.variables < 100 else 30

    @cached_property
    def number_width(self) -> float:
        rows = self.rows[:_SAMPLED]
        values = {*self.detail.fitness[rows].tolist(), *self.detail.differences[rows].tolist()}
        is_short = all(text_width(signed(value, 4), SMALL) + 10 < _NARROWEST for value in values)
        return _NARROWEST if is_short else _WIDEST

    def columns_fitting(self, width: float) -> int:
        return max(int((width - 2 * self.number_width - 12) // self.pitch), 1)

    def panes(self, area: QRectF) -> int:
        """Narrow strings are set in several panes side by side."""
        one = self.problem.variables * self.pitch + 2 * self.number_width + 14
        needed = -(-len(self.rows) // self.rows_in_pane(area))
        return max(min(int(area.width() // one), needed), 1)

    def rows_in_pane(self, area: QRectF) -> int:
        return max(int((area.height() - HEADER) // ROW), 1)

    def room(self, area: QRectF) -> int:
        """For how many rows."""
        return self.panes(area) * self.rows_in_pane(area)

    def paint_large(
        self, painter: QPainter, area: QRectF, theme: Theme, part: int | None, progress: float
    ) -> None:
        """With no scrolling: all the rows as large as they fit, or else the first few."""
        area, table, factor = area.adjusted(4, 6, -4, -6), self, 1.0
        for factor in _MAGNIFICATIONS:
            small = QRectF(0, 0, area.width() / factor, area.height() / factor)
            is_wide_enough = self.columns_fitting(small.width()) >= self.problem.variables
            if is_wide_enough and self.room(small) >= len(self.rows):
                break
        if self.room(area) < len(self.rows):
            area, note = strip(area, area.height() - ROW)
            table = replace(self, most=self.room(area))
            text = f"{len(table.rows):,} of {len(self.rows):,} strings"
            write(painter, note, text, theme.muted, SMALL)
        with magnified(painter, area, factor) as small:
            depth = -(-len(table.rows) // table.panes(small))  # so that the panes are even
            even = box(*small.center().toTuple(), small.width(), HEADER + depth * ROW + 0.5)
            table.paint(painter, even, theme, (0, 0), part, progress)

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
            columns = list(dict.fromkeys([*sorted(self.lit), *self.tested, *columns]))[
                scroll[1] : scroll[1] + fitting
            ]
        panes, depth = self.panes(area), self.rows_in_pane(area)
        width = len(columns) * self.pitch + 2 * self.number_width
        lefts = [
            area.left() + (pane + 0.5) * area.width() / panes - width / 2 for pane in range(panes)
        ]
        stage = REGROUP + 1 if part is None else part
        deciding = (
            list(dict.fromkeys([*self.tested[:1], *sorted(self.lit)])) if self.lit else self.tested
        )
        tested = deciding if stage >= REGROUP else self.tested[:1]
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

        order = self.grouped if stage >= REGROUP else np.arange(len(self.rows))
        shown = order[scroll[0] : scroll[0] + panes * depth]
        for at, before in enumerate(shown.tolist()):
            row, spot = int(self.rows[before]), place(scroll[0] + at)
            if stage == REGROUP:
                spot += (place(before) - spot) * (1 - eased(progress))
            reached = progress * len(shown) > at  # the flip and the df values run down the table
            flipped = stage == FLIP and reached
            has_df = stage > DIFFERENCES or (stage == DIFFERENCES and reached)
            line = QRectF(spot.real, spot.imag, width, ROW)
            self._paint_row(painter, line, row, columns, tested, flipped, has_df, theme)
        for left, (at, variable) in product(lefts, enumerate(columns) if self.lit else ()):
            if variable not in self.lit:
                column = QRectF(left + at * self.pitch, area.top(), self.pitch, area.height())
                painter.fillRect(column, faded(theme.paper, VEIL))

    def _paint_header(
        self, painter: QPainter, pane: QRectF, columns: list[int], tested: list[int], theme: Theme
    ) -> None:
        for at, variable in enumerate(columns):
            column = QRectF(pane.left() + at * self.pitch, pane.top(), self.pitch, pane.height())
            if variable in tested:
                is_root = variable == self.detail.variable
                painter.fillRect(
                    column, faded(theme.halo, 0.35) if is_root else faded(theme.accent, 0.2)
                )
            head = box(column.center().x(), pane.top() + HEADER / 2, self.pitch - 1, HEADER)
            write_variable(painter, head, self.problem.name(variable), theme.ink, 13)
        for offset, title in (self.number_width, "f"), (0, "df"):
            head = QRectF(
                pane.right() - offset - self.number_width, pane.top(), self.number_width - 6, HEADER
            )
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
        df = QRectF(
            line.right() - self.number_width + 4, line.top() + 1, self.number_width - 4, ROW - 1
        )
        write(
            painter,
            df.translated(-self.number_width - 4, 0).adjusted(-2, 0, -2, 0),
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
