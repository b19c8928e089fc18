"""Strips that speak up without getting in the way: a notice, and the progress of work."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QFrame

from linkviz.gui.widgets.controls import button, label, progress_bar, row, set_role
from linkviz.gui.workers.worker import Slot
from linkviz.runtime.user_code import HOW_TO_AGREE, ConsentError
from linkviz.runtime.words import shortened

Offer = tuple[str, Callable[[], None]]  # a button's text, and what it does
_LONGEST = 420  # characters, so that a notice never crowds out the workspace
_NOTICE_TIME, _FAILURE_TIME = 9000, 20_000  # ms; a failure takes longer to read and act on
_PROGRESS_DELAY = 250  # ms of work before it is worth showing


class Banner(QFrame):
    hidden = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.action = button("", self._act)
        self._bar = progress_bar()
        self._dismiss = button("Close", self.hide)
        self._offer: Offer | None = None
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hide)
        self.setLayout(
            row(self.text, self._bar, self.action, self._dismiss, margin=6, grow=self.text)
        )
        self.hide()

    def tell(
        self,
        text: str,
        is_failure: bool = False,
        offer: Offer | None = None,
        share: float | None = None,
    ) -> None:
        self._expiry.stop()
        self.text.setText(shortened(text, _LONGEST))
        set_role(self, "alarm" if is_failure else "notice")
        self._offer = offer
        self.action.setText(offer[0] if offer else "")
        self.action.setVisible(bool(offer))
        self._dismiss.setVisible(share is None)
        self._bar.setVisible(share is not None)
        self._bar.setRange(0, 100 if share else 0)
        self._bar.setValue(round(100 * min(share or 0, 1)))
        self.show()

    def tell_briefly(self, text: str, is_failure: bool = False, offer: Offer | None = None) -> None:
        self.tell(text, is_failure, offer)
        self._expiry.start(_FAILURE_TIME if is_failure else _NOTICE_TIME)

    def hideEvent(self, event: QHideEvent) -> None:
        self.hidden.emit()

    def _act(self) -> None:
        self.hide()
        if self._offer:
            self._offer[1]()


class Activity(Banner):
    """Follows a slot: its progress with Cancel, then its failure if there is one."""

    def __init__(
        self,
        slot: Slot,
        retry: Callable[[], Offer | None] | None = None,
        tells_failure: bool = True,
    ) -> None:
        super().__init__()
        self.prefix, self._tells_failure = "", tells_failure
        self._slot, self._retry = slot, retry
        self._delay = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY)
        self._delay.timeout.connect(self._show_progress)
        slot.changed.connect(self._follow)

    def _follow(self) -> None:
        if not self._slot.is_busy:
            self._delay.stop()
            self.hide()
            if self._slot.error and self._tells_failure:
                offer = self._retry() if self._retry else None
                error = self._slot.error
                text = error.args[0].removesuffix(HOW_TO_AGREE) if offer else error
                self.tell(f"{text} {self.prefix}", True, offer)
        elif not self.isHidden():
            self._show_progress()
        elif not self._delay.isActive():
            self._delay.start()

    def _act(self) -> None:
        super()._act()
        if isinstance(self._slot.error, ConsentError):  # the user has declined, and may yet agree
            self._follow()

    def _show_progress(self) -> None:
        self.tell(
            f"{self._slot.doing}… {self.prefix}", False, ("Cancel", self._cancel), self._slot.share
        )

    def _cancel(self) -> None:
        self._slot.cancel(by_user=True)
