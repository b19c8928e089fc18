"""linkviz eval"""

from typing import Annotated

from typer import Argument

from linkviz.cli.options import AsJson, ProblemText, ReadOptions
from linkviz.cli.terminal import print_json
from linkviz.methods.evidence.population import strings_from_text
from linkviz.runtime.words import rounded


def evaluate(
    problem: ProblemText,
    bits: Annotated[list[str], Argument(metavar="BITS...", help="Strings, with s1 on the left.")],
    *,
    reading: ReadOptions,
    as_json: AsJson = False,
) -> None:
    """The fitness of strings, one a line."""
    loaded = reading.open(problem).document.problem
    lines = ["".join(string.split()) for string in bits]
    values = loaded.evaluate(strings_from_text(lines, loaded.variables)).tolist()
    if as_json:
        print_json({"strings": lines, "fitness": values})
    else:
        print("\n".join(rounded(value, digits=15) for value in values))
