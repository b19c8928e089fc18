"""linkviz [PROBLEM]"""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from linkviz.cli.options import OptionalProblem, ReadOptions, RunOptions
from linkviz.document.layout import laid_out
from linkviz.document.origin import file_digest
from linkviz.formats.sources import is_result
from linkviz.formats.sweep_file import is_sweep_file
from linkviz.gui.shell.start import Start
from linkviz.methods.registry import settings_named
from linkviz.runtime.display import require_display
from linkviz.runtime.patience import within
from linkviz.runtime.progress import Progress, silent

_PATIENCE = 0.4  # seconds, in which bad input still ends the command rather than open a window


def window(problem: OptionalProblem = "", *, run: RunOptions, reading: ReadOptions) -> None:
    """Open the window. This is also what plain `linkviz PROBLEM` does."""
    start = Start()
    if problem and is_sweep_file(Path(problem)):
        start = Start(results=Path(problem))
    elif problem or run != RunOptions():
        prepare = partial(_prepare, problem, run, reading)
        if any(map(_is_a_stream, (problem, run.found, str(run.strings or "")))):
            start = prepare(silent)
        elif prepared := within(_PATIENCE, partial(prepare, silent)):
            start = prepared
        else:
            if run.method:
                settings_named(run.method)  # which refuses one that does not exist
            start = Start(later=prepare, subject=problem or run.found or str(run.strings or ""))
    require_display()
    from linkviz.gui.shell.app import open_window

    open_window(start)


def _is_a_stream(path: str) -> bool:
    """Such as a pipe, which can be read only once, and only by this process."""
    is_there = os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112
    return is_there and (path.startswith("/dev/") or not Path(path).is_file())


def _prepare(problem: str, run: RunOptions, reading: ReadOptions, progress: Progress) -> Start:
    if problem and not run.found and is_result(Path(problem)):
        problem, run = "", replace(run, found=problem)
    digest = file_digest(problem)
    opened, settings = run.prepare(
        problem or ("" if run.strings or run.found else "figure-5"), reading
    )
    notice = opened.taken_as and f"Read as {opened.taken_as}."
    # A seed drawn here would part a lecture from its first scene.
    is_as_saved = opened.document.scenes and run == RunOptions()
    document = opened.document if is_as_saved else opened.document.with_settings(settings)
    method = "" if document.workspace and run == RunOptions() else settings.method
    return Start(laid_out(document, progress), opened.path, method, notice, digest=digest)
