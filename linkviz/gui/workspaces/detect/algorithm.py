"""Each method in a few lines, with the line that is being carried out."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from linkviz.draw.primitives.figure import LEFT, Figure, strip, write, write_wrapped
from linkviz.draw.primitives.theme import SMALL, Theme, faded, font

# Every listing has the same seven places, so that one set of line numbers serves them all.
START, TURN, FLIP, DIFFERENCE, TREE, LINK, END = range(7)
LISTINGS = {
    "ili": (
        "Draw n strings and evaluate them",
        "For each variable v:",
        "Flip v in every string",
        "df = f before − f after",
        "Grow an ID3 tree on df, with v as its root",
        "Link v to every variable that the tree tests",
        "Return the links",
    ),
    "ili-original": (
        "Draw n strings and evaluate them",
        "While a variable v is left:",
        "Flip v in every string",
        "df = f before − f after",
        "Grow an ID3 tree on df, over the variables left",
        "Remove the tree's variables as one group",
        "Return the groups",
    ),
    "linc": (
        "Draw n strings and evaluate them",
        "For each variable v:",
        "Flip v in every string",
        "df = f before − f after",
        "Take df again with each other variable flipped",
        "Link v to those that change df",
        "Return the links",
    ),
    "probe": (
        "Start with no links",
        "For each round:",
        "Draw a string",
        "Test whether one set changes the df of another",
        "If so, halve the sets until one pair is left",
        "Link that pair, and try its string on their neighbours",
        "Return the links",
    ),
}


def line_of(method: str, number: int) -> str:
    """Empty for a method that has no listing."""
    return LISTINGS[method][number] if method in LISTINGS else ""


def algorithm_figure(method: str, current: int) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        painter.fillRect(area, QColor(theme.panel))
        for number, text in enumerate(LISTINGS.get(method, ())):
            indent = 28 if TURN < number < END else 17
            room = QRectF(0, 0, area.width() - indent, 100)
            height = (
                QFontMetricsF(font(SMALL))
                .boundingRect(room, Qt.TextFlag.TextWordWrap, text)
                .height()
            )
            line, area = strip(area, height + 5)
            if number == current:
                painter.fillRect(line, faded(theme.halo, 0.35))
            write(
                painter,
                QRectF(line.left() + 3, line.top() + 2, 12, 15),
                str(number + 1),
                theme.muted,
                11,
                LEFT,
            )
            colour = theme.ink if number == current else theme.muted
            write_wrapped(painter, line.adjusted(indent, 0, 0, 0), text, colour, SMALL, LEFT)

    return paint
