"""linkviz info"""

from typing import Annotated, Any

from typer import Option

from linkviz.analysis.landscape.survey import survey
from linkviz.cli.options import AsJson, ProblemText, ReadOptions
from linkviz.cli.terminal import link_listing, note, print_json, progress_bar
from linkviz.formats.report import from_one
from linkviz.problem.model import Problem
from linkviz.problem.optimum import OUT_OF_REACH, find_optimum
from linkviz.runtime.words import count, rounded

WithOptimum = Annotated[
    bool, Option("--optimum", help="Add the exact optimum, and what makes it hard to reach.")
]
_HARDNESS = "optimum", "optimal_string", "local_optima", "climbs_to_optimum", "deceptive_blocks"


def info(
    problem: ProblemText,
    *,
    reading: ReadOptions,
    optimum: WithOptimum = False,
    as_json: AsJson = False,
) -> None:
    """Size, blocks and true links."""
    opened = reading.open(problem)
    loaded = opened.document.problem
    truth = None if loaded.box else loaded.truth
    kinds = {"links": "true link", "cancelled": "cancelled pair", "assumed": "assumed link"}
    hardness, sentences = _hardness(loaded) if optimum else ({}, [])
    if as_json:
        sizes = {"variables": loaded.variables, "blocks": len(loaded.blocks)}
        pairs = {kind: getattr(truth, kind) + 1 if truth else None for kind in kinds}
        print_json(sizes | pairs | {"format": opened.format or None} | hardness)
        if optimum and hardness["optimum"] is None:
            note(sentences[0])
        return
    made_of = count(len(loaded.blocks), "block") if truth else "a black box, so no known links"
    print(f"{count(loaded.variables, 'variable')}, {made_of}")
    for kind, noun in kinds.items():
        if truth and (len(links := getattr(truth, kind)) or kind == "links"):
            print(f"{count(len(links), noun)}: {link_listing(loaded, links)}".rstrip(": "))
    for sentence in sentences:
        print(sentence)


def _hardness(problem: Problem) -> tuple[dict[str, Any], list[str]]:
    """As JSON, and as lines of text, of which the first is about the optimum."""
    if problem.box:
        unknown = "The optimum of a black box is unknown. `linkviz optimise` searches for it."
        return dict.fromkeys(_HARDNESS), [unknown]
    with progress_bar() as progress:
        best = find_optimum(problem)
        landscape = survey(problem, best, progress)
    values = (
        best and best.value,
        best and best.text,
        landscape.local_optima.report(),
        landscape.success and landscape.success.report(),
        from_one(landscape.deceptive),
    )
    return dict(zip(_HARDNESS, values, strict=True)), [
        f"Optimum: f = {rounded(best.value)} at {best.text}" if best else OUT_OF_REACH,
        f"Local optima: {landscape.optima_text()}",
        f"Climbs: {landscape.success_text()}",
        f"Deceptive: {landscape.deceptive_text(problem)}",
    ]
