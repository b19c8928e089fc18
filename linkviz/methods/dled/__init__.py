"""DLED, after Przewozniczek and others: links by the sign of df, whatever its size."""

from collections.abc import Iterator

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.findings import Remedy
from linkviz.methods.options import POPULATION, STRINGS, THRESHOLD, TOLERANCE
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links, partners_of
from linkviz.problem.model import Problem

PATIENCE = 120  # strings with nothing new after which a run with no population ends
_MOST_TO_TRY = 16  # times as many strings, as a remedy


def _describe_step(problem: Problem, state: State) -> str:
    name, partners = partners_of(problem, state)
    return f"Whether flipping {name} gains or loses depends on {partners}: {new_links(state)}."


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    asked, most = run.fixed_settings, _MOST_TO_TRY * max(run.population or 0, PATIENCE)
    if cause == "tolerance":
        automatic = method.configure(asked, tolerance=None)
        yield from larger(method, run, automatic, "Use the automatic tolerance", most)
    elif cause != "assumed":
        yield from larger(method, run, asked, most=most)


DLED = Method(
    name="dled",
    title="DLED",
    options=(POPULATION, STRINGS, TOLERANCE, THRESHOLD),
    detector=f"{__name__}.detector:detect",
    cap=16_384,
    finds_signs=True,
    views=("steps", "witness", "weights", "hunt"),
    pseudocode=(
        "For each string and each variable v:",
        " Does flipping v gain, lose or tie?",
        " Ask the same of a string that agrees on v's known partners",
        " If the answers differ, halve the strings' difference to one variable",
        " Link that variable to v",
        "Return the links",
    ),
    line_of_step=4,
    describe_step=_describe_step,
    causes={
        "tolerance": "The tolerance took a gain or a loss for a tie.",
        "masked": "A witness was there, but the strings that it was compared with had its sign.",
        "assumed": "The link is only assumed to be a sign link, as its ends have many partners.",
    },
    explainer=f"{__name__}.explain:explain",
    remedies=_remedies,
)
