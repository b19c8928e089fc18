"""linkviz [PROBLEM]"""

from dataclasses import replace
from pathlib import Path

from linkviz.cli.options import OptionalProblem, ReadOptions, RunOptions
from linkviz.document.origin import file_digest
from linkviz.formats.sources import is_result
from linkviz.formats.sweep_file import is_sweep_file
from linkviz.gui.shell.start import Start
from linkviz.runtime.display import require_display


def window(problem: OptionalProblem = "", *, run: RunOptions, reading: ReadOptions) -> None:
    """Open the window. This is also what plain `linkviz PROBLEM` does."""
    start = Start()
    if problem and is_sweep_file(Path(problem)):
        start = Start(results=Path(problem))
    elif problem or run != RunOptions():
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
        start = Start(document, opened.path, settings.method, notice, digest=digest)
    require_display()
    from linkviz.gui.shell.app import open_window

    open_window(start)
