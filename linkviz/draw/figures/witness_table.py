"""The four strings of a witness, and the two differences that they give."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.figure import (
    LEFT,
    RIGHT,
    box,
    magnified,
    signed,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import BODY, SMALL, Theme, faded
from linkviz.methods.evidence.witness import Witness
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits

_ROW, _GAP = 22, 8
_LARGEST = 2.2  # magnification


@dataclass(frozen=True, eq=False)
class WitnessTable:
    problem: Problem
    witness: Witness

    HEIGHT = 6 * _ROW + 2 * _GAP  # the names, four strings and the conclusion

    @cached_property
    def strings(self) -> Bits:
        return self.witness.corners(self.problem.variables)

    @cached_property
    def fitness(self) -> list[str]:
        """A witness keeps only its differences, so f is given only where the blocks bear it out."""
        if self.problem.box:
            return []
        values = self.problem.lookup.shares(self.strings).sum(axis=1)
        is_same = np.allclose(values[::2] - values[1::2], [self.witness.before, self.witness.after])
        return [signed(round(value, 9), 5) for value in values.tolist()] if is_same else []

    @cached_property
    def differences(self) -> list[str]:
        terms = [f"({f})" if f.startswith("−") else f for f in self.fitness[1::2]]
        sums = [f"{f} − {term} = " for f, term in zip(self.fitness[::2], terms, strict=True)]
        effects = self.witness.before, self.witness.after
        return [
            f"df = {working}{signed(effect, 4)}"
            for working, effect in zip(sums or ["", ""], effects, strict=True)
        ]

    def columns(self, most: int) -> list[int]:
        """All the variables, or else the pair, those of its blocks, and those with a rare bit."""
        pair, string = [self.witness.variable, self.witness.partner], self.strings[0]
        if len(string) <= most:
            return list(range(len(string)))
        shared = [b.variables for b in self.problem.blocks_of(pair[0]) if pair[1] in b.variables]
        rare = np.flatnonzero(string != (2 * string.sum() > len(string))).tolist()
        others = [v for block in shared for v in block] or rare
        return sorted(list(dict.fromkeys([*pair, *others]))[: max(most - 1, 2)])

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        """As large as it fits."""
        pitch = max(text_width(f"s{self.problem.variables}", SMALL) + 3, 20)
        of_f = max((text_width(f, BODY) + 14 for f in self.fitness), default=0)
        of_df = max(text_width(text, BODY, True) for text in self.differences) + 20
        columns = self.columns(int((area.width() - of_f - of_df) // pitch))
        of_bits = pitch * (len(columns) + (len(columns) < self.problem.variables))
        width = of_bits + of_f + of_df
        factor = max(min(area.width() / width, area.height() / self.HEIGHT, _LARGEST), 1)
        with magnified(painter, area, factor) as small:
            table = box(*small.center().toTuple(), width, self.HEIGHT)
            left, top = table.left(), table.top()
            tops = [top + (1 + row) * _ROW + _GAP * (row > 1) for row in range(4)]
            self._paint_bits(painter, QRectF(left, top, pitch, _ROW), tops, columns, theme)
            for text, y in zip(["f", *self.fitness], [top, *tops], strict=False):
                place = QRectF(left + of_bits, y, of_f, _ROW)
                write(painter, place, text * bool(of_f), theme.ink, BODY, RIGHT)
            for text, y in zip(self.differences, tops[::2], strict=True):
                place = QRectF(table.right() - of_df + 9, y + 3, of_df, 2 * _ROW - 6)
                painter.fillRect(place.adjusted(0, 0, 1.5 - of_df, 0), theme.line)
                write(painter, place.translated(8, 0), text, theme.ink, BODY, LEFT, True)
            name, partner = map(self.problem.name, self.witness[:2])
            last = QRectF(small.left(), table.bottom() - _ROW, small.width(), _ROW)
            write(
                painter,
                last,
                f"Flipping {partner} changes the df of {name}.",
                theme.accent,
                SMALL,
                bold=True,
            )

    def _paint_bits(
        self, painter: QPainter, first: QRectF, tops: list[float], columns: list[int], theme: Theme
    ) -> None:
        """`first` is the place of the first column's name."""
        tints = {
            self.witness.variable: faded(theme.halo, 0.35),
            self.witness.partner: faded(theme.accent, 0.25),
        }
        is_cut = len(columns) < self.problem.variables
        for at, variable in enumerate([*columns, *[None] * is_cut]):
            head = first.translated(at * first.width(), 0)
            if variable is not None:
                write_variable(painter, head, self.problem.name(variable), theme.ink, SMALL + 1)
            for string, y in zip(self.strings, tops, strict=True):
                cell, is_lit = head.translated(0, y - head.top()), variable in tints
                if variable is not None and is_lit:
                    painter.fillRect(cell, tints[variable])
                bit = "…" if variable is None else str(string[variable])
                write(painter, cell, bit, theme.ink if is_lit else theme.muted, BODY, bold=is_lit)
