"""A user's function in a process of its own, so that a hang or a crash is only an error."""

from __future__ import annotations

import os
import pickle
from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, replace
from queue import Empty, SimpleQueue
from tempfile import NamedTemporaryFile
from time import monotonic
from typing import Any

import cloudpickle
import numpy as np

from linkviz.problem.blackbox import BlackBox, FitnessError, Outputs, failure
from linkviz.runtime.arrays import Bits
from linkviz.runtime.child import GONE, Child, connect_to_parent
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import TIMEOUT

# Windows cannot delete a mapped file, but removes a temporary one when its last user has ended.
_SHARING = os.O_RDWR | getattr(os, "O_TEMPORARY", 0)
_LOADING = -1
_TIME_TO_LOAD = 60.0  # seconds, since a user's file may import large libraries


@dataclass(frozen=True, kw_only=True)
class Sandboxed(ABC):
    """A batched fitness function that is loaded and run in another process."""

    batched: bool = False  # whether the function that it loads is
    timeout: float = TIMEOUT  # seconds for one call

    @abstractmethod
    def load(self) -> Any:
        """The function itself. Called in the other process only."""

    def __call__(self, strings: Bits) -> Outputs:
        if self not in _running:
            for other in list(_running):
                _running.pop(other).child.kill()
            _running[self] = _Sandbox(self)
        try:
            return _running[self].evaluate(strings.astype(np.uint8))
        except BaseException:
            _running.pop(self).child.kill()
            raise


@dataclass(frozen=True, kw_only=True)
class Shipped(Sandboxed):
    """A function object from the user's own script or notebook."""

    pickled: bytes

    def load(self) -> Any:
        return pickle.loads(self.pickled)


def sandboxed(box: BlackBox) -> BlackBox:
    if isinstance(box.function, Sandboxed):
        return box
    try:
        pickled = cloudpickle.dumps(box.function)
    except (TypeError, pickle.PicklingError) as error:
        raise InputError(
            f"The fitness function cannot be sent to another process ({error}). "
            "Put it in a file and load it as my_fitness.py:score."
        ) from error
    return replace(box, function=Shipped(pickled=pickled, batched=box.batched), batched=True)


class _Sandbox:
    def __init__(self, function: Sandboxed) -> None:
        self._function = function
        self._replies: SimpleQueue[Any] = SimpleQueue()
        self.child = Child(__name__, self._replies.put)
        # The child notes in shared memory which string it is on. That outlives its crash.
        with NamedTemporaryFile(prefix="linkviz-") as shared:
            self._reached = np.memmap(shared, np.int64, "w+", shape=1)
            self._reached[0] = _LOADING
            self.child.send((function, shared.name))
            self._reply(np.zeros((0, 0), np.uint8))

    def evaluate(self, strings: Bits) -> Outputs:
        self._reached[0] = 0
        self.child.send(strings)
        values: Outputs = self._reply(strings)
        return values

    def _reply(self, strings: Bits) -> Any:
        reached, since = self._reached[0], monotonic()
        patience = _TIME_TO_LOAD if reached == _LOADING else self._function.timeout
        while monotonic() - since < patience:
            with suppress(Empty):
                reply = self._replies.get(timeout=0.05)
                if reply is GONE:
                    raise self._failure("ended its process", strings)
                if isinstance(reply, InputError):
                    self.child.kill()
                    raise reply
                return reply
            if self._reached[0] != reached:
                reached, since = self._reached[0], monotonic()
        raise self._failure(f"gave no answer within the timeout of {patience:g} s", strings)

    def _failure(self, what: str, strings: Bits) -> FitnessError:
        self.child.kill()
        index = int(self._reached[0])
        if index == _LOADING:
            return FitnessError(f"The fitness function {what} while it was being loaded.")
        return failure(what, strings if self._function.batched else strings[index : index + 1])


_running: dict[Sandboxed, _Sandbox] = {}


def serve() -> None:
    requests: SimpleQueue[Any] = SimpleQueue()
    send = connect_to_parent(requests.put)
    function, shared = requests.get()
    with os.fdopen(os.open(shared, _SHARING), "r+b") as file:
        reached = np.memmap(file, np.int64, "r+", shape=1).data

    def note(index: int) -> None:
        reached[0] = index

    try:
        box = BlackBox(function.load(), function.batched)
        send("loaded")
        while True:
            send(box.evaluate(requests.get(), note))
    except InputError as error:
        send(error)
    except (Exception, SystemExit) as error:
        send(FitnessError(f"Loading the fitness function raised {type(error).__name__} ({error})."))
