"""One crossover or mixing step, opened: the whole strings, and then each block with its share."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.analysis.optimising.blocks import Effect, name_of_block
from linkviz.draw.figures.block_bits import (
    BROKEN,
    LABELS,
    MASK,
    PLAIN,
    SOLVED,
    STRIP,
    Columns,
    bit_colour,
    bit_keys,
    kinds_of,
    paint_crossing,
)
from linkviz.draw.figures.graph_frame import GraphFrame
from linkviz.draw.primitives.figure import (
    LEFT,
    RIGHT,
    Figure,
    above_legend,
    paint_legend,
    signed,
    strip,
    write,
)
from linkviz.draw.primitives.theme import (
    BODY,
    NEUTRAL,
    RIGHT_TINT,
    SMALL,
    WRONG_TINT,
    Theme,
    ink_on,
)
from linkviz.runtime.words import count

_CELL, _LARGEST_CELL, _LEAST_WITH_DIGIT = 15, 34, 10  # pixels
_SHARE, _TITLE, _MASK_ROW, _GAP = 52, 18, 8, 10
_TINTS = {PLAIN: NEUTRAL, SOLVED: RIGHT_TINT, BROKEN: WRONG_TINT}
_LABELS = {PLAIN: "", SOLVED: "solved", BROKEN: "broken"}
_MOST_SHOWN_WHOLE = 100  # variables, up to which the whole mask says more than one block's names
_MOST_LIT = 12  # blocks on the canvas


def crossing_frame(base: GraphFrame, effect: Effect) -> GraphFrame:
    """The child on the canvas, with the mask behind it."""
    telling = np.flatnonzero(effect.broken if effect.broken.any() else effect.gained)
    lit = frozenset(telling[:_MOST_LIT].tolist())
    kinds, problem = kinds_of(effect)[2].tolist(), effect.problem
    tints, labels = [_TINTS[kind] for kind in kinds], [_LABELS[kind] for kind in kinds]
    outlines = [replace(blocks, tints=tints, labels=labels) for blocks in base.outlines[:1]]
    is_large = problem.variables > _MOST_SHOWN_WHOLE
    return replace(
        base,
        outlines=outlines,
        bits=effect.crossing.child,
        from_donor=effect.crossing.mask,
        lit_blocks=base.lit_blocks or lit,
        focus=problem.blocks[min(lit)].variables[0] if lit and is_large else None,
    )


def crossing_figure(effect: Effect) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        problem = effect.problem
        keys = bit_keys(problem, theme, True)
        inner = above_legend(area, [text for text, _ in keys]).adjusted(6, 8, -10, 0)
        whole, rest = strip(inner, STRIP)
        paint_crossing(painter, whole, Columns(problem), effect, theme)
        if problem.blocks:
            _paint_blocks(painter, rest.adjusted(0, _GAP, 0, 0), effect, theme)
        paint_legend(painter, area, keys, theme)

    return paint


def _paint_blocks(painter: QPainter, area: QRectF, effect: Effect, theme: Theme) -> None:
    """As large as lets them all fit or, failing that, those that changed most."""
    problem, room = effect.problem, area.width() - LABELS
    order, blocks = int(problem.lookup.orders.max()), len(problem.blocks)
    for cell in range(_LARGEST_CELL, _CELL - 1, -1):
        width = min(max(order, 4) * cell + _SHARE, room)
        height = _TITLE + 3 * cell + _MASK_ROW + _GAP
        across, down = max(int(room // width), 1), max(int(area.height() // height), 1)
        if across * down >= blocks:
            break
    else:
        down = max(int((area.height() - _TITLE) // height), 1)
    weight = 4 * effect.broken + 2 * effect.gained + effect.changed
    shown = np.sort(np.argsort(-weight, kind="stable")[: across * down]).tolist()
    for place, number in enumerate(shown):
        x, y = area.left() + LABELS + place % across * width, area.top() + place // across * height
        card = QRectF(x, y, width, height - _GAP)
        _paint_block(painter, card, cell, effect, number, not place % across, theme)
    if len(shown) < blocks:
        line = QRectF(area.left() + LABELS, area.top() + down * height - _GAP / 2, room, _TITLE)
        write(
            painter,
            line,
            f"and {count(blocks - len(shown), 'more block')}",
            theme.muted,
            SMALL,
            LEFT,
        )


def _paint_block(
    painter: QPainter,
    card: QRectF,
    cell: float,
    effect: Effect,
    number: int,
    is_labelled: bool,
    theme: Theme,
) -> None:
    problem, kinds = effect.problem, kinds_of(effect)[:, number].tolist()
    variables = list(problem.blocks[number].variables)
    shares = effect.shares[:, number]
    pitch, size = min(cell, (card.width() - _SHARE) / len(variables)), max(int(0.6 * cell), SMALL)
    name = name_of_block(problem, number).replace(" and", ",").replace(", ", " ")
    colour = theme.wrong if effect.broken[number] else theme.muted
    write(
        painter,
        QRectF(card.left(), card.top(), card.width() - 6, _TITLE),
        name,
        colour,
        SMALL,
        LEFT,
    )
    for row, label in enumerate(("parent", "donor", "child")):
        top = card.top() + _TITLE + row * cell + _MASK_ROW * (row == 2)
        if is_labelled:
            place = QRectF(card.left() - LABELS, top, LABELS - 6, cell)
            write(painter, place, label, theme.muted, SMALL, RIGHT)
        for column, bit in enumerate(effect.strings[row, variables].tolist()):
            square = QRectF(card.left() + column * pitch, top, max(pitch - 1, pitch / 2), cell - 1)
            painter.fillRect(square, fill := bit_colour(kinds[row], bit, theme))
            if pitch >= _LEAST_WITH_DIGIT:
                write(painter, square, str(bit), ink_on(fill), size)
            if row == 2 and effect.crossing.mask[variables[column]]:
                mark = QRectF(square.left(), top - _MASK_ROW + 1, square.width(), _MASK_ROW - 3)
                painter.fillRect(mark, bit_colour(MASK, 1, theme))
        if not problem.box:
            place = QRectF(card.left() + len(variables) * pitch + 4, top, _SHARE - 6, cell)
            write(
                painter,
                place,
                f"→{signed(shares[row])}",
                theme.ink,
                min(size, BODY),
                LEFT,
                bold=row == 2,
            )
