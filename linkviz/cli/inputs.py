"""The files that a command reads, which its output must not replace."""

from pathlib import Path

from linkviz.problem.code import file_function
from linkviz.problem.model import Problem


def input_files(source: str, problem: Problem, strings: Path | None = None) -> list[Path]:
    """`source` is the PROBLEM as typed. Where it is no file, its path matches none."""
    function = file_function(problem)
    return [path for path in (Path(source), function and function.path, strings) if path]
