"""Output. Results go to standard output, and everything else to standard error."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np

from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, link_tuples
from linkviz.runtime.display import has_display
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import listing

_LINKS_LISTED = 60
_ROWS_AT_ONCE = 1 << 12
_READER_LEFT = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)


@contextmanager
def console_or_dialog() -> Iterator[None]:
    """A launcher with no console has no streams, so the reason for a failure goes into a dialog."""
    if sys.stdout and sys.stderr:
        yield
        return
    said = io.TextIOWrapper(io.BytesIO(), "utf-8")
    with redirect_stdout(sys.stdout or said), redirect_stderr(sys.stderr or said):
        try:
            yield
        except SystemExit as ending:
            if ending.code and sys.stderr is said and has_display():
                from linkviz.gui.dialogs.questions import show_refusal

                said.seek(0)
                show_refusal(said.read().strip())
            raise


@contextmanager
def standard_streams() -> Iterator[None]:
    """Write UTF-8, although a pipe on Windows is cp1252, and end quietly if the reader has left."""
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        if error.errno not in _READER_LEFT or error.filename:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        sys.exit(1)


def note(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(value: dict[str, Any]) -> None:
    print("{", end="")
    for place, (key, item) in enumerate(value.items()):
        print(", " * bool(place) + json.dumps(key), end=": ")
        sys.stdout.writelines(
            _in_pieces(item) if isinstance(item, np.ndarray) else [json.dumps(item)]
        )
    print("}")


def _in_pieces(rows: Links) -> Iterator[str]:
    """As JSON. Ten million links would take gigabytes as lists."""
    yield "["
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        yield ", " * bool(start) + json.dumps(rows[start : start + _ROWS_AT_ONCE].tolist())[1:-1]
    yield "]"


def link_listing(problem: Problem, links: Links) -> str:
    shown = [problem.link_name(link) for link in link_tuples(links[:_LINKS_LISTED])]
    if len(links) > _LINKS_LISTED:
        shown.append(f"{len(links) - _LINKS_LISTED:,} more (--json lists them all)")
    return listing(shown, most=_LINKS_LISTED)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        *progress.Progress.get_default_columns()[1:],
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, doing: bar.update(task, completed=min(share, 0.999), description=doing)
