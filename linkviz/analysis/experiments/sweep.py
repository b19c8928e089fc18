"""All the trials of a plan, on every core or on a Dask cluster."""

import os
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import cast

from joblib import Parallel, delayed, parallel_config

from linkviz.analysis.experiments.plan import Plan, Row, Subject
from linkviz.optimisers.settings import Entrant
from linkviz.runtime.errors import InputError
from linkviz.runtime.extras import import_extra


def sweep(
    plan: Plan, done: Collection[tuple[str, str, int]] = (), jobs: int = -1, scheduler: str = ""
) -> Iterator[Row]:
    """The rows not yet `done`, as they finish. Every subject's first trial comes first."""
    subjects = list(map(plan.as_run, plan.subjects))
    bare = replace(plan, subjects=())  # a trial is sent only its own
    trials = [
        (bare, subject, method, trial)
        for trial in range(1, plan.trials + 1)
        for subject in subjects
        for method in plan.methods
        if (subject.name, method, trial) not in done
    ]
    with ExitStack() as stack:
        if scheduler:
            distributed = import_extra("distributed", "dask", "A Dask scheduler")
            try:
                stack.enter_context(distributed.Client(scheduler, timeout=10))
            except (OSError, ValueError) as error:
                raise InputError(f"Cannot reach the Dask scheduler {scheduler}: {error}") from error
            stack.enter_context(parallel_config(backend="dask"))
        options = {} if scheduler else {"initializer": _end_with_parent}
        parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1, **options)
        for row in parallel(delayed(_run_trial)(*trial) for trial in trials):
            yield row._replace(is_masked=plan.is_masked)


def _run_trial(plan: Plan, subject: Subject, method: str, trial: int) -> Row:
    # Imported here, so that numba loads only where it works.
    from linkviz.analysis.experiments.bisection import bisect
    from linkviz.analysis.experiments.hardness import attempt

    if plan.terms:
        return attempt(subject, Entrant.named(method), trial, plan.seed, plan.terms)
    return bisect(subject, plan.settings_of(method), trial, plan.seed, plan.protocol)


def _end_with_parent() -> None:
    """joblib's workers would otherwise linger for minutes after their parent is killed."""
    parent = os.getppid()

    def watch() -> None:
        if sys.platform == "win32":  # where an orphan keeps its parent's id
            cast(BaseProcess, parent_process()).join()
        else:
            while os.getppid() == parent:
                time.sleep(0.2)
        os._exit(0)

    Thread(target=watch, daemon=True).start()
