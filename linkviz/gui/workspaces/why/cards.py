"""The cards of the Why? panel: a pattern with its plot, and a cause with its remedy."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame

from linkviz.draw.figures.pattern_plot import bar_at, describe_bar, pattern_figure
from linkviz.draw.primitives.figure import Figure
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, column, framed, label, row
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.widgets.views import FigureView
from linkviz.methods.findings import NO_REMEDY, Bar, Explanation, Pattern, Remedy
from linkviz.runtime.words import count

_PLOT_WIDTH, _PLOT_HEIGHT = 172, 76
_LONGEST_BESIDE = 24  # characters of a remedy; a longer one would squeeze the text, so goes below
BarPicked = Callable[[Pattern, Bar], None]


def apply_remedy(session: Session, remedy: Remedy) -> None:
    session.configure(remedy.label, remedy.settings)
    session.select()
    session.result_wanted.emit(remedy.settings.method)


class PatternPlot(FigureView):
    """The bar under the pointer gives its numbers. With the focus, ↑ and ↓ move and Enter picks."""

    def __init__(
        self, session: Session, pattern: Pattern, picked: BarPicked, chosen: Bar | None
    ) -> None:
        super().__init__(session, self._figure)
        self.pattern, self._picked = pattern, picked
        self._chosen = next((at for at, bar in enumerate(pattern.bars) if bar is chosen), None)
        self._pointed: int | None = None
        scale = session.theme.scale
        if session.theme.is_for_projector:
            self.setFixedHeight(round(2 * _PLOT_HEIGHT * scale))
        else:
            self.setFixedSize(_PLOT_WIDTH, _PLOT_HEIGHT)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(pattern.claim)
        self.setToolTip(
            "The share that went wrong. Errors at random would reach the dashed line.\n"
            "Click a bar to see its variables."
        )

    def _figure(self) -> Figure:
        return pattern_figure(self.pattern, self._chosen, self._pointed)

    def _point(self, number: int | None) -> None:
        self._pointed = number
        if number is not None:
            self.setAccessibleDescription(describe_bar(self.pattern.bars[number]))
        self.update()

    def _pick(self) -> None:
        if self._pointed is not None:
            self._picked(self.pattern, self.pattern.bars[self._pointed])

    def _bar_at(self, point: QPointF) -> int | None:
        return bar_at(self.pattern, self.area, point)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(self._bar_at(self.place(event)))

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point(self._bar_at(self.place(event)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pick()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key())):
            at = self._pointed
            self._point(0 if at is None else (at + step) % len(self.pattern.bars))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._pick()
        else:
            super().keyPressEvent(event)


def pattern_card(
    session: Session, pattern: Pattern, picked: BarPicked, chosen: Bar | None = None
) -> QFrame:
    claim, evidence = label(pattern.claim, "heading", True), label(pattern.evidence, "muted", True)
    text = column(claim, evidence, None, spacing=1)
    plot = PatternPlot(session, pattern, picked, chosen)
    if session.theme.is_for_projector:  # the plot is its evidence
        evidence.hide()
        return framed(column(text, plot, margin=6, spacing=8), "paper")
    return framed(row(text, plot, margin=6, spacing=8, grow=text), "paper")


def cause_card(
    session: Session, explanation: Explanation, cause: str, has_truth: bool, is_part: bool
) -> QFrame:
    """`is_part` tells that only some of the run's findings are in view."""
    links, remedy = dict(explanation.causes)[cause], explanation.remedies.get(cause)
    is_incurable = has_truth and not remedy and not explanation.awaits_remedies
    meaning = explanation.meanings[cause] + f" {NO_REMEDY}" * is_incurable
    heading = label(
        f"{cause}: {count(links, 'link')}{' in the run' * is_part}", "heading", wrap=True
    )
    text = column(heading, label(meaning, "muted", wrap=True), spacing=1)
    card = row(text, margin=6, spacing=8, grow=text)
    if remedy and not session.theme.is_for_projector:
        apply = partial(apply_remedy, session, remedy)
        offer = button(remedy.label, apply, f"Apply this remedy ({key_name('Shift+W')})", "primary")
        if len(remedy.label) <= _LONGEST_BESIDE:
            card.addWidget(offer)
        else:
            text.addSpacing(3)
            text.addLayout(row(None, offer))
    return framed(card, "paper")
