"""Marked-up words, broken into lines, with their mathematics on the baseline."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QFont, QPainter, QTextCharFormat, QTextLayout, QTextOption

from linkviz.document.markup import Span, spans_of
from linkviz.draw.primitives.figure import text_width
from linkviz.draw.primitives.mathematics import Formula, typeset
from linkviz.draw.primitives.theme import font

_ASCENT, _DESCENT = 0.97, 0.29  # ems of a line above and below its baseline
MATHEMATICS = 1.15  # times the text's size, which makes their small letters equally high
_GAP, _LINE_BREAK = "\N{NO-BREAK SPACE}", "\N{LINE SEPARATOR}"
AFTER_TITLE = Span("\N{EN SPACE} ")


class Paragraph:
    def __init__(self, spans: Sequence[Span], size: int, width: float) -> None:
        self.size = size
        self._formulas: dict[int, tuple[Formula, float]] = {}  # with its em, by place in the text
        self._layout = self._shaped(spans, max(width, 1))
        self._baselines: list[float] = []
        self.width = self.height = 0.0
        self._break_lines(width)

    @property
    def lines(self) -> int:
        return len(self._baselines)

    @property
    def first_baseline(self) -> float:
        return self._baselines[0]

    def paint(self, painter: QPainter, corner: QPointF, colour: QColor | str) -> None:
        painter.setPen(QColor(colour))
        self._layout.draw(painter, corner)
        for at, (formula, em) in self._formulas.items():
            line = self._layout.lineForTextPosition(at)
            left = min(line.cursorToX(edge)[0] for edge in (at, at + 1))  # type: ignore[index]
            start = corner + QPointF(left, self._baselines[line.lineNumber()])
            formula.paint(painter, start, em, colour)

    def _shaped(self, spans: Sequence[Span], width: float) -> QTextLayout:
        """A formula takes its place in the text as one space, stretched to its width."""
        whole, ranges = "", []
        for (tex, is_emphasised, is_strong), alike in groupby(spans, lambda span: span[1:]):
            run = list(alike)
            for span in run if tex else [Span("".join(span.text for span in run))]:
                part = QTextLayout.FormatRange()
                style, text = QTextCharFormat(), span.text.replace("\n", _LINE_BREAK)
                part.start = _units(whole)
                if tex and (formula := typeset(tex, span.is_displayed)):
                    em = min(MATHEMATICS * self.size, width / formula.box.width())
                    self._formulas[part.start], text = (formula, em), _GAP
                    stretch = em * formula.box.width() - text_width(_GAP, self.size)
                    style.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
                    style.setFontLetterSpacing(stretch)
                else:
                    style.setFontItalic(is_emphasised)
                    style.setFontWeight(QFont.Weight.Bold if is_strong else QFont.Weight.Normal)
                part.length, part.format = _units(text), style
                whole += text
                ranges.append(part)
        layout, option = QTextLayout(whole, font(self.size)), QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setUseDesignMetrics(True)
        layout.setTextOption(option)
        layout.setFormats(ranges)
        layout.setCacheEnabled(True)
        return layout

    def _break_lines(self, width: float) -> None:
        self._layout.beginLayout()
        while self._layout.text() and (line := self._layout.createLine()).isValid():
            line.setLineWidth(width)
            above, below = _ASCENT * self.size, _DESCENT * self.size
            for at, (formula, em) in self._formulas.items():
                if 0 <= at - line.textStart() < line.textLength():
                    above = max(above, -formula.box.top() * em)
                    below = max(below, formula.box.bottom() * em)
            self._baselines.append(self.height + above)
            line.setPosition(QPointF(0, self.height + above - line.ascent()))
            self.height += above + below
            self.width = max(self.width, line.naturalTextWidth())
        self._layout.endLayout()


@lru_cache(maxsize=16)
def largest_paragraph(
    spans: tuple[Span, ...], sizes: tuple[int, ...], width: float, height: float
) -> Paragraph:
    """In the first of the sizes that fits, or else in the last."""
    for size in sizes:
        paragraph = Paragraph(spans, size, width)
        if paragraph.height <= height:
            break
    return paragraph


def titled(title: str, caption: str) -> tuple[Span, ...]:
    """A caption with its title as a bold lead-in."""
    between = [AFTER_TITLE] if title and caption else []
    return *strong(spans_of(title)), *between, *spans_of(caption.strip())


def strong(spans: Sequence[Span]) -> tuple[Span, ...]:
    return tuple(span._replace(is_strong=True) for span in spans)


def _units(text: str) -> int:
    """Its length as Qt counts it."""
    return len(text.encode("utf-16-le", "replace")) // 2
