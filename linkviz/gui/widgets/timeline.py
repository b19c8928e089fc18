"""The bar below a workspace: transport buttons, the steps to scrub through, and a sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log2

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame

from linkviz.analysis.score import Score
from linkviz.draw.primitives.figure import LEFT, NO_PEN, box, write, write_variable
from linkviz.draw.primitives.theme import Theme, faded, ink_on, pen
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Offer
from linkviz.gui.widgets.controls import button, column, framed, label, row, slider
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.style import icon
from linkviz.gui.widgets.views import FigureView
from linkviz.runtime.words import percent

_HEIGHT = 46
_CHIPS = 22  # the height of the steps' own strip
_KEYS = 98  # room for the names of the curves
_NORMAL_SPEED = 4  # on the slider, where two notches double it


@dataclass(frozen=True)
class Track:
    name: Callable[[int], str] | None = None  # of each step
    score: Score | None = None  # for precision, recall and mistakes


class Scrubber(FigureView):
    def __init__(self, session: Session, playhead: Playhead) -> None:
        super().__init__(session, lambda: self._paint)
        self.track, self._playhead = Track(), playhead
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def _strip(self) -> QRectF:
        return self.area.adjusted(8, 3, -(_KEYS if self.track.score else 8), -2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._playhead.pause()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (self.place(event).x() - self._strip.left()) / self._strip.width()
        self._playhead.go(int(np.ceil(share * self._playhead.count)))

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        painter.fillRect(area, QColor(theme.panel))
        count = self._playhead.count
        position = self._playhead.position
        strip = self._strip
        score = self.track.score
        if count < 2:  # nothing to scrub
            return
        pitch = strip.width() / count
        y = strip.bottom() - _CHIPS / 2 if score else strip.center().y()
        mistakes = score.mistakes if score else np.zeros(0, int)
        if self.track.name and pitch >= 25:
            for step in range(count):
                chip = box(strip.left() + (step + 0.5) * pitch, y, pitch - 3, _CHIPS - 1)
                fill = QColor(
                    theme.halo
                    if step == position - 1
                    else theme.done
                    if step < position
                    else theme.paper
                )
                painter.setPen(pen(theme.wrong, 2) if step in mistakes else pen(theme.rule))
                painter.setBrush(fill)
                painter.drawRoundedRect(chip, 5, 5)
                write_variable(
                    painter, chip.adjusted(1, 0, -1, 0), self.track.name(step), ink_on(fill), 14
                )
        else:
            painter.fillRect(QRectF(strip.left(), y - 3, strip.width(), 6), QColor(theme.rule))
            painter.fillRect(QRectF(strip.left(), y - 3, position * pitch, 6), QColor(theme.accent))
            for x in np.unique(((mistakes + 0.5) * pitch).astype(int)).tolist():
                painter.fillRect(box(strip.left() + x, y + 7, 1.5, 6), QColor(theme.wrong))
            painter.setPen(NO_PEN)
            painter.setBrush(QColor(theme.accent))
            painter.drawEllipse(QPointF(strip.left() + position * pitch, y), 7, 7)
        if score and score.run.steps == count > 1:
            self._paint_curves(painter, strip.adjusted(0, 0, 0, -_CHIPS - 2), score, theme)

    def _paint_curves(self, painter: QPainter, strip: QRectF, score: Score, theme: Theme) -> None:
        count = self._playhead.count
        position = self._playhead.position - (self._playhead.part is not None)
        steps = np.unique(np.linspace(0, count - 1, 300).astype(int))
        for line, (name, values, colour) in enumerate(
            [
                ("precision", score.precision_by_step, theme.right),
                ("recall", score.recall_by_step, theme.accent),
            ]
        ):
            xs = strip.left() + (steps + 0.5) / count * strip.width()
            ys = strip.bottom() - values[steps] * strip.height()
            points = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
            for opacity, shown in (0.3, points), (1, points[: np.searchsorted(steps, position)]):
                painter.setPen(pen(faded(colour, opacity), 1.6, [4, 4] if line else None))
                painter.drawPolyline(shown)
            is_defined = position and (line or score.found[0][position - 1])
            value = f" {percent(values[position - 1])}".replace("over ", ">") * bool(is_defined)
            key = QRectF(strip.right() + 10, strip.top() + 17 * line, _KEYS, 17)
            write(painter, key, name + value, colour, 11, LEFT)


class Timeline(QFrame):
    def __init__(self, session: Session, playhead: Playhead) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._session, self._playhead = session, playhead
        self.buttons = {
            "first": button(
                "", lambda: playhead.go(0), f"To the start ({key_name('Home')})", "icon"
            ),
            "back": button("", playhead.back, "Step back (Left)", "icon"),
            "play": button("", playhead.toggle, "Play or pause (Space)", "icon"),
            "forward": button("", playhead.forward, "Step forward (Right)", "icon"),
            "last": button(
                "",
                lambda: playhead.go(playhead.count + 1),
                f"To the end ({key_name('End')})",
                "icon",
            ),
        }
        self.scrubber = Scrubber(session, playhead)
        self.speed = slider(16, self._set_speed, "Speed")
        self.speed.setFixedWidth(84)
        self.speed.setValue(_NORMAL_SPEED)
        self._usual_speed = _NORMAL_SPEED
        self.tally = label(role="muted")
        self.tally.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.sentence = label(role="sentence", wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.action = button("", self._act, role="primary")
        self._offer: Offer | None = None
        self._shows_pause = False
        transport = framed(row(*self.buttons.values(), spacing=3))
        pace = framed(row(label("Speed", "muted"), self.speed))
        top = row(transport, self.scrubber, pace, grow=self.scrubber)
        layout = column(
            top,
            row(self.sentence, self.action, self.tally, spacing=14, grow=self.sentence),
            spacing=0,
        )
        layout.setContentsMargins(12, 3, 12, 3)
        self.setLayout(layout)
        self.say("")
        playhead.moved.connect(self._follow)
        session.theme_changed.connect(self._restyle)
        self._restyle()

    def say(
        self, sentence: str, tally: str = "", offer: Offer | None = None, hint: str = ""
    ) -> None:
        """A hint is on using the window, so the stage and handouts take the line without it."""
        self.line = sentence
        self.sentence.setText(f"{sentence} {hint}".strip())
        self.tally.setText(tally)
        self._offer = offer
        self.action.setText(offer[0] if offer else "")
        self.action.setVisible(bool(offer))
        self._session.said.emit()

    def change_speed(self, notches: int) -> None:
        self.speed.setValue(self.speed.value() + notches)

    def set_speed(self, speed: float) -> None:
        self.speed.setValue(round(_NORMAL_SPEED + 2 * log2(speed)))
        self._usual_speed = self.speed.value()

    @property
    def seen(self) -> int | None:
        """The speed's notch, if the user has moved it."""
        return None if self.speed.value() == self._usual_speed else self.speed.value()

    @seen.setter
    def seen(self, notch: int | None) -> None:
        self.speed.setValue(self._usual_speed if notch is None else notch)

    def _set_speed(self, notch: int) -> None:
        self._playhead.set_speed(2 ** ((notch - _NORMAL_SPEED) / 2))

    def _act(self) -> None:
        if self._offer:
            self._offer[1]()

    def _follow(self) -> None:
        self.scrubber.update()
        if self._shows_pause != self._playhead.is_playing:
            self._restyle()

    def _restyle(self) -> None:
        theme, self._shows_pause = self._session.theme, self._playhead.is_playing
        for name, own in self.buttons.items():
            own.setIcon(icon("pause" if name == "play" and self._shows_pause else name, theme))
        self.scrubber.setFixedHeight(round(_HEIGHT * theme.scale))
        # Room for two lines at all times, so that the canvas does not jump from step to step.
        self.sentence.setMinimumHeight(round(40 * theme.scale))
