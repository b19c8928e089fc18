"""linkviz detect"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from linkviz.analysis.narration import describe_blocks, describe_cost, describe_run, verdict
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.analysis.weighing import quality_by_generation
from linkviz.cli.convert import ExportKind
from linkviz.cli.inputs import input_files
from linkviz.cli.options import AsJson, OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import link_listing, print_json, progress_bar
from linkviz.formats.report import run_report
from linkviz.formats.saving import check_save, save_as
from linkviz.methods.running import run_detector
from linkviz.problem.formula import format_formula
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import shortened

_LONGEST = 2000  # characters of a formula; --as learned saves all of it


def detect(
    problem: OptionalProblem = "",
    *,
    run: RunOptions,
    reading: ReadOptions,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the result; its ending says as what.")
    ] = None,
    kind: ExportKind = "",
    as_json: AsJson = False,
) -> None:
    """Run a detector."""
    opened, settings = run.prepare(problem, reading)
    loaded = opened.document.problem
    if output:
        check_save(
            output,
            opened,
            input_files(problem, loaded, settings, run.strings, Path(run.found)),
            settings.method,
            kind,
        )
    elif kind:
        raise InputError("--as says what -o writes. Give -o FILE too.")
    with progress_bar() as progress:
        result = run_detector(loaded, settings, progress)
    outcome = Outcome(result, score_run(loaded, result))
    if output:  # before printing, which a closed pipe would end
        save_as(output, opened.document, outcome, kind)
    if as_json:
        print_json(run_report(outcome))
    else:
        print_summary(outcome)
        _print_measures(loaded, outcome)
        _print_links(loaded, outcome)


def print_summary(outcome: Outcome) -> None:
    run = outcome.run
    if not run.settings.found:
        print(f"{describe_run(outcome)}, seed {run.seed}: {describe_cost(run)}")
    print(verdict(outcome), *outcome.notes, sep="\n")


def _print_measures(problem: Problem, outcome: Outcome) -> None:
    run, score = outcome.run, outcome.score
    if run.threshold is not None:
        print(f"A pair is a link if it weighs at least {run.threshold:.6g}.")
    if score and (not score.exact or run.settings.found):
        measures = f"Precision {score.precision:.3f}, recall {score.recall:.3f}"
        if ranking := score.ranking():
            measures += (
                f", average precision {ranking.average_precision:.3f}, Fill {ranking.fill:.3f}"
            )
        print(f"{measures}.")
    if blocks := describe_blocks(problem, score):
        print(blocks)
    for row in quality_by_generation(outcome):
        known = (
            (name.replace("_", " "), value)
            for name, value in row._asdict().items()
            if name != "label"
        )
        print(
            f"Generation {row.label}:",
            ", ".join(f"{name} {round(value, 3):,}" for name, value in known if value is not None),
        )


def _print_links(problem: Problem, outcome: Outcome) -> None:
    if learned := outcome.run.learned:
        formula = format_formula(replace(learned, names=problem.names), with_names=True)
        print("Learned:", shortened(formula, _LONGEST))
    elif outcome.run.reported_groups is not None:
        for group in outcome.run.groups:
            print("Group:", *map(problem.name, group))
    elif len(outcome.run.links):
        print("Links:", link_listing(problem, outcome.run.links))
    if score := outcome.score:
        for kind, links in (score.spurious_word, score.spurious), ("missed", score.missed):
            if len(links):
                print(f"{kind.capitalize()}:", link_listing(problem, links))
