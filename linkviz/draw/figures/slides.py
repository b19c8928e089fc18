"""Title and text scenes. They are laid out on a slide 1280 wide, which is scaled to the area."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from linkviz.document.markup import Passage, passages_of, spans_of
from linkviz.draw.primitives.figure import NO_PEN, Figure
from linkviz.draw.primitives.paragraph import Paragraph, largest_paragraph, strong
from linkviz.draw.primitives.theme import Theme

LONGEST_TEXT = 3000  # characters, which is more than a slide can hold legibly
_SLIDE = QRectF(0, 0, 1280, 660)
_ROOM = _SLIDE.adjusted(96, 44, -96, -24)
_TITLE_SIZES, _SUBTITLE_SIZES = (84, 76, 68, 60, 52, 44, 36, 28, 20), (36, 32, 28, 24, 20, 16, 12)
_HEADING_SIZES, _BODY_SIZES = (52, 46, 40, 34, 28, 20), (40, 37, 34, 31, 28, 25, 22, 19, 16, 12, 8)
_RULE_WIDTH, _RULE_HEIGHT = 96, 6
_INDENT, _BETWEEN, _DISPLAY = 1.1, 0.6, 1.15  # ems, and a displayed formula's size over the text's


class _Placed(NamedTuple):
    paragraph: Paragraph
    corner: QPointF
    role: str = "ink"  # a colour of the theme
    has_bullet: bool = False

    @property
    def bottom(self) -> float:
        return self.corner.y() + self.paragraph.height


class _Slide(NamedTuple):
    parts: list[_Placed]
    rule_top: float | None  # of the short bar under the title


def slide_figure(view: str, title: str, caption: str) -> Figure:
    """`view` is "title" or "text"."""

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        lay_out = _title_slide if view == "title" else _text_slide
        slide = _laid_out(lay_out, title[:LONGEST_TEXT].strip(), caption[:LONGEST_TEXT].strip())
        scale = min(area.width() / _SLIDE.width(), area.height() / _SLIDE.height())
        painter.save()
        painter.translate(area.center() - _SLIDE.center() * scale)
        painter.scale(scale, scale)
        for part in slide.parts:
            part.paragraph.paint(painter, part.corner, getattr(theme, part.role))
        _paint_marks(painter, slide, theme)
        painter.restore()

    return paint


@lru_cache(maxsize=16)
def _laid_out(lay_out: Callable[[str, str], _Slide], title: str, caption: str) -> _Slide:
    return lay_out(title, caption)


def _paint_marks(painter: QPainter, slide: _Slide, theme: Theme) -> None:
    painter.setPen(NO_PEN)
    painter.setBrush(QColor(theme.accent))
    if slide.rule_top is not None:
        rule = QRectF(_ROOM.left(), slide.rule_top, _RULE_WIDTH, _RULE_HEIGHT)
        painter.drawRoundedRect(rule, _RULE_HEIGHT / 2, _RULE_HEIGHT / 2)
    for paragraph, corner, _, has_bullet in slide.parts:
        if has_bullet:
            em = paragraph.size
            centre = corner + QPointF((0.2 - _INDENT) * em, paragraph.first_baseline - 0.3 * em)
            painter.drawEllipse(centre, 0.15 * em, 0.15 * em)


def _title_slide(title: str, caption: str) -> _Slide:
    spans = strong(spans_of(title))
    # Slightly smaller type is better than a word left alone on a second line.
    head = largest_paragraph(spans, _TITLE_SIZES[:3], _ROOM.width(), 1.5 * _TITLE_SIZES[0])
    if head.lines > 1:
        head = largest_paragraph(spans, _TITLE_SIZES, _ROOM.width(), 0.42 * _ROOM.height())
    gap = 34
    taken = head.height + 2 * gap + _RULE_HEIGHT
    below = largest_paragraph(
        spans_of(caption), _SUBTITLE_SIZES, _ROOM.width(), _ROOM.height() - taken
    )
    top = _ROOM.center().y() - (taken + below.height) / 2
    parts = [
        _Placed(head, QPointF(_ROOM.left(), top)),
        _Placed(below, QPointF(_ROOM.left(), top + taken), "muted"),
    ]
    return _Slide(parts, parts[0].bottom + gap if title else None)


def _text_slide(title: str, caption: str) -> _Slide:
    head = largest_paragraph(
        strong(spans_of(title)), _HEADING_SIZES, _ROOM.width(), 0.18 * _ROOM.height()
    )
    heading = _Placed(head, _ROOM.topLeft())
    top = heading.bottom + 48 if title else _ROOM.top()
    passages = passages_of(caption)
    for size in _BODY_SIZES:
        body = _body(passages, size, top)
        spare = _ROOM.bottom() - (body[-1].bottom if body else top)
        if spare >= 0:
            break
    # Under a heading the text hangs from it; with none it stands in the middle.
    down = QPointF(0, max(min(spare / 4, 24) if title else spare / 2, 0))
    body = [part._replace(corner=part.corner + down) for part in body]
    return _Slide([heading, *body], heading.bottom + 12 if title else None)


def _body(passages: Sequence[Passage], size: int, top: float) -> list[_Placed]:
    parts = []
    for kind, spans in passages:
        left = _INDENT * size if kind == "bullet" else 0
        if kind == "formula":
            paragraph = Paragraph(spans, round(_DISPLAY * size), _ROOM.width())
            left = (_ROOM.width() - paragraph.width) / 2
        else:
            paragraph = Paragraph(spans, size, _ROOM.width() - left)
        parts.append(_Placed(paragraph, QPointF(_ROOM.left() + left, top), "ink", kind == "bullet"))
        top += paragraph.height + _BETWEEN * size
    return parts
