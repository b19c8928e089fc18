"""Bringing back work that a crash left, and the strip that offers it."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame

from linkviz.gui.dialogs.questions import ask_choice
from linkviz.gui.state.locks import claim
from linkviz.gui.state.recovery import Copy, Recovery, abandoned_copies
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import button, label, row, set_role
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, shortened

_LONGEST_REASON = 120  # characters, so that the place of a damaged copy stays in view


class RecoveryBar(QFrame):
    """It is not the window's banner, where the next notice would take its place."""

    recovered = Signal(str)  # with what to tell the user

    def __init__(
        self, session: Session, recovery: Recovery, may_discard: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._session, self._recovery, self._may_discard = session, recovery, may_discard
        self._copy: Copy | None = None
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._recover = button("Recover", self._recover_offered, role="primary")
        delete = button("Delete…", self._delete)
        later = button("Not now", self.hide, "Keep the copy. File › Recover unsaved work opens it.")
        self.setLayout(row(self._text, self._recover, delete, later, margin=6, grow=self._text))
        session.opened.connect(self._offer)
        self.hide()

    def recover(self) -> None:
        """The open document's own copy if it has one, and otherwise the newest."""
        copies = self._copies_of_document() + abandoned_copies()
        if not copies:
            self.hide()
            self._session.noticed.emit("There is no unsaved work to recover.", False)
        elif all(map(_damage, copies)):
            self._show(copies[0])
        elif self._may_discard():
            self.restore(copies)

    def restore(self, copies: list[Copy]) -> bool:
        """Open the first that can be read."""
        for copy in copies:
            try:
                if self._recovery.adopt(copy):
                    self.recovered.emit(self._describe(copy))
                    return True
            except InputError:
                continue  # `report_damage` tells of it
        return False

    def report_damage(self) -> None:
        if damaged := next(filter(_damage, abandoned_copies()), None):
            self._show(damaged)

    def _recover_offered(self) -> None:
        if self._copy not in abandoned_copies():
            self._offer()
            self._session.noticed.emit("Another window has recovered or deleted that work.", False)
        elif self._copy and self._may_discard():
            self.restore([self._copy])

    def _describe(self, copy: Copy) -> str:
        parts = [
            f"This is unsaved work on {copy.subject}, from a linkviz that did not close properly."
        ]
        if conflict := self._session.origin.conflict:
            parts.append(f"{conflict} Save will ask before replacing it.")
        document = self._session.document
        if document.problem.box == NO_FITNESS and not document.optima.strings:
            parts.append("It lacks the fitness function, which lived only in your script.")
        if others := len(abandoned_copies()):
            parts.append(
                f"File › Recover unsaved work has {count(others, 'more copy', 'more copies')}."
            )
        return " ".join(parts)

    def _copies_of_document(self) -> list[Copy]:
        return [copy for copy in abandoned_copies() if copy.belongs_to(self._session.origin)]

    def _offer(self) -> None:
        self.hide()
        if copies := self._copies_of_document():
            self._show(next((copy for copy in copies if not _damage(copy)), copies[0]))

    def _show(self, copy: Copy) -> None:
        self._copy, damage = copy, _damage(copy)
        if damage:
            text = (
                f"The copy of unsaved work on {copy.subject} cannot be read. "
                f"{shortened(damage, _LONGEST_REASON)}\nIt is kept as {copy.file}"
            )
        else:
            when = datetime.fromtimestamp(copy.file.stat().st_mtime)
            text = (
                f"A linkviz that did not close properly left unsaved work on {copy.subject}, "
                f"from {when:%Y-%m-%d %H:%M}."
            )
            text = f"{text} {copy.origin.conflict}".strip()
        self._text.setText(text)
        self._recover.setVisible(not damage)
        set_role(self, "alarm" if damage else "notice")
        self.show()

    def _delete(self) -> None:
        copy = self._copy
        assert copy
        question = f"Delete the copy of unsaved work on {copy.subject}? This cannot be undone."
        if ask_choice(self, "Delete unsaved work", question, destructive="Delete"):
            if lock := claim(copy.file):  # or another window has recovered it meanwhile
                copy.delete()
                lock.unlock()
            self._offer()
            if self.isHidden():
                self.report_damage()


def _damage(copy: Copy) -> str:
    try:
        copy.read()
    except InputError as error:
        return str(error)
    return ""
