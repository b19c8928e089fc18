"""The far side of a worker: runs one task at a time, and reports as it goes. No Qt here."""

import traceback
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any, NamedTuple

from linkviz.runtime.child import connect_to_parent
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, on_compiling

_REPORT_EVERY = 0.05  # seconds
_CANCEL = "cancel"
_COMPILING = "Compiling for this computer, since this is the first use"


class Held(NamedTuple):
    """Stands for a large argument that the worker keeps from one task to the next."""

    key: int


class Request(NamedTuple):
    number: int
    task: Callable[..., Any]
    arguments: tuple[Any, ...]
    fresh: dict[int, Any]  # to hold from now on
    kept: set[int]  # all others are dropped


@dataclass(frozen=True)
class Reporter:
    """A task's `Progress`, through which it can also send what it has so far."""

    progress: Progress
    send_item: Callable[[Any], None]

    def __call__(self, share: float, doing: str) -> None:
        self.progress(share, doing)


class _CancelledError(BaseException):
    pass


def cancellation(number: int) -> tuple[str, int]:
    return _CANCEL, number


class _Server:
    def __init__(self) -> None:
        self._requests: SimpleQueue[Request] = SimpleQueue()
        self._held: dict[int, Any] = {}
        self._number = self._cancelled = -1
        self._reported = 0.0
        self._send = connect_to_parent(self._receive)
        on_compiling.append(partial(self._send, ("progress", (0.0, _COMPILING))))

    def _receive(self, message: Any) -> None:
        if message[0] == _CANCEL:
            self._cancelled = message[1]
        else:
            self._requests.put(message)

    def serve(self) -> None:
        while True:
            request = self._requests.get()
            self._number = request.number
            held = self._held | request.fresh
            self._held = {key: held[key] for key in request.kept & held.keys()}
            arguments = [self._held[a.key] if isinstance(a, Held) else a for a in request.arguments]
            try:
                self._send(("done", self._run(request.task, arguments)))
            except _CancelledError:
                self._send(("done", None))
            except InputError as error:
                self._send(("failed", error))
            except MemoryError:
                self._send(("failed", InputError("There is not enough memory for this.")))
            except Exception:
                self._send(("failed", RuntimeError(traceback.format_exc())))

    def _run(self, task: Callable[..., Any], arguments: list[Any]) -> Any:
        self._reported = monotonic()
        result = task(Reporter(self._progress, self._send_item), *arguments)
        if not isinstance(result, Generator):
            return result
        with closing(result):
            for item in result:
                self._send_item(item)
        return None

    def _send_item(self, item: Any) -> None:
        self._send(("item", item))
        self._progress(-1, "")

    def _progress(self, share: float, doing: str) -> None:
        if self._cancelled == self._number:
            raise _CancelledError
        if doing and monotonic() - self._reported > _REPORT_EVERY:
            self._reported = monotonic()
            self._send(("progress", (share, doing)))


def serve() -> None:
    _Server().serve()
