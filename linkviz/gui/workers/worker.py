"""A warm process that computes for the window, which therefore never waits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linkviz.analysis.outcome import Outcome
from linkviz.gui.workers.worker_process import Held, Request, cancellation
from linkviz.problem.model import Problem
from linkviz.runtime.child import GONE, Child
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent

_GRACE = 1200  # ms that a cancelled task gets before its process is replaced
_FIRST_GRACE = 15_000  # a task's first call may be compiling, which is worth waiting for
_USER_GRACE = 150  # when the user cancels, and expects the work to stop
_MOST_HELD = 4  # problems and outcomes kept in the process, so as not to be sent again


def _ignore(value: Any) -> None:
    pass


@dataclass(eq=False)
class Job:
    """`task` is called in the worker, with a progress function and then the arguments."""

    task: Callable[..., Any]
    arguments: tuple[Any, ...]
    done: Callable[[Any], None]
    failed: Callable[[InputError], None]
    progress: Progress = silent
    item: Callable[[Any], None] = _ignore  # for each value of a task that is a generator
    number: int = field(default_factory=count().__next__)
    is_cancelled: bool = False


class Worker(QObject):
    _arrived = Signal(int, object)

    def __init__(self, parent: QObject, compiles: bool = True) -> None:
        super().__init__(parent)
        self._compiles = compiles
        self._child: Child | None = None
        self._generation = 0
        self._waiting: list[Job] = []
        self._current: Job | None = None
        self._held: dict[int, object] = {}
        self._called_before: set[Callable[..., Any]] = set()
        self._grace = QTimer(self, singleShot=True)
        self._grace.timeout.connect(self._replace_process)
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._waiting and (not self._current or self._current.is_cancelled)

    def warm_up(self) -> Child:
        self._child = self._child or Child(
            "linkviz.gui.workers.worker_process", partial(self._relay, self._generation)
        )
        return self._child

    def submit(self, job: Job) -> None:
        self._waiting.append(job)
        self._start_next()

    def cancel(self, job: Job, at_once: bool = False) -> None:
        """The job reports nothing more. A task that does not listen loses its process."""
        job.is_cancelled = True
        if job in self._waiting:
            self._waiting.remove(job)
        elif job is self._current:
            self.warm_up().send(cancellation(job.number))
            may_be_compiling = self._compiles and job.task not in self._called_before
            usual = _FIRST_GRACE if may_be_compiling else _GRACE
            self._grace.start(_USER_GRACE if at_once else usual)

    def stop(self) -> None:
        self._waiting.clear()
        self._replace_process()

    def _relay(self, generation: int, message: object) -> None:
        self._arrived.emit(generation, [message])  # boxed, or Qt would convert it

    def _replace_process(self) -> None:
        self._grace.stop()
        self._generation += 1
        if self._child:
            self._child.kill()
        self._child = self._current = None
        self._held.clear()
        self._start_next()

    def _start_next(self) -> None:
        if self._current or not self._waiting:
            return
        job = self._current = self._waiting.pop(0)
        large = {id(a): a for a in job.arguments if isinstance(a, Problem | Outcome)}
        fresh = {key: value for key, value in large.items() if key not in self._held}
        older = [(key, value) for key, value in self._held.items() if key not in large]
        self._held = dict([*older, *large.items()][-_MOST_HELD:])
        arguments = tuple(Held(id(a)) if id(a) in large else a for a in job.arguments)
        self.warm_up().send(Request(job.number, job.task, arguments, fresh, set(self._held)))

    def _receive(self, generation: int, boxed: list[Any]) -> None:
        job, message = self._current, boxed[0]
        if generation != self._generation:
            return
        if message is GONE:
            self._replace_process()
            error = InputError("The worker process ended unexpectedly. Your work is safe.")
            message = "failed", error
        elif job and message[0] in ("done", "failed"):
            self._grace.stop()
            self._called_before.add(job.task)
            self._current = None
            self._start_next()
        kind, value = message
        if not job or job.is_cancelled:
            return
        if kind == "progress":
            job.progress(*value)
        elif kind == "failed" and not isinstance(value, InputError):
            job.failed(InputError("An unexpected error stopped this."))
            raise value
        else:
            {"item": job.item, "done": job.done, "failed": job.failed}[kind](value)


class Slot(QObject):
    """One purpose for a worker, such as the run or its explanation. A new job cancels the last."""

    changed = Signal()
    delivered = Signal()

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.share, self.doing = 0.0, ""
        self.error: InputError | None = None
        self._worker = worker
        self._job: Job | None = None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(
        self,
        doing: str,
        done: Callable[[Any], None],
        task: Callable[..., Any],
        *arguments: Any,
        item: Callable[[Any], None] = _ignore,
    ) -> None:
        if self._job:
            self._worker.cancel(self._job)
        self.share, self.doing, self.error = 0.0, doing, None
        self._job = Job(
            task, arguments, partial(self._finish, done), self._fail, self._report, item
        )
        self._worker.submit(self._job)
        self.changed.emit()

    def cancel(self, by_user: bool = False) -> None:
        if self._job:
            self._worker.cancel(self._job, at_once=by_user)
        self._job, self.error = None, InputError("Cancelled.") if by_user else None
        self.changed.emit()

    def _report(self, share: float, doing: str) -> None:
        self.share, self.doing = share, doing
        self.changed.emit()

    def _finish(self, done: Callable[[Any], None], result: Any) -> None:
        self._job = None
        done(result)
        self.changed.emit()
        self.delivered.emit()

    def _fail(self, error: InputError) -> None:
        self._job, self.error = None, error
        self.changed.emit()
