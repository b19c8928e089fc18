"""The Python files that the user has agreed to run, and a detector's file as it is edited."""

from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from PySide6.QtCore import QObject, QTimer

from linkviz.document.model import Document
from linkviz.gui.state.preferences import remember, remembered_text
from linkviz.gui.state.session import Session
from linkviz.methods.custom import code_of
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import UserCode

_KEY = "agreed-code"
_MOST_REMEMBERED = 200
_LOOKS_UNTIL_MISSING = 4  # some editors remove the file while they save it
_LOOK_EVERY = 250  # ms. Looking works with every editor and drive, where notifications do not.


def with_earlier_consent(document: Document) -> Document:
    """Allow the document's files if the user once agreed to these functions, places and texts."""
    with suppress(InputError):  # the run will say that a file is missing
        waiting = [code for code in document.code if not code.agreed]
        if waiting and all(_stamp(code) in _agreed() for code in waiting):
            return document.with_consent()
    return document


def remember_consent(document: Document) -> None:
    stamps = [_stamp(code) for code in document.code if code.agreed]
    remember(_KEY, " ".join([*_agreed()[-_MOST_REMEMBERED:], *stamps]))


def _agreed() -> list[str]:
    return remembered_text(_KEY).split()


def _stamp(code: UserCode) -> str:
    return sha256(f"{code.path}:{code.name}:{code.agreed or code.digest()}".encode()).hexdigest()


class DetectorWatch(QObject):
    """Agreeing to a detector covers the saves that are made while this window has it open."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._failed_looks = session, 0
        self._clock = QTimer(self, interval=_LOOK_EVERY)
        self._clock.timeout.connect(self._look)
        session.changed.connect(self._look)  # undoing may bring back an older text's digest

    def _look(self) -> None:
        code = code_of(self._session.document.run)
        if not code or not code.agreed:
            self._clock.stop()
            return
        self._clock.start()
        try:
            digest, self._failed_looks = code.digest(), 0
        except InputError as error:
            self._failed_looks += 1
            if self._failed_looks == _LOOKS_UNTIL_MISSING:
                self._session.noticed.emit(str(error), True)
            return
        if digest != code.agreed:
            self._session.amend(lambda old: replace(old, run=replace(old.run, agreed=digest)))
            remember_consent(self._session.document)
