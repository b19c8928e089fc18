"""What square matrices of variables share: their labels and their colour bars."""

from collections.abc import Sequence
from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.primitives.figure import (
    LEFT,
    NO_BRUSH,
    RIGHT,
    box,
    label_stride,
    paint_cells,
    signed,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.theme import Theme, pen
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints

BAR_WIDTH = 46  # with its numbers


def label_room(problem: Problem) -> tuple[float, float]:
    """The margins that row labels and column labels need."""
    if not problem.names:
        return text_width(f"s{problem.variables}", 12) + 6, 18
    longest = max(problem.names, key=len)
    width = min(max(text_width(longest, 11), text_width(f"s{problem.variables}", 11)), 96) + 8
    return width, width


def paint_labels(
    painter: QPainter,
    square: QRectF,
    window: QRectF,
    problem: Problem,
    order: Ints | Sequence[int],
    theme: Theme,
    sides: tuple[bool, bool] = (True, True),
) -> None:
    """Names left of the rows and below the columns. `window` is the part shown, in cells."""
    left, below = label_room(problem)
    for is_column, start, span in (
        (False, window.top(), window.height()),
        (True, window.left(), window.width()),
    ):
        if not sides[is_column]:
            continue
        pitch = square.width() / span
        stride = label_stride(pitch, left - 3 if is_column and not problem.names else 13)
        first, last = max(ceil(start - 0.5), 0), min(floor(start + span - 0.5), len(order) - 1)
        for index in range(first + (-first - 1) % stride, last + 1, stride):
            name, along = problem.name(int(order[index])), (index + 0.5 - start) * pitch
            if problem.names:
                painter.save()
                if is_column:
                    painter.translate(square.left() + along, square.bottom())
                    painter.rotate(-90)
                else:
                    painter.translate(square.left(), square.top() + along)
                write(painter, QRectF(-left, -8, left - 4, 16), name, theme.muted, 11, RIGHT)
                painter.restore()
            elif is_column:
                write_variable(
                    painter,
                    box(square.left() + along, square.bottom() + below / 2, left, 16),
                    name,
                    theme.muted,
                    13,
                )
            else:
                write_variable(
                    painter,
                    box(square.left() - left / 2, square.top() + along, left, 16),
                    name,
                    theme.muted,
                    13,
                )


def paint_frame(painter: QPainter, square: QRectF, theme: Theme) -> None:
    painter.setPen(pen(theme.line))
    painter.setBrush(NO_BRUSH)
    painter.drawRect(square)


def paint_colour_bar(
    painter: QPainter,
    square: QRectF,
    table: NDArray[np.uint8],
    levels: tuple[float, float],
    theme: Theme,
) -> None:
    bar = QRectF(square.right() + 6, square.top(), 9, square.height())
    paint_cells(painter, bar, table[::-4, None])
    for share in 0, 0.5, 1:
        y = bar.bottom() - 6 - share * (bar.height() - 12)
        value = round(levels[0] + share * (levels[1] - levels[0]), 2)
        write(
            painter,
            QRectF(bar.right() + 3, y - 8, BAR_WIDTH, 16),
            signed(value),
            theme.muted,
            11,
            LEFT,
        )
