"""linkviz optimise"""

from typing import Annotated

from typer import Option

from linkviz.analysis.optimising.course import Course
from linkviz.analysis.optimising.race import title_of
from linkviz.cli.options import FOUND_AS, AsJson, ProblemText, ReadOptions
from linkviz.cli.terminal import print_json, progress_bar
from linkviz.formats.linkage_model import read_entrant
from linkviz.methods.evidence.population import strings_as_text
from linkviz.methods.settings import draw_seed
from linkviz.optimisers.record import Search
from linkviz.optimisers.settings import BUDGET, FIRST_SEED, OPTIMISERS, POPULATION, TARGET, Terms
from linkviz.runtime.words import count, rounded

_MODEL = (
    "What moves together: none (the default for ga), positions, true, wrong, tree (the default "
    "for gomea), a method, or a file of results."
)


def optimise(
    problem: ProblemText,
    *,
    optimiser: Annotated[str, Option(help=f"One of {', '.join(OPTIMISERS)}.")] = "gomea",
    model: Annotated[str | None, Option(help=_MODEL, show_default=False)] = None,
    budget: Annotated[str, Option(help=BUDGET.help, metavar="N", show_default=False)] = "",
    target: Annotated[str, Option(help=TARGET.help, metavar="F", show_default="the optimum")] = "",
    population: Annotated[str, Option(help=POPULATION.help, metavar="N", show_default=False)] = "",
    seed: Annotated[int | None, Option(help="The same seed gives the same run.")] = None,
    found_as: Annotated[
        str, Option(help=FOUND_AS.replace("that", "a file"), show_default=False)
    ] = "",
    reading: ReadOptions,
    as_json: AsJson = False,
) -> None:
    """Search for the optimum, with a chosen model of linkage."""
    document = reading.open(problem).document
    terms = Terms(BUDGET.read(budget), TARGET.read(target), POPULATION.read(population))
    seed = draw_seed() if seed is None else FIRST_SEED.checked(seed)
    entrant, found = read_entrant(optimiser, model, document, seed, found_as)
    entrant.check(terms)
    with progress_bar() as progress:
        search = Course(document.problem, terms, found, progress).run(entrant, seed)
    string = strings_as_text(search.string[None])[0]
    if as_json:
        keys = "best", "evaluations", "solved", "target", "budget", "seed", "detection", "notes"
        report = {"optimiser": entrant.optimiser, "model": model or entrant.model or None}
        print_json(report | {"string": string} | {key: getattr(search, key) for key in keys})
        return
    cost = count(search.evaluations, "evaluation")
    if search.detection and entrant.model:
        cost += f", {search.detection:,} of them to find the links"
    print(f"{title_of(entrant, found)}, seed {seed}: {cost}")
    print(
        _verdict(search, "optimum" if terms.target is None else "target"), *search.notes, sep="\n"
    )
    print(string)


def _verdict(search: Search, goal: str) -> str:
    best = f"The best string has f = {rounded(search.best)}"
    if search.target is None:
        return f"{best}."
    if search.solved:
        return f"{best}, which reaches the {goal}."
    return f"{best}, short of the {goal} of {rounded(search.target)}."
