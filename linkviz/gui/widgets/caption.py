"""A scene's title and caption, as one paragraph."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QPointF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from linkviz.document.markup import Span
from linkviz.draw.primitives.paragraph import AFTER_TITLE, Paragraph, titled
from linkviz.draw.primitives.theme import SMALL
from linkviz.gui.state.session import Session

_SIZE = 14.8  # before the theme's scale: 22 px on stage at 1280×720, and 15 px off it
_USUAL_LINES, _MOST_LINES = 2, 6  # the rest is cut off, so that the views keep their room


class Caption(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._spans: tuple[Span, ...] = ()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        session.theme_changed.connect(self._refit)

    def set_caption(self, title: str, caption: str) -> None:
        self._show(titled(title, caption))

    def set_plain(self, text: str) -> None:
        """A sentence of linkviz's own, in which users' names must stay text."""
        self._show((Span(text),))

    def text(self) -> str:
        return self.accessibleName()

    def paragraph(self, width: int | None = None) -> Paragraph:
        return _fitted(self._spans, width or self.width(), self._session.theme.scale)

    def heightForWidth(self, width: int) -> int:
        paragraph = self.paragraph(width)
        return ceil(paragraph.height * min(_MOST_LINES / max(paragraph.lines, 1), 1))

    def sizeHint(self) -> QSize:
        return QSize(400, round(_SIZE * self._session.theme.scale))

    def paintEvent(self, event: QPaintEvent) -> None:
        paragraph = self.paragraph()
        corner = QPointF(0, max(self.height() - paragraph.height, 0) / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paragraph.paint(painter, corner, self._session.theme.ink)

    def _show(self, spans: tuple[Span, ...]) -> None:
        if spans != self._spans:
            self._spans = spans
            words = (": " if span is AFTER_TITLE else span.tex or span.text for span in spans)
            self.setAccessibleName("".join(words))
            self._refit()

    def _refit(self) -> None:
        self.updateGeometry()
        self.update()


@lru_cache(maxsize=32)
def _fitted(spans: tuple[Span, ...], width: int, scale: float) -> Paragraph:
    """The type shrinks to the theme's smallest before it takes a third line."""
    for size in range(round(_SIZE * scale), ceil(SMALL * scale) - 1, -1):
        paragraph = Paragraph(spans, size, width)
        if paragraph.lines <= _USUAL_LINES:
            break
    return paragraph
