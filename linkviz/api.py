"""What `import linkviz` offers. Variables count from 0, and no Qt loads until `show`."""

import os
from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.document.model import Document
from linkviz.document.origin import file_digest
from linkviz.formats.optima import Strings
from linkviz.formats.sources import Reading, open_source, optima_document
from linkviz.gui.shell.start import Start
from linkviz.methods.registry import run_detector
from linkviz.methods.sampling.population import strings_as_text
from linkviz.methods.settings import Settings, read_population
from linkviz.problem.model import Problem, as_strings
from linkviz.result import Result
from linkviz.runtime.display import require_display
from linkviz.runtime.errors import InputError

Source = str | os.PathLike[str]


def load(source: Source, variables: int | None = None, **reading: Any) -> Problem:
    """Any PROBLEM: a file, a family such as "C4_10", a formula, a generator or an example.

    `reading` takes `format`, `flip`, `function`, `batched`, `timeout` and `run_code`.

    >>> load("C4_10").graph.number_of_edges()
    50
    """
    return open_source(source, Reading(variables=variables, **reading)).document.problem


def detect(
    problem: Problem | Source | None,
    method: str = "ili",
    population: int | str | None = None,
    seed: int | None = None,
    *,
    order: Iterable[int] = (),
    strings: ArrayLike | None = None,
    **settings: Any,
) -> Result:
    """Run a detector. With `strings`, LLLC needs no problem.

    `settings` takes `noise` and `tolerance`, and LLLC's `distance`, `linkage`, `groups`, `cut`,
    `overlaps` and `exit_probability`. Raises UnsettledError if population "auto" does not settle.

    >>> result = detect(load("figure-5"), "ili", population=200, seed=1, order=[0, 2, 1, 4, 3, 5])
    >>> [len(step.new) for step in result.steps]
    [3, 4, 1, 2, 1, 0]
    """
    lines = () if strings is None else _as_lines(strings)
    if problem is None:
        if not lines:
            raise InputError("Give a problem or, for LLLC, strings.")
        problem = optima_document(Strings(lines, ())).problem
    asked = Settings(
        method,
        read_population(population),
        None if seed is None else index(seed),
        tuple(map(index, order)),
        lines,
        **settings,
    )
    document = Document(problem) if isinstance(problem, Problem) else open_source(problem).document
    return Result(document, run_detector(document.problem, asked))


def show(subject: Problem | Result | Source | None = None) -> None:
    """Open the window on a problem, or on a result's problem and run.

    This waits until the window is closed, unless a Qt event loop is running (`%gui qt`).
    """
    start = Start()
    if isinstance(subject, Result):
        start = Start(subject.document.with_settings(subject.run.settings), method=subject.method)
    elif isinstance(subject, Problem):
        start = Start(Document(subject))
    elif subject is not None:
        digest, opened = file_digest(os.fspath(subject)), open_source(subject)
        start = Start(opened.document, opened.path, digest=digest)
    require_display()
    from linkviz.gui.shell.app import open_window

    open_window(start)


def _as_lines(strings: Any) -> tuple[str, ...]:
    if len(strings) and isinstance(strings[0], str):
        return tuple(strings)
    return strings_as_text(as_strings(strings, np.shape(strings)[-1]))
