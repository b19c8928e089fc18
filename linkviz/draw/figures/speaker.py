"""What the speaker sees: the notes, the next scene and the time."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from linkviz.document.markup import Span, spans_of
from linkviz.document.model import Scene
from linkviz.draw.figures.slides import LONGEST_TEXT
from linkviz.draw.primitives.figure import LEFT, NO_BRUSH, RIGHT, strip, write
from linkviz.draw.primitives.paragraph import largest_paragraph, titled
from linkviz.draw.primitives.theme import Theme, pen

_HEIGHT = 640  # at which it is laid out, and then scaled
_MARGIN, _CLOCKS, _LABEL, _NEXT_SHARE = 28, 72, 34, 0.42
_NOTE_SIZES, _CAPTION_SIZES = (32, 28, 25, 22, 19, 16, 13, 10), (20, 18, 16, 13, 10)
_LONGEST_NOTES = 10_000  # characters


@dataclass(frozen=True)
class SpeakerPage:
    place: str  # such as "Scene 3 of 10"
    elapsed: str
    clock: str
    alert: str = ""
    scene: Scene | None = None
    following: Scene | None = None
    preview: QImage | None = None  # of the following scene

    def paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        scale = min(area.height() / _HEIGHT, area.width() / (1.5 * _HEIGHT))
        painter.save()
        painter.scale(scale, scale)
        room = QRectF(QPointF(), area.size() / scale).adjusted(_MARGIN, 8, -_MARGIN, -_MARGIN)
        top, body = strip(room, _CLOCKS)
        write(
            painter,
            top,
            self.alert or self.place,
            theme.wrong if self.alert else theme.muted,
            24,
            LEFT,
        )
        write(painter, top, self.elapsed, theme.ink, 44, bold=True)
        write(painter, top, self.clock, theme.muted, 32, RIGHT)
        painter.setPen(pen(theme.rule))
        painter.drawLine(top.bottomLeft(), top.bottomRight())
        side = _NEXT_SHARE * body.width()
        self._paint_notes(painter, body.adjusted(0, 12, -side - _MARGIN, 0), theme)
        self._paint_next(painter, body.adjusted(body.width() - side, 12, 0, 0), theme)
        painter.restore()

    def _paint_notes(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        head, area = strip(area, _LABEL)
        write(painter, head, "Notes", theme.accent, 18, LEFT, bold=True)
        notes = self.scene.notes[:_LONGEST_NOTES].strip() if self.scene else ""
        spans = spans_of(notes) or (Span("This scene has no notes." if self.scene else ""),)
        paragraph = largest_paragraph(spans, _NOTE_SIZES, area.width(), area.height())
        paragraph.paint(painter, area.topLeft(), theme.ink if notes else theme.muted)

    def _paint_next(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        head, area = strip(area, _LABEL)
        last = "This is the last scene" if self.scene else ""
        write(painter, head, "Next" if self.following else last, theme.accent, 18, LEFT, bold=True)
        if not self.following:
            return
        if self.preview:
            frame, area = strip(area, area.width() * self.preview.height() / self.preview.width())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(frame, self.preview)
            painter.setPen(pen(theme.line))
            painter.setBrush(NO_BRUSH)
            painter.drawRect(frame)
            if self.following.workspace == "words":  # the picture has them large enough
                return
            area = area.adjusted(0, 14, 0, 0)
        spans = titled(self.following.title[:LONGEST_TEXT], self.following.caption[:LONGEST_TEXT])
        paragraph = largest_paragraph(spans, _CAPTION_SIZES, area.width(), area.height())
        paragraph.paint(painter, area.topLeft(), theme.ink)
