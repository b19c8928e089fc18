"""linkviz [PROBLEM]"""

from pathlib import Path

from linkviz.cli.options import OptionalProblem, ReadOptions, RunOptions
from linkviz.formats.sources import DOCUMENT


def window(problem: OptionalProblem = "", *, run: RunOptions, reading: ReadOptions) -> None:
    """Open the window. This is also what plain `linkviz PROBLEM` does."""
    from linkviz.gui.display import require_display

    document, path, workspace, taken_as = None, None, "", ""
    if problem or run != RunOptions():
        opened, settings = run.prepare(problem or ("" if run.strings else "figure-5"), reading)
        document, taken_as = opened.document.with_settings(settings), opened.taken_as
        path = Path(problem) if opened.format == DOCUMENT and not reading.flip else None
        workspace = "optima" if settings.method == "lllc" else ""
    require_display()
    from linkviz.gui.app import open_window

    open_window(document, path, workspace, taken_as)
