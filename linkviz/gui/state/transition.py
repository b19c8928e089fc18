"""The clock of an animation."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from linkviz.gui.state.session import Session


class Transition(QVariantAnimation):
    """A number that runs from 0 to 1, or is 1 at once where animations are off."""

    def __init__(
        self, session: Session, parent: QObject, redraw: Callable[[], None], eased: bool = True
    ) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)
        self.setEasingCurve(QEasingCurve.Type.InOutCubic if eased else QEasingCurve.Type.Linear)
        self._session, self._redraw = session, redraw
        self.valueChanged.connect(self._next_frame)
        self.finished.connect(self._next_frame)

    @property
    def progress(self) -> float:
        return float(self.currentValue()) if self.state() != self.State.Stopped else 1.0

    def play(self, milliseconds: int) -> None:
        self.stop()
        if self._session.animates and milliseconds:
            self.setDuration(milliseconds)
            self.start()
        self._redraw()

    def _next_frame(self) -> None:
        self._redraw()
