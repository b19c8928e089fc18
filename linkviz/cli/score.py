"""linkviz score"""

from typing import Annotated

from typer import Argument, Option

from linkviz.cli.detect import detect
from linkviz.cli.options import FOUND_AS, AsJson, ProblemText, ReadOptions, RunOptions


def score(
    problem: ProblemText,
    file: Annotated[
        str, Argument(metavar="FILE", help="Links, a matrix, a graph, groups or populations.")
    ],
    *,
    threshold: Annotated[str, Option(metavar="T", help="The least weight of a link.")] = "",
    found_as: Annotated[str, Option(help=FOUND_AS)] = "",
    reading: ReadOptions,
    as_json: AsJson = False,
) -> None:
    """Hold another program's result against the true links."""
    run = RunOptions(given={"threshold": threshold}, found=file, found_as=found_as)
    detect(problem, run=run, reading=reading, as_json=as_json)
