"""Inductive Linkage Identification, after Chen and Huang: the modified and the original form."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import SAMPLING_CAUSES, larger, sampling_remedies
from linkviz.methods.findings import Remedy
from linkviz.methods.options import NOISE, ORDER, POPULATION, STRINGS, TOLERANCE
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links, partners_of
from linkviz.problem.model import Problem

_CAUSES = SAMPLING_CAUSES | {
    "small-sample": "Among few strings, an unlinked variable had as much gain as a true partner.",
    "no-gain": "No true partner has any gain there, at any population, so the choice is chance.",
    "masked": "A witness was there, but other splits made the leaves pure first.",
}


def _describe_tree(problem: Problem, state: State) -> str:
    name, partners = partners_of(problem, state)
    if partners and state.set_aside is not None:
        group = "They form a group and are removed"
        return f"The tree of {name} tests {partners}. {group}: {new_links(state)}."
    tested = partners or "no other variable"
    return f"Flipping {name} gives a tree that tests {tested}: {new_links(state)}."


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    if cause == "removed":
        modified = replace(run.fixed_settings, method=MODIFIED.name)
        yield from larger(MODIFIED, run, modified, "Switch to modified ILI")
    elif cause != "no-gain":
        yield from sampling_remedies(method, run, cause)


MODIFIED = Method(
    name="ili",
    title="ILI",
    options=(POPULATION, STRINGS, ORDER, NOISE, TOLERANCE),
    detector=f"{__name__}.modified:detect",
    scanner=f"{__name__}.modified:scan",
    inspector=f"{__name__}.inspection:step_detail",
    follows_order=True,
    views=("steps", "tree", "strings", "hunt"),
    pseudocode=(
        "Draw n strings and evaluate them",
        "For each variable v:",
        " Flip v in every string",
        " df = f before − f after",
        " Grow an ID3 tree on df, with v as its root",
        " Link v to every variable that the tree tests",
        "Return the links",
    ),
    line_of_step=5,
    lines_of_parts=(2, 3, 3, 4),
    describe_step=_describe_tree,
    causes=_CAUSES,
    explainer=f"{__name__}.explain:explain",
    pattern_finder=f"{__name__}.patterns:find_patterns",
    remedies=_remedies,
)
ORIGINAL = replace(
    MODIFIED,
    name="ili-original",
    title="Original ILI",
    detector=f"{__name__}.original:detect",
    scanner="",
    pseudocode=(
        "Draw n strings and evaluate them",
        "While a variable v is left:",
        " Flip v in every string",
        " df = f before − f after",
        " Grow an ID3 tree on df, over the variables left",
        " Remove the tree's variables as one group",
        "Return the groups",
    ),
    causes=_CAUSES
    | {"removed": "Original ILI takes each group out whole, so it cannot see overlaps."},
)
