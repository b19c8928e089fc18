"""A copy of unsaved work, written after every edit, that outlives a crash."""

from __future__ import annotations

import os
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from linkviz.document.model import Document
from linkviz.document.origin import Origin
from linkviz.formats.document_file import SUFFIX, parse_document, save_document
from linkviz.formats.files import write_bytes
from linkviz.formats.text import read_text
from linkviz.gui.state.consent import with_earlier_consent
from linkviz.gui.state.locks import claim
from linkviz.gui.state.preferences import data_folder
from linkviz.gui.state.session import Session
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import shortened

# Beside a copy lie the path of its file and, except from the first release, the rest of its origin.
_PATH, _DETAILS = ".origin", ".details"
_LONGEST_TITLE = 60  # characters, since a title may be a whole formula
_QUICKLY_WRITTEN = 2500  # blocks and variables; the window does not wait for a larger copy
_RETRY = 2000  # ms; Windows refuses to replace a file while a virus scanner reads it


@dataclass(frozen=True)
class Copy:
    file: Path
    origin: Origin

    @classmethod
    def at(cls, file: Path) -> Copy:
        """The work is still worth having when the files beside it are lost or damaged."""
        name, digest, title = "", "", ""
        with suppress(OSError, ValueError):
            name = os.fsdecode(file.with_suffix(_PATH).read_bytes())
        with suppress(OSError, ValueError, msgspec.DecodeError):
            details = file.with_suffix(_DETAILS).read_bytes()
            digest, title = msgspec.json.decode(details, type=tuple[str, str])
        return cls(file, Origin(Path(name) if name and "\0" not in name else None, digest, title))

    @property
    def subject(self) -> str:
        """What the work is on, for a sentence."""
        path, title = self.origin.path, self.origin.title
        return (
            path.name
            if path
            else f"“{shortened(title, _LONGEST_TITLE)}”"
            if title
            else "an untitled document"
        )

    def belongs_to(self, origin: Origin) -> bool:
        path = self.origin.path
        if not path or not origin.path:
            return bool(origin.title) and origin.title == self.origin.title
        if path.is_absolute():
            return os.path.realpath(path) == os.path.realpath(origin.path)
        return path.name == origin.path.name  # the first release kept the path as it was typed

    def read(self) -> Document:
        return parse_document(read_text(self.file), self.file.resolve().parent)

    def write_origin(self) -> None:
        origin = self.origin
        write_bytes(self.file.with_suffix(_PATH), os.fsencode(origin.path or ""))
        title = origin.title.encode(errors="replace").decode()
        write_bytes(self.file.with_suffix(_DETAILS), msgspec.json.encode((origin.digest, title)))

    def delete(self) -> None:
        with suppress(OSError):
            for suffix in SUFFIX, _PATH, _DETAILS:
                self.file.with_suffix(suffix).unlink(missing_ok=True)


def abandoned_copies() -> list[Copy]:
    """Those of windows that did not close properly, the newest first."""
    written = {}
    for file in data_folder().glob(f"unsaved-*{SUFFIX}"):
        with suppress(OSError):  # its window may have just removed it
            if claim(file):
                written[file] = file.stat().st_mtime
    return [Copy.at(file) for file in sorted(written, key=lambda file: -written[file])]


class Recovery(QObject):
    """Keeps the copy of one window's work."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._copy: Copy | None = None
        self._lock: QLockFile | None = None
        self._has_warned = self._has_failed = False
        self._writer = ThreadPoolExecutor(1)
        self._writing: Future[None] | None = None
        session.changed.connect(self.update)
        retries = QTimer(self, interval=_RETRY)
        retries.timeout.connect(self._retry)
        retries.start()

    def update(self) -> None:
        session = self._session
        work = session.work if session.has_unsaved_work else None
        problem = session.work.problem
        if problem.variables + len(problem.blocks) <= _QUICKLY_WRITTEN:
            self._finish_writing()
            self._keep(work, session.origin)
            return
        if self._writing:
            self._writing.cancel()  # unless it has begun
        self._writing = self._writer.submit(self._keep, work, session.origin)

    def discard(self) -> None:
        self._finish_writing()
        self._has_failed = False
        self._delete_copy()

    def _retry(self) -> None:
        if self._has_failed:
            self.update()

    def _finish_writing(self) -> None:
        if self._writing:
            self._writing.result()
        self._writing = None

    def _keep(self, work: Document | None, origin: Origin) -> None:
        self._has_failed = False
        try:
            if not work:
                self._delete_copy()
            elif self._copy and self._copy.origin == origin:
                save_document(work, self._copy.file)
            else:
                self._start_copy(work, origin)
        except InputError as error:
            if not self._has_warned:
                self._session.noticed.emit(f"No recovery copy is being kept. {error}", True)
            self._has_warned = self._has_failed = True

    def _delete_copy(self) -> None:
        if self._copy and self._lock:
            self._copy.delete()
            self._lock.unlock()
        self._copy = self._lock = None

    def adopt(self, copy: Copy) -> bool:
        """Open abandoned work, unless another window has. Raises InputError if it is damaged."""
        lock = claim(copy.file)
        if not lock or not copy.file.exists():
            return False
        try:
            document = with_earlier_consent(copy.read())
        except InputError:
            lock.unlock()
            raise
        origin = copy.origin
        if origin.path and not origin.path.is_absolute():
            # The folder that it was relative to is not known, so only the open file can be meant.
            is_open = copy.belongs_to(self._session.origin)
            origin = Origin(self._session.path) if is_open else Origin(title=origin.path.stem)
        self.discard()
        self._copy, self._lock = copy, lock
        self._session.open(document, origin, is_saved=False)
        return True

    def _start_copy(self, work: Document, origin: Origin) -> None:
        """The old copy goes only once the new one is safe."""
        file = data_folder() / f"unsaved-{secrets.token_hex(6)}{SUFFIX}"
        copy, lock = Copy(file, origin), claim(file)
        try:
            copy.write_origin()
            save_document(work, file)
        except InputError:
            copy.delete()
            raise
        self._delete_copy()
        self._copy, self._lock = copy, lock
