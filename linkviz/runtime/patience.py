"""Giving up on work that turns out to be slow."""

import ctypes
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from time import process_time
from typing import TypeVar

Value = TypeVar("Value")
_LOOK_EVERY = 0.01  # seconds


def within(seconds: float, work: Callable[[], Value]) -> Value | None:
    """Its result or its error, or else None, and the work is stopped wherever it has got to.

    The seconds are the processor's, so that a busy machine gives the same answer.
    """
    ending: Future[Value] = Future()

    def attempt() -> None:
        try:
            with suppress(SystemExit):  # which is how it is stopped
                ending.set_result(work())
        except Exception as error:
            ending.set_exception(error)

    deadline, thread = process_time() + seconds, Thread(target=attempt, daemon=True)
    thread.start()
    while thread.is_alive() and process_time() < deadline:
        thread.join(_LOOK_EVERY)
    if ending.done():
        return ending.result()
    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )
    return None
