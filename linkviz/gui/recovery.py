"""A copy of unsaved work, written after every edit, that outlives a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject

from linkviz.errors import InputError
from linkviz.formats.document_file import SUFFIX, save_document
from linkviz.formats.files import write_text
from linkviz.formats.sources import open_source
from linkviz.gui.preferences import data_folder
from linkviz.gui.session import Session


class Recovery(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._copy = data_folder() / f"unsaved-{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock(self._copy)
        self._has_complained = False
        session.changed.connect(self.update)

    def update(self) -> None:
        if not self._session.has_unsaved_work:
            self.discard()
            return
        try:
            if not self._lock.isLocked():
                self._lock.tryLock(0)
                write_text(self._copy.with_suffix(".origin"), str(self._session.path or ""))
            save_document(self._session.document, self._copy)
        except InputError as error:
            if not self._has_complained:
                self._session.noticed.emit(f"No recovery copy is being kept. {error}", True)
            self._has_complained = True

    def discard(self) -> None:
        if self._lock.isLocked():
            _remove(self._copy)
            self._lock.unlock()

    def adopt(self) -> bool:
        """Open the newest work that a crash left behind, if there is any."""
        for copy in self.orphans():
            with suppress(InputError, OSError):
                document = open_source(copy).document
                origin = copy.with_suffix(".origin").read_text("utf-8")
                self._session.open(document, Path(origin) if origin else None, is_saved=False)
                _remove(copy)
                return True
        return False

    @staticmethod
    def orphans() -> list[Path]:
        copies = [
            copy for copy in data_folder().glob(f"unsaved-*{SUFFIX}") if _lock(copy).tryLock(0)
        ]
        return sorted(copies, key=lambda copy: -copy.stat().st_mtime)


def _lock(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # only the death of its process frees it
    return lock


def _remove(copy: Path) -> None:
    for path in copy, copy.with_suffix(".origin"):
        path.unlink(missing_ok=True)
