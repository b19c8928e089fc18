"""Strings as rows of bits, sorted by block, with solved and broken blocks lit."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.analysis.optimising.blocks import Effect, solved_blocks
from linkviz.draw.primitives.cells import Colours, paint_cells
from linkviz.draw.primitives.figure import RIGHT, Key, box, swatch, write
from linkviz.draw.primitives.theme import SMALL, Theme, mixed, pen, rgb
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Ints

PLAIN, SOLVED, BROKEN, MASK = range(4)  # what a bit's colour tells, besides its value
LABELS = 50  # pixels to the left of the bits
STRIP = 66  # the height of a crossing
_ROW, _MASK_ROW = 16, 8
_LEAST_SPACED = 5  # pixels of a row that has a gap below it


def bit_colour(kind: int, bit: int, theme: Theme) -> QColor:
    colour = (theme.line, theme.right, theme.wrong, theme.accent)[kind]
    shares = ((0.13, 0.5), (0.6, 1), (0.5, 1), (0, 1))[kind]
    return mixed(colour, theme.paper, shares[bit])


def bit_keys(problem: Problem, theme: Theme, with_crossings: bool) -> list[Key]:
    has_shares = bool(problem.blocks and not problem.box)
    shown = {
        "bit is 1": (PLAIN, True),
        "solved block": (SOLVED, has_shares),
        "broken block": (BROKEN, has_shares and with_crossings),
        "from the donor": (MASK, with_crossings),
    }
    return [(text, swatch(bit_colour(kind, 1, theme))) for text, (kind, on) in shown.items() if on]


class Columns:
    """A variable stands in each of its blocks, and those of no block come last."""

    def __init__(self, problem: Problem) -> None:
        tables, self.problem = problem.lookup.tables, problem
        loose = np.flatnonzero(np.diff(tables.first_use) == 0)
        self.variable = np.concatenate([tables.member, loose])
        self.block = np.append(tables.block_of, np.full(len(loose), len(problem.blocks)))
        # A bit is three narrow columns wide, and a gap of two follows each block.
        self._first = 3 * np.arange(len(self.variable)) + 2 * self.block
        self._span = int(self._first[-1]) + 3

    def centres(self, blocks: Ints, area: QRectF) -> Floats:
        starts = self.problem.lookup.tables.first_member
        first, last = self._first[starts[blocks]], self._first[starts[blocks + 1] - 1]
        centres: Floats = area.left() + (first + last + 3) / 2 / self._span * area.width()
        return centres

    def paint(
        self, painter: QPainter, area: QRectF, strings: Bits, kinds: Ints, theme: Theme
    ) -> None:
        """`kinds` goes by string and block, with one more column for the variables of no block."""
        palette = np.array([rgb(bit_colour(*divmod(n, 2), theme)) for n in range(8)], np.uint8)
        shades = 2 * kinds.astype(np.uint8).take(self.block, 1) + strings.take(self.variable, 1)
        pixels = int(area.width() * theme.scale)
        picture = (
            self._spaced(palette[shades], theme)
            if self._span <= 1.5 * pixels
            else _pooled(shades, palette, pixels)
        )
        if len(strings) > 1 and area.height() >= _LEAST_SPACED * len(strings):
            picture = picture.repeat(_LEAST_SPACED, axis=0)
            picture[_LEAST_SPACED - 1 :: _LEAST_SPACED] = rgb(theme.paper)
        paint_cells(painter, area, picture)

    def _spaced(self, cells: Colours, theme: Theme) -> Colours:
        picture = np.full((len(cells), self._span, 3), rgb(theme.paper), np.uint8)
        for part in range(3):
            picture[:, self._first + part] = cells
        return picture


def _pooled(shades: Ints, palette: Colours, most: int) -> Colours:
    starts = np.unique(np.linspace(0, shades.shape[1], max(most, 1), endpoint=False).astype(int))
    sizes, bins = np.diff(starts, append=shades.shape[1]), len(starts) * len(palette)
    pools = np.arange(0, bins, len(palette)).repeat(sizes)
    counts = np.array([np.bincount(pools + row, minlength=bins) for row in shades])
    sums = counts.reshape(len(shades), len(starts), len(palette)) @ palette.astype(int)
    pooled: Colours = (sums // sizes[:, None]).astype(np.uint8)
    return pooled


def kinds_of(effect: Effect) -> Ints:
    """For the parent, the donor and the child, by block."""
    kinds = np.where(effect.solved, SOLVED, PLAIN)
    kinds[2, effect.broken] = BROKEN
    return kinds


def paint_population(
    painter: QPainter, area: QRectF, columns: Columns, strings: Bits, theme: Theme
) -> None:
    kinds = np.where(solved_blocks(columns.problem, strings), SOLVED, PLAIN)
    columns.paint(painter, area, strings, np.pad(kinds, ((0, 0), (0, 1))), theme)


def paint_crossing(
    painter: QPainter, area: QRectF, columns: Columns, effect: Effect, theme: Theme
) -> None:
    """Parent, donor, mask and child, in an area of height STRIP that includes their labels."""
    kinds, top = np.pad(kinds_of(effect), ((0, 0), (0, 1))), area.top()
    parent, donor, child = zip(effect.strings, kinds, strict=True)
    mask = effect.crossing.mask.astype(np.uint8), np.full_like(kinds[0], MASK)
    for name, (string, its_kinds) in (
        ("parent", parent),
        ("donor", donor),
        ("", mask),
        ("child", child),
    ):
        row = QRectF(area.left() + LABELS, top, area.width() - LABELS, _ROW if name else _MASK_ROW)
        columns.paint(painter, row, string[None], its_kinds[None], theme)
        write(painter, QRectF(area.left(), top, LABELS - 6, _ROW), name, theme.muted, SMALL, RIGHT)
        top += row.height() + 3
    painter.setPen(pen(theme.ink, 1.8))
    marked = np.unique(columns.centres(np.flatnonzero(effect.broken), row).round())
    for x in marked.tolist() if 12 * len(marked) < row.width() / 2 else ():
        cross = box(x, row.center().y(), 8, 8)
        painter.drawLine(QLineF(cross.topLeft(), cross.bottomRight()))
        painter.drawLine(QLineF(cross.bottomLeft(), cross.topRight()))
