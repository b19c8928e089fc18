"""linkviz detect"""

from pathlib import Path
from typing import Annotated

from typer import Option

from linkviz.analysis.narration import describe_cost, describe_run, verdict
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.cli.convert import ExportKind
from linkviz.cli.inputs import input_files
from linkviz.cli.options import AsJson, OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import link_listing, print_json, progress_bar
from linkviz.formats.report import run_report
from linkviz.formats.saving import check_save, save_as
from linkviz.methods.running import run_detector
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError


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
            input_files(problem, loaded, settings, run.strings),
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
        _print_links(loaded, outcome)


def print_summary(outcome: Outcome) -> None:
    run = outcome.run
    print(f"{describe_run(outcome)}, seed {run.seed}: {describe_cost(run)}")
    print(verdict(outcome), *outcome.notes, sep="\n")


def _print_links(problem: Problem, outcome: Outcome) -> None:
    if outcome.run.reported_groups is not None:
        for group in outcome.run.groups:
            print("Group:", *map(problem.name, group))
    elif len(outcome.run.links):
        print("Links:", link_listing(problem, outcome.run.links))
    if score := outcome.score:
        for kind, links in (score.spurious_word, score.spurious), ("missed", score.missed):
            if len(links):
                print(f"{kind.capitalize()}:", link_listing(problem, links))
