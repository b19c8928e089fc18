"""What the workers do for the window. Imports that load numba happen there, on first use."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name

import numpy as np

from linkviz.analysis.experiments.plan import Plan, Row
from linkviz.analysis.hunt_record import Hunt
from linkviz.analysis.landscape.record import Landscape
from linkviz.analysis.optimising.standings import Standings
from linkviz.analysis.outcome import Outcome, compare_methods, run_and_score
from linkviz.analysis.score import score_run
from linkviz.analysis.weighing import Profile, Quality, profile, quality_by_generation
from linkviz.document.layout import gathering, laid_out, rearranged
from linkviz.document.model import Document
from linkviz.document.repeating import Repetition, repeated
from linkviz.draw.export.request import Request
from linkviz.formats.outside.request import ReadResult
from linkviz.formats.saving import save_as
from linkviz.formats.sources import Opened, Reading, is_result, open_source, outside_document
from linkviz.gui.workers.worker_process import Reporter
from linkviz.methods import running
from linkviz.methods.evidence.decision_tree import StepDetail
from linkviz.methods.evidence.weights import Weights
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.findings import Explanation, Remedy
from linkviz.methods.settings import Settings
from linkviz.methods.thresholds import with_threshold
from linkviz.optimisers.settings import Race
from linkviz.problem.graphs import components
from linkviz.problem.masks import masked
from linkviz.problem.model import Problem
from linkviz.problem.optimum import Optimum, eliminate, find_optimum
from linkviz.problem.sign_links import SignLinks
from linkviz.problem.truth import Truth
from linkviz.runtime.arrays import Floats, Link
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress

_MOST_LINKS_TO_ELIMINATE = 300_000


@dataclass(frozen=True, eq=False)
class Facts:
    components: int
    treewidth: int  # an upper bound
    optimum: Optimum | None


def open_problem(progress: Progress, source: str | Path, reading: Reading) -> Opened:
    opened = open_source(source, reading)
    return replace(opened, document=laid_out(opened.document, progress))


def open_unless_result(progress: Progress, path: Path, reading: Reading) -> Opened | None:
    return None if is_result(path) else open_problem(progress, path, reading)


def preview(progress: Progress, call: str) -> tuple[Document, Truth]:
    document = laid_out(open_source(call).document, progress)
    return document, document.problem.truth


def repeat(progress: Progress, document: Document, repetition: Repetition) -> Document:
    return repeated(document, repetition)


def lay_out(
    progress: Progress, problem: Problem, old: Floats, kind: str, pinned: frozenset[int], seed: int
) -> Floats:
    return rearranged(problem, old, kind, pinned, seed, progress)


def gather(progress: Progress, outcome: Outcome, is_shuffled: bool) -> gathering.Gathering:
    return gathering.gather(outcome.run, is_shuffled, progress)


def truth(progress: Progress, problem: Problem) -> Truth:
    return problem.truth


def sign_links(progress: Progress, problem: Problem) -> SignLinks:
    return problem.sign_links


def facts(progress: Progress, problem: Problem) -> Facts:
    links = problem.truth.links
    parts = len(np.unique(components(problem.variables, links)))
    if len(links) > _MOST_LINKS_TO_ELIMINATE:
        return Facts(parts, problem.variables - 1, find_optimum(problem))
    width = eliminate(problem.variables, links).width
    progress(0.5, "Looking for the optimum")
    return Facts(parts, width, find_optimum(problem))


def landscape(progress: Progress, problem: Problem, optimum: Optimum | None) -> Landscape:
    from linkviz.analysis.landscape.survey import survey

    return survey(problem, optimum, progress)


def run(
    progress: Progress, problem: Problem, settings: Settings, earlier: Outcome | None
) -> Outcome:
    """`earlier` is a run on the same function, whose evaluations are reused if they can be."""
    found = earlier and earlier.run.before_threshold
    if earlier and found and found.settings == replace(settings, threshold=None):
        run = with_threshold(found, settings.threshold)
        outcome = replace(earlier, run=run, score=score_run(problem, run))
    else:
        outcome = run_and_score(problem, settings, progress, earlier.run if earlier else None)
    # These are kept with it, so that the window need not work them out.
    optima = outcome.run.optima
    _ = (
        outcome.found_order,
        outcome.strong_pairs,
        optima and optima.coassociation.most_disagreements,
    )
    return outcome


def read_result(
    progress: Progress, source: str | Path, problem: Problem | None, as_: str
) -> ReadResult | Document | InputError:
    """A path, or pasted text. A refusal is a result too, since the window has offers to make."""
    from linkviz.formats.outside.reading import parse_outside, read_outside

    try:
        is_file = isinstance(source, Path)
        read = (
            read_outside(Path(source), problem, as_)
            if is_file
            else parse_outside(str(source), problem, as_)
        )
        return read if problem else outside_document(read)
    except InputError as error:
        return error


def weigh(progress: Progress, outcome: Outcome) -> Profile:
    return profile(outcome)


def weight_matrix(progress: Progress, weights: Weights) -> Floats:
    """To be looked at, for which half the precision does."""
    strips = []
    for rows, strip in weights.strips():
        progress(rows[0] / weights.variables, "")
        strips.append(strip.astype(np.float32))
    return np.concatenate(strips)


def score_generations(progress: Progress, outcome: Outcome) -> list[Quality]:
    return quality_by_generation(outcome, progress)


def step_detail(progress: Progress, problem: Problem, outcome: Outcome, step: int) -> StepDetail:
    return running.step_detail(problem, outcome.run, step)


def explain(progress: Progress, problem: Problem, outcome: Outcome) -> Explanation:
    from linkviz.analysis import explain

    return explain.diagnose(problem, outcome.run, progress)


def remedies(
    progress: Progress, problem: Problem, outcome: Outcome, causes: list[str]
) -> dict[str, Remedy]:
    from linkviz.analysis import explain

    return explain.find_remedies(problem, outcome.run, causes, progress)


def test_link(
    progress: Progress, problem: Problem, settings: Settings, link: Link
) -> tuple[Witness | None, int]:
    """A witness if there is one, and the number of strings tried."""
    from linkviz.analysis.black_box_links import search_witness

    tested = search_witness(problem, settings, link)
    return tested.witnesses[0], tested.strings


def hunt(progress: Progress, problem: Problem, settings: Settings, runs: int) -> Hunt:
    from linkviz.analysis import hunt

    return hunt.hunt(problem, settings, runs, progress)


def shrink(progress: Progress, problem: Problem, settings: Settings, cause: str) -> Document:
    from linkviz.analysis import hunt

    small, failing = hunt.shrink(problem, settings, cause, progress)
    return laid_out(Document(small, title=f"Shrunk: {cause}").with_settings(failing))


def compare(progress: Progress, problem: Problem, settings: Settings, mask: bool) -> list[Outcome]:
    return compare_methods(problem, settings, progress, mask)


def run_each(
    progress: Progress, problem: Problem, runs: list[tuple[Settings, bool]]
) -> list[Outcome]:
    """Each with its settings, and on a masked copy of the problem or not."""
    outcomes: list[Outcome] = []

    def report(share: float, doing: str) -> None:
        progress((len(outcomes) + share) / len(runs), doing)

    for settings, is_copy in runs:
        outcome = run_and_score(masked(problem) if is_copy else problem, settings, report)
        outcomes.append(replace(outcome, is_on_masked_copy=is_copy))
    return outcomes


def race(progress: Reporter, problem: Problem, race: Race, found: Settings | None) -> Standings:
    from linkviz.analysis.optimising.race import Racing

    return Racing(problem, race, found, progress, progress.send_item).run()


def sweep(progress: Progress, plan: Plan, done: set[tuple[str, str, int]]) -> Iterator[Row]:
    from linkviz.analysis.experiments import sweep

    yield from sweep.sweep(plan, done)


def save(
    progress: Progress, path: Path, document: Document, outcome: Outcome | None, kind: str
) -> Path:
    save_as(path, document, outcome, kind)
    return path


def handout(progress: Progress, path: Path, document: Document, is_dark: bool) -> Path:
    """It takes a whole window, which this module lies below and so cannot import."""
    resolve_name("linkviz.gui.handout.writing:write_handout")(progress, path, document, is_dark)
    return path


def previews(
    progress: Progress, document: Document, first: int, is_dark: bool
) -> Iterator[tuple[int, bytes]]:
    draw = resolve_name("linkviz.gui.handout.previews:scene_previews")
    yield from draw(progress, document, first, is_dark)


def render(
    progress: Progress, request: Request, document: Document, outcome: Outcome | None
) -> Path:
    from linkviz.draw.export import render

    render.render(request, document, outcome, progress)
    return request.path
