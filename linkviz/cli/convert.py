"""linkviz convert"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from linkviz.cli.inputs import input_files
from linkviz.cli.options import ProblemText, ReadOptions
from linkviz.formats.exports import EXPORTS
from linkviz.formats.saving import LEARNED, check_save, save_as

ExportKind = Annotated[
    str,
    Option(
        "--as",
        help=f"What to write, whatever the ending: {', '.join([*EXPORTS, LEARNED])}.",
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
    opened = reading.open(problem)
    check_save(
        file, opened, input_files(problem, opened.document.problem, opened.document.run), kind=kind
    )
    save_as(file, opened.document, kind=kind)
