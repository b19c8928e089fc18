"""The files that a command reads, which its output must not replace."""

from pathlib import Path

from linkviz.document.model import Document
from linkviz.formats.sources import split_pick
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem


def input_files(
    source: str, problem: Problem, settings: Settings, *others: Path | None
) -> list[Path]:
    """`source` is the PROBLEM as typed. Where it is no file, its path matches none."""
    code = (code.path for code in Document(problem, run=settings).code)
    return [path for path in (Path(split_pick(source)[0]), *code, *others) if path]
