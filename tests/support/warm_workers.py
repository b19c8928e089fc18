"""Hands one window's idle worker processes on to the next window, which saves loading numba."""

import os
import sys
from pathlib import Path

from linkviz.gui.workers import worker
from linkviz.gui.workers.worker_process import Request
from linkviz.runtime.child import GONE, Child

_idle = []


def _has_plug_in():
    """A test installs one in its own folder, which an older process would not search."""
    return any(Path(folder).is_relative_to(Path.cwd()) for folder in sys.path if folder)


def _move_in(progress, folder):
    os.chdir(folder)


class ReusableChild(Child):
    def __init__(self, module, receive):
        self.receive, self.replies_to_skip = receive, 0
        self.is_usual = not _has_plug_in()
        super().__init__(module, self._relay)

    def _relay(self, message):
        if self.replies_to_skip and message is not GONE:
            self.replies_to_skip -= 1
        else:
            self.receive(message)


def reuse_workers(monkeypatch):
    stop = worker.Worker.stop

    def start(module, receive):
        if not _idle or _has_plug_in():
            return ReusableChild(module, receive)
        child = _idle.pop()
        child.receive, child.replies_to_skip = receive, 1
        child.send(Request(-2, _move_in, (Path.cwd(),), {}, set()))
        return child

    def park(self):
        if self._child and self._child.is_usual and not self._current:
            self._child.receive = lambda message: None
            _idle.append(self._child)
            self._child = None
        stop(self)

    monkeypatch.setattr(worker, "Child", start)
    monkeypatch.setattr(worker.Worker, "stop", park)
