"""linkviz explain"""

from linkviz.analysis.outcome import run_and_score
from linkviz.cli.detect import print_summary
from linkviz.cli.options import AsJson, OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import print_json, progress_bar
from linkviz.formats.report import from_one
from linkviz.methods.findings import NO_REMEDY
from linkviz.methods.run import UnsettledError
from linkviz.runtime.words import count


def explain(
    problem: OptionalProblem = "", *, run: RunOptions, reading: ReadOptions, as_json: AsJson = False
) -> None:
    """Why each wrong link is wrong."""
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
        print_json(about | {"findings": findings} | causes | {"notes": notes})
    else:
        print_summary(outcome)
        for note in explanation.notes:
            print(note)
        for finding in explanation.findings:
            kind = outcome.word_for(finding.kind)
            print(f"{loaded.link_name(finding.link)} {kind}, {finding.cause}: {finding.text}")
        for cause, links in explanation.causes:
            none = "" if loaded.box else f" {NO_REMEDY}"
            remedy = f" Remedy: {remedies[cause]}." if cause in remedies else none
            print(f"\n{cause} ({count(links, 'link')}): {explanation.meanings[cause]}{remedy}")
    if outcome.doubt:
        raise UnsettledError(outcome.doubt, outcome.run)
