"""A window on stage that is never shown, and is taken through a document's scenes."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from tempfile import TemporaryDirectory
from time import sleep

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtWidgets import QApplication

from linkviz.document.model import Document, Scene
from linkviz.draw.export.files import require_application
from linkviz.gui.shell.window import MainWindow
from linkviz.gui.state.preferences import HOME, remember
from linkviz.gui.state.transition import Transition
from linkviz.gui.workspaces.base import Workspace
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.runtime.errors import CodeError, InputError
from linkviz.runtime.progress import Progress

STAGE = QSize(1280, 720)
_PAUSE = 0.002  # seconds between looks at the workers
_QUIET_TURNS = 3  # of the event loop, since a layout or a result may set off further work


class Rehearsal:
    def __init__(self, window: MainWindow, progress: Progress) -> None:
        self.window, self._progress = window, progress
        self._index = 0
        self._shown_failures: set[InputError] = set()  # tracebacks that scenes are about

    @property
    def scenes(self) -> tuple[Scene, ...]:
        return self.window.lesson.scenes

    @property
    def workspace(self) -> Workspace:
        return self.window.workspaces.current

    def go(self, index: int) -> None:
        gc.collect(1)
        self._index = index
        self.window.lesson.go(index)
        self.settle()

    @property
    def can_reveal(self) -> bool:
        return self.window.session.is_hiding and isinstance(self.workspace, RunWorkspace)

    def settle(self) -> None:
        """Until everything is worked out, and nothing moves."""
        self._wait()
        self._finish()

    def moves(self, count: int) -> Iterator[None]:
        """Hold what has been set moving at some evenly spaced moments, and then settle."""
        self._wait()
        longest = max((transition.duration() for transition in self._under_way()), default=0)
        for move in range(1, count + 1) if longest else ():
            for transition in self._under_way():
                transition.setCurrentTime(longest * move // (count + 1))
            yield
        self._finish()

    def _finish(self) -> None:
        for transition in self._under_way():
            transition.setCurrentTime(transition.duration())

    def _under_way(self) -> list[Transition]:
        """Their clocks are stopped, so that a picture does not depend on the machine's speed."""
        found = [t for t in self.window.findChildren(Transition) if t.state() != t.State.Stopped]
        for transition in found:
            transition.pause()
        return found

    def _wait(self) -> None:
        session, quiet = self.window.session, 0
        self._under_way()
        while quiet < _QUIET_TURNS:
            self._progress(self._index / len(self.scenes), f"Drawing scene {self._index + 1}")
            QApplication.processEvents()
            quiet = quiet + 1 if session.is_idle else 0
            if not quiet:
                sleep(_PAUSE)
        if (canvas := self.workspace.canvas) and canvas.isVisible():
            canvas.grab(QRect(0, 0, 1, 1))  # it sets out on a glide only once it is painted
        for failure in set(session.failures) - self._shown_failures:
            if self.scenes[self._index].view != "output" or not isinstance(failure, CodeError):
                raise InputError(f"Scene {self._index + 1}: {failure}")
            self._shown_failures.add(failure)


@contextmanager
def rehearsing(document: Document, is_dark: bool, progress: Progress) -> Iterator[Rehearsal]:
    require_application()
    with _own_data_folder(), _collecting_by_hand():
        remember("dark", str(is_dark))
        QApplication.setStyle("Fusion")
        window = MainWindow()
        try:
            window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            scenes = tuple(replace(scene, knobs=()) for scene in document.scenes)
            window.session.open(replace(scenes[0].document, scenes=scenes))
            window.setUpdatesEnabled(False)  # it is painted only into files
            window.presenter.rehearse(STAGE)
            yield Rehearsal(window, progress)
        finally:
            window.recovery.discard()
            for part in window.findChildren(QObject):  # or a dying widget could call a dead one
                part.blockSignals(True)
            window.session.close()
            window.deleteLater()
            QApplication.sendPostedEvents(window, QEvent.Type.DeferredDelete)


@contextmanager
def _collecting_by_hand() -> Iterator[None]:
    """As in any window, or a worker's thread could destroy Qt objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _own_data_folder() -> Iterator[None]:
    """The user's preferences, recovery copies and experiments are neither read nor written."""
    usual = os.environ.get(HOME, "")
    with TemporaryDirectory(prefix="linkviz-", ignore_cleanup_errors=True) as os.environ[HOME]:
        try:
            yield
        finally:
            os.environ[HOME] = usual
