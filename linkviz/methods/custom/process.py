"""The far side of a detector's process. It reports what the detector prints, and where it is."""

import io
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from threading import Thread, main_thread
from typing import Any, NamedTuple

from linkviz.methods.custom import code_of, plug_ins
from linkviz.methods.custom.calling import (
    CountedFitness,
    call_detector,
    seed_global_generators,
)
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import TimelineBuilder
from linkviz.problem.lookup import Lookup
from linkviz.runtime.arrays import Bits, Floats
from linkviz.runtime.child import connect_to_parent
from linkviz.runtime.errors import CodeError, InputError

_STATUS_EVERY = 0.1  # seconds
_LINKVIZ = Path(__file__).parents[2]


class Job(NamedTuple):
    settings: Settings
    variables: int
    blocks: Lookup | None  # None: ask the parent, which has the black box


class Status(NamedTuple):
    is_loaded: bool = False
    evaluations: int = 0
    steps: int = 0
    place: str = ""  # such as " at line 12"

    @property
    def work(self) -> tuple[object, ...]:
        return self.is_loaded, self.evaluations, self.steps


class _Echo(io.TextIOWrapper):
    """Standard error, whose text goes to the parent instead."""

    def __init__(self, send: Callable[[object], None]) -> None:
        super().__init__(sys.stderr.buffer, "utf-8", "backslashreplace", write_through=True)
        self._send = send

    def write(self, text: str) -> int:
        self._send(("printed", text))
        return len(text)


class _Server:
    def __init__(self) -> None:
        self._inbox: SimpleQueue[Any] = SimpleQueue()
        self._send = connect_to_parent(self._inbox.put)
        self._running: tuple[CountedFitness, TimelineBuilder] | None = None
        self._file = ""  # of the detector
        sys.stdout = sys.stderr = _Echo(self._send)

    def serve(self) -> None:
        Thread(target=self._report_status, daemon=True).start()
        while True:
            job = self._inbox.get()
            try:
                message = "done", self._run(job)
            except (Exception, SystemExit) as error:
                message = "failed", self._explained(error)
            self._running = None
            self._send(message)

    def _run(self, job: Job) -> Any:
        code, steps = code_of(job.settings), TimelineBuilder()
        self._file = str(code.path) if code else ""
        seed_global_generators(job.settings)
        function = code.load() if code else plug_ins()[job.settings.method].load()
        self._file = self._file or str(sys.modules[function.__module__].__file__)
        evaluate = job.blocks.evaluate if job.blocks else self._ask_parent
        fitness = CountedFitness(evaluate, job.variables, job.settings)
        self._running = fitness, steps
        self._send(("status", Status(is_loaded=True)))  # a call into C may stall the other thread
        return call_detector(function, fitness, job.settings, steps)

    def _ask_parent(self, strings: Bits) -> Floats:
        self._send(("evaluate", strings))
        values: Floats = self._inbox.get()
        return values

    def _report_status(self) -> None:
        while True:
            time.sleep(_STATUS_EVERY)
            if running := self._running:
                frame = sys._current_frames()[main_thread().ident or 0]
                place = self._place(traceback.extract_stack(frame))
                status = Status(True, running[0].evaluations, len(running[1].spent), place)
                self._send(("status", status))

    def _place(self, frames: list[traceback.FrameSummary]) -> str:
        lines = [frame.lineno for frame in frames if frame.filename == self._file]
        return f" at line {lines[-1]}" if lines else ""

    def _explained(self, error: BaseException) -> InputError:
        """The error with the user's own line, and a traceback without linkviz's frames."""
        report = traceback.TracebackException.from_exception(error)
        frames = [frame for frame in report.stack if _LINKVIZ not in Path(frame.filename).parents]
        if isinstance(error, InputError) and not frames:
            return error if type(error) is not InputError else CodeError(str(error))
        report.stack = traceback.StackSummary.from_list(frames)
        place, what = self._place(frames), f"{type(error).__name__} ({error})"
        if isinstance(error, SyntaxError) and error.filename == self._file:
            place, what = f" at line {error.lineno}", f"SyntaxError ({error.msg})"
        details = "".join(report.format())
        return CodeError(f"{Path(self._file).name or 'It'} raised {what}{place}.", "", details)


def serve() -> None:
    _Server().serve()
