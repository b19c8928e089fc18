"""linkviz explain"""

from typing import Annotated

from typer import Option

from linkviz.analysis.outcome import Outcome, run_and_score
from linkviz.cli.detect import print_summary
from linkviz.cli.options import AsJson, OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import print_json, progress_bar
from linkviz.formats.report import from_one
from linkviz.methods.findings import HANDFUL, NO_REMEDY, Explanation, Pattern, ranked_variables
from linkviz.methods.run import UnsettledError
from linkviz.problem.model import Problem
from linkviz.runtime.words import count, listing

_VARIABLES_NAMED = 5


def explain(
    problem: OptionalProblem = "",
    *,
    run: RunOptions,
    reading: ReadOptions,
    every: Annotated[bool, Option("--all", help="Also print each wrong link.")] = False,
    as_json: AsJson = False,
) -> None:
    """Where the wrong links gather, and why."""
    from linkviz.analysis.explain import explain as explain_run

    opened, settings = run.prepare(problem, reading)
    loaded = opened.document.problem
    with progress_bar() as progress:
        outcome = run_and_score(loaded, settings, progress)
        explanation = explain_run(loaded, outcome.run, progress)
    remedies = {cause: remedy.label for cause, remedy in explanation.remedies.items()}
    notes = [*outcome.notes, *explanation.notes]
    if as_json:
        findings = [
            {"link": from_one(f.link), "kind": f.kind, "cause": f.cause, "text": f.text}
            for f in explanation.findings
        ]
        about = {
            "method": settings.method,
            "seed": settings.seed,
            "population": outcome.run.population,
        }
        causes = {"causes": dict(explanation.causes), "remedies": remedies}
        patterns = [_pattern_report(pattern) for pattern in explanation.patterns]
        print_json(about | {"patterns": patterns, "findings": findings} | causes | {"notes": notes})
    else:
        print_summary(outcome)
        _print_causes(loaded, explanation)
        _print_findings(loaded, outcome, explanation, every)
    if outcome.doubt:
        raise UnsettledError(outcome.doubt, outcome.run)


def _pattern_report(pattern: Pattern) -> dict[str, object]:
    bars = [{"title": bar.title, "wrong": bar.wrong, "total": bar.total} for bar in pattern.bars]
    about = {"name": pattern.name, "kind": pattern.kind, "text": pattern.sentence}
    return {**about, "base_rate": pattern.base_rate, "bars": bars}


def _print_causes(problem: Problem, explanation: Explanation) -> None:
    for note in explanation.notes:
        print(note)
    for pattern in explanation.patterns:
        print(f"\n{pattern.sentence}")
    for cause, links in explanation.causes:
        remedy = explanation.remedies.get(cause)
        advice = f" Remedy: {remedy.label}." if remedy else "" if problem.box else f" {NO_REMEDY}"
        print(f"\n{cause} ({count(links, 'link')}): {explanation.meanings[cause]}{advice}")


def _print_findings(
    problem: Problem, outcome: Outcome, explanation: Explanation, every: bool
) -> None:
    findings = explanation.findings
    if not every and len(findings) > HANDFUL:
        worst = ranked_variables(findings)[:_VARIABLES_NAMED]
        names = listing([f"{problem.name(variable)} ({links:,})" for variable, links in worst])
        print(f"\nMost wrong links: {names}.\nAdd --all to see each of the {len(findings):,}.")
    elif findings:
        print()
        for finding in findings:
            kind = outcome.word_for(finding.kind)
            print(f"{problem.link_name(finding.link)} {kind}, {finding.cause}: {finding.text}")
