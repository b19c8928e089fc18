"""A fresh Python process that exchanges pickled messages with its parent.

Unlike multiprocessing, this never imports the parent's main script again, so it works from an
unguarded script or a notebook, and a child may have children of its own.
"""

import os
import pickle
import re
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, Any

import cloudpickle

# joblib tidies up after a child that is killed, and need not say so.
_QUIET = {"PYTHONWARNINGS": "ignore:resource_tracker"}
# A user's function may print any text, and a pipe on Windows is cp1252.
_UTF8 = {"PYTHONIOENCODING": "utf-8"}

# Under Windows' pythonw, a child gets a console that is never shown. With none at all, every
# program that it starts would open one.
_PYTHON = re.sub(r"(?i)pythonw\.exe$", "python.exe", sys.executable)
_NO_WINDOW = 0
if sys.platform == "win32" and sys.executable != _PYTHON:
    _NO_WINDOW = subprocess.CREATE_NO_WINDOW
_IDLE = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)

GONE = None  # the last message from a child that has ended


class Child:
    def __init__(
        self, module: str, receive: Callable[[Any], None], gives_way: bool = False
    ) -> None:
        """Call `serve` of `module` there. `receive` gets its messages, in another thread.

        One that gives way gets only the time that no other process wants.
        """
        search_path = os.pathsep.join(filter(None, sys.path))
        self._process = subprocess.Popen(
            # Unbuffered, because a child is killed without the chance to flush what it printed.
            [_PYTHON, "-P", "-u", "-c", f"from {module} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            creationflags=_NO_WINDOW | _IDLE * gives_way,
            env=_QUIET | os.environ | _UTF8 | {"PYTHONPATH": search_path},
        )
        if gives_way and sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._reader = Thread(target=self._read, args=[receive], daemon=True)
        self._reader.start()
        Thread(target=self._write, daemon=True).start()

    def send(self, message: object) -> None:
        """Never blocks, however busy the child is."""
        self._outbox.put(cloudpickle.dumps(message))

    def kill(self) -> None:
        self._process.kill()
        self._reader.join()

    def _read(self, receive: Callable[[Any], None]) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            _read_messages(pipe, receive)
        self._process.wait()
        self._outbox.put(None)
        receive(GONE)

    def _write(self) -> None:
        assert self._process.stdin
        with suppress(OSError), self._process.stdin as pipe:
            for data in iter(self._outbox.get, None):
                pipe.write(data)
                pipe.flush()


def connect_to_parent(receive: Callable[[Any], None]) -> Callable[[object], None]:
    """Called in the child, and returns the function that sends. The child ends with its parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A user's function may print or read, which must not disturb the messages.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    lock = Lock()

    def listen() -> None:
        try:
            _read_messages(inward, receive)
        finally:
            os._exit(0)

    def send(message: object) -> None:
        data = cloudpickle.dumps(message)
        with lock, suppress(OSError):  # the parent has gone
            outward.write(data)
            outward.flush()

    Thread(target=listen, daemon=True).start()
    return send


def _read_messages(pipe: IO[bytes], receive: Callable[[Any], None]) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            receive(pickle.load(pipe))
