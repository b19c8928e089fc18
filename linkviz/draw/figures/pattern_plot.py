"""The small plot of a pattern of errors: a rate for each class, against that of chance."""

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.draw.primitives.figure import NO_BRUSH, RIGHT, Figure, box, text_width, write
from linkviz.draw.primitives.theme import SMALL, Theme, faded, pen
from linkviz.methods.findings import Bar, Pattern
from linkviz.runtime.words import percent

_TYPE, _LINE = SMALL, 14  # the size of the type, and the height of a line of it
_SCALE_WIDTH = 37  # room for "100%"
_LABEL_GAP = 3  # or 11 and 16 read as one number
_LOWEST_BAR = 1.5  # so that a few errors never look like none


def describe_bar(bar: Bar) -> str:
    return f"{bar.title}: {percent(bar.rate)}"


def bar_columns(pattern: Pattern, area: QRectF) -> list[QRectF]:
    """The whole height that each bar may take."""
    plot = area.adjusted(_SCALE_WIDTH, _LINE / 2, -1, -2 * _LINE - 1)
    width = plot.width() / len(pattern.bars)
    lefts = (plot.left() + at * width for at in range(len(pattern.bars)))
    return [QRectF(left, plot.top(), width, plot.height()) for left in lefts]


def bar_at(pattern: Pattern, area: QRectF, point: QPointF) -> int | None:
    """Anywhere above or below a bar counts, since a low one is hard to hit."""
    columns = enumerate(bar_columns(pattern, area))
    return next((at for at, column in columns if column.left() <= point.x() < column.right()), None)


def pattern_figure(
    pattern: Pattern, chosen: int | None = None, pointed: int | None = None
) -> Figure:
    """The bars that the sentence speaks of are filled, and the others hollow."""
    bars = pattern.bars
    top = max(pattern.base_rate, *(bar.rate for bar in bars)) or 1
    has_marks = any(bar.is_marked for bar in bars)

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        columns = bar_columns(pattern, area)
        plot = columns[0].united(columns[-1])
        colour = QColor(theme.ghost if pattern.kind == "missed" else theme.wrong)
        for at, (bar, column) in enumerate(zip(bars, columns, strict=True)):
            if at in (chosen, pointed):
                light = faded(theme.accent, 0.3 if at == chosen else 0.14)
                painter.fillRect(column.adjusted(0, -_LINE / 2, 0, _LINE), light)
            height = max(column.height() * bar.rate / top, _LOWEST_BAR * bool(bar.wrong))
            painter.setPen(pen(colour))
            painter.setBrush(colour if bar.is_marked or not has_marks else NO_BRUSH)
            painter.drawRect(column.adjusted(2.5, column.height() - height, -2.5, 0))
        chance = plot.bottom() - plot.height() * pattern.base_rate / top
        painter.setPen(pen(theme.ink, 1, [3, 3]))
        painter.drawLine(QLineF(plot.left(), chance, plot.right(), chance))
        painter.setPen(pen(theme.line))
        painter.drawLine(plot.bottomLeft(), plot.bottomRight())
        for y, text in (plot.top(), _scale_end(top)), (plot.bottom(), "0"):
            place = QRectF(area.left() - 8, y - _LINE / 2, _SCALE_WIDTH + 5, _LINE)
            write(painter, place, text, theme.muted, _TYPE, RIGHT)
        _paint_labels(painter, bars, columns, theme)
        caption = QRectF(area.left(), area.bottom() - _LINE, area.width(), _LINE)
        if pointed is None:
            write(
                painter, caption.adjusted(_SCALE_WIDTH, 0, 0, 0), pattern.axis, theme.muted, _TYPE
            )
        else:
            write(painter, caption, describe_bar(bars[pointed]), theme.ink, _TYPE)

    return paint


def _scale_end(rate: float) -> str:
    return f"{rate:.0%}" if rate >= 0.01 else f"{100 * rate:.1g}%"


def _paint_labels(painter: QPainter, bars: list[Bar], columns: list[QRectF], theme: Theme) -> None:
    """Every label, or every second or third if they would touch."""
    widest = max(text_width(bar.label, _TYPE) for bar in bars) + _LABEL_GAP
    stride = min(int(widest // columns[0].width()) + 1, 3)
    for bar, column in list(zip(bars, columns, strict=True))[::stride]:
        place = box(
            column.center().x(), column.bottom() + _LINE / 2 + 1, stride * column.width(), _LINE
        )
        write(painter, place, bar.label, theme.muted, _TYPE)
