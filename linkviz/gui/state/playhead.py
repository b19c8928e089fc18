"""Where a sequence of steps stands, and its playing."""

from math import inf

from PySide6.QtCore import QObject, QTimer, Signal

from linkviz.gui.state.session import Session
from linkviz.gui.state.transition import Transition

_STEP = 1500  # ms at speed 1
_ANIMATION = 650  # ms at speed 1, which leaves the rest of the step for reading
_LEISURELY = 1250  # the same, where variables travel too
_TOO_FAST_TO_ANIMATE = 8  # a speed at which the animation would last only a few frames
_FRAME = 16  # ms; a display shows no faster steps


class Playhead(QObject):
    """`position` steps are done, or the last of them is at one of its parts."""

    moved = Signal()
    frame_advanced = Signal()  # within an animation

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.count = self.position = 0
        self.part: int | None = None  # None once the step is complete
        self.parts = 0  # of the current step before it is complete; 0 keeps steps whole
        self.speed = 1.0
        self.is_leisurely = False
        self.is_past_end = False  # after the last step, and on the result as a whole
        self.has_finale = False  # whether that looks different, and so is a stop of its own
        self._transition = Transition(session, self, self.frame_advanced.emit, eased=False)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._play_on)

    @property
    def progress(self) -> float:
        return self._transition.progress

    @property
    def is_playing(self) -> bool:
        return self._clock.isActive()

    @property
    def is_at_end(self) -> bool:
        return self.position == self.count and self.part is None

    @property
    def stop(self) -> int:
        """Where it stands, as `go` takes it."""
        return self.position + self.is_past_end

    @property
    def is_over(self) -> bool:
        """Whether there is nothing left to step to."""
        return self.is_at_end and (self.is_past_end or not self.has_finale)

    def is_at(self, position: int, part: int | None) -> bool:
        return self._place(self.stop, self.part) == self._place(position, part)

    def has_passed(self, position: int, part: int | None) -> bool:
        return self._place(self.stop, self.part) > self._place(position, part)

    def _place(self, position: int, part: int | None) -> tuple[int, float]:
        is_whole = part is None or not 0 < position <= self.count
        return min(position, self.count + self.has_finale), inf if is_whole else part or 0

    def set_count(self, count: int, position: int) -> None:
        self.count = count
        self.go(position, self.part if position == self.position else None)

    def go(self, position: int, part: int | None = None, animate: bool = False) -> None:
        self.position = min(max(position, 0), self.count)
        self.is_past_end = position > self.count
        self.part = part if self.position and not self.is_past_end else None
        animate = animate and self.speed < _TOO_FAST_TO_ANIMATE
        length = _LEISURELY if self.is_leisurely else _ANIMATION
        self._transition.play(round(length / self.speed) if animate else 0)
        self.moved.emit()

    def forward(self) -> None:
        if self.part is not None:
            part = self.part + 1 if self.part + 1 < self.parts else None
            self.go(self.position, part, animate=True)
        elif self.position < self.count:
            self.go(self.position + 1, 0 if self.parts else None, animate=True)
        elif self.has_finale:
            self.go(self.count + 1)

    def back(self) -> None:
        self.pause()
        part = self.parts if self.part is None else self.part
        if self.is_past_end and self.has_finale:
            self.go(self.count)
        elif part and self.position:
            self.go(self.position, part - 1)
        else:
            self.go(self.position - 1)

    def toggle(self) -> None:
        if self.is_playing or not self.count:
            self.pause()
            return
        if self.is_at_end:
            self.go(0)
        self._clock.start(self._interval())
        self._play_on()

    def pause(self) -> None:
        self._clock.stop()
        self.moved.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._clock.setInterval(self._interval())

    def _interval(self) -> int:
        return max(round(_STEP / self.speed), _FRAME)

    def _play_on(self) -> None:
        self.forward()
        if self.is_over:
            self.pause()
