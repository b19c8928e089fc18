"""linkviz convert"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from linkviz.cli.options import ProblemText, ReadOptions
from linkviz.formats.exports import EXPORTS
from linkviz.formats.saving import save_as

ExportKind = Annotated[
    str,
    Option(
        "--as",
        help=f"What to write, whatever the ending: {', '.join(EXPORTS)}.",
        show_default=False,
    ),
]


def convert(
    problem: ProblemText,
    file: Annotated[Path, Argument(metavar="FILE", help="Its ending says what to write.")],
    *,
    reading: ReadOptions,
    kind: ExportKind = "",
) -> None:
    """Write a problem, or its true links, in another format."""
    save_as(file, reading.open(problem).document, kind=kind)
