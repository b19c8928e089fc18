"""Running a user's detector. One from a file or a plug-in gets a process of its own."""

import sys
from contextlib import suppress
from dataclasses import replace
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any

from linkviz.methods.custom import SILENCE, code_of, plug_ins, process, title_of
from linkviz.methods.custom.calling import CountedFitness, call_detector
from linkviz.methods.custom.process import Job, Status
from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.methods.timeline import TimelineBuilder
from linkviz.runtime.arrays import Bits, Floats
from linkviz.runtime.child import GONE, Child
from linkviz.runtime.errors import CodeError, InputError
from linkviz.runtime.progress import Progress
from linkviz.runtime.words import count

_TIME_TO_LOAD = 60.0  # seconds, since a detector may import large libraries
_WORTH_A_MENTION = 2.0  # seconds of silence
_LONGEST_QUOTE = 40  # characters of what it printed, in the progress bar
_OUTPUT_KEPT = 100_000  # the last characters that it printed

# The process stays warm from one run to the next, for as long as the code is the same.
_warm: dict[tuple[str, str], tuple[Child, SimpleQueue[Any]]] = {}


def detect(fitness: Fitness, settings: Settings, progress: Progress) -> Run:
    if settings.function:

        def evaluate(strings: Bits) -> Floats:
            progress(0, "Running the detector")
            return fitness.uncounted(strings)

        counted = CountedFitness(evaluate, fitness.variables, settings)
        return call_detector(settings.function, counted, settings, TimelineBuilder())
    if code := code_of(settings):
        code.require_consent()
    elif settings.method not in plug_ins():
        raise InputError(
            f"“{settings.method[:100]}” is no built-in method, and no plug-in of that name is "
            "installed. Install it, or choose another method."
        )
    key = settings.method, settings.agreed
    if key not in _warm:
        _end_processes()
        messages: SimpleQueue[Any] = SimpleQueue()
        _warm[key] = Child(process.__name__, messages.put), messages
    try:
        return _follow(*_warm[key], fitness, settings, progress)
    except BaseException:  # cancelling too
        _end_processes()
        raise


def _end_processes() -> None:
    while _warm:
        _warm.popitem()[1][0].kill()


def _follow(
    child: Child,
    messages: SimpleQueue[Any],
    fitness: Fitness,
    settings: Settings,
    progress: Progress,
) -> Run:
    """Start a run there, answer for a black box, and watch for signs of life."""
    child.send(Job(settings, fitness.variables, None if fitness.is_black_box else fitness.shortcut))
    title, status, output, since = title_of(settings.method), Status(), "", monotonic()
    while True:
        message: Any = "waiting", None
        with suppress(Empty):
            message = messages.get(timeout=0.1)
        if message is GONE:
            raise CodeError(f"{title} ended its process{status.place}.", output)
        kind, value = message
        if kind == "done":
            run: Run = replace(value, output=output)
            return run
        if kind == "failed":
            if isinstance(value, CodeError):
                value.output = output
            raise value
        if kind == "printed":
            output = (output + value)[-_OUTPUT_KEPT:]
            if not fitness.is_trial:
                sys.stderr.write(value)
        elif kind == "evaluate":
            child.send(fitness.uncounted(value))
            since = monotonic()
        elif kind == "status":
            since = since if value.work == status.work else monotonic()
            status = value
        silence = monotonic() - since
        allowed = max(SILENCE.of(settings), 0 if status.is_loaded else _TIME_TO_LOAD)
        if silence > allowed:
            raise CodeError(
                f"{title} made no evaluation and no step for {allowed:g} s, and was stopped"
                f"{status.place}. If it needs that long, raise its timeout.",
                output,
            )
        doing = f"{title}: {count(status.evaluations, 'evaluation')}"
        if silence > _WORTH_A_MENTION and status.is_loaded:
            doing += f", and none for {silence:.0f} s{status.place}"
        elif last_line := output.rstrip().rpartition("\n")[2]:
            doing += f". It printed “{last_line[:_LONGEST_QUOTE]}”"
        progress(0, doing)
