"""Why a run went wrong: link by link, and as a whole."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

from linkviz.analysis.black_box_links import explain_black_box
from linkviz.analysis.exactness import Judge
from linkviz.analysis.patterns import find_patterns
from linkviz.analysis.score import Score, score_run
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.findings import GENERAL_CAUSES, Explanation, Finding, Remedy
from linkviz.methods.registry import FALLBACK, method_of
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import link_tuples
from linkviz.runtime.errors import CodeError
from linkviz.runtime.progress import Progress, silent

_MOST_VARIABLES_FOR_FALLBACK = 3000  # past that its trial takes minutes


def explain(problem: Problem, run: Run, progress: Progress = silent) -> Explanation:
    """The diagnosis, and for each cause a remedy if one that was tried works."""
    found = diagnose(problem, run, progress)
    if not found.awaits_remedies:
        return found
    return found.with_remedies(find_remedies(problem, run, dict(found.causes), progress))


def diagnose(problem: Problem, run: Run, progress: Progress = silent) -> Explanation:
    """A finding for every wrong link, and the patterns among them.

    A black box has no truth, so there the findings come from a search for witnesses.
    """
    notes: tuple[str, ...] = ()
    if problem.box == NO_FITNESS:
        findings = list(_unchecked(score_run(problem, run)))
    elif problem.box:
        findings, behaviour = explain_black_box(problem, run, score_run(problem, run), progress)
        is_new = behaviour.resolution > run.behaviour.resolution or (
            behaviour.noise and not run.behaviour.noise
        )
        note = " ".join(["The search for witnesses examined the function anew.", *behaviour.notes])
        notes = (note,) if is_new else ()
    else:
        findings = find_causes(problem, run, progress)
    return Explanation(
        findings,
        meanings={**GENERAL_CAUSES, **method_of(run.settings).causes},
        notes=notes,
        patterns=find_patterns(problem, run, findings, progress),
        awaits_remedies=bool(findings) and not problem.box,
    )


def find_remedies(
    problem: Problem, run: Run, causes: Iterable[str], progress: Progress = silent
) -> dict[str, Remedy]:
    """By cause, the first remedy that makes the run exact."""

    @cache
    def works(settings: Settings) -> bool:
        judge = Judge(problem, settings, lambda *_: progress(0, "Trying remedies"))
        try:
            return judge.cost_if_exact(settings.population, settings.seed) is not None
        except CodeError:  # a user's detector need not cope with other settings
            return False

    remedies = {}
    for cause in causes:
        working = (remedy for remedy in _candidates(run, cause) if works(remedy.settings))
        if remedy := next(working, None):
            remedies[cause] = remedy
    return remedies


def find_causes(problem: Problem, run: Run, progress: Progress = silent) -> list[Finding]:
    score = score_run(problem, run)
    assert score
    explainer, findings = resolve_name(method_of(run.settings).explainer), []
    for finding in explainer(problem, run, score.spurious, score.missed):
        findings.append(finding)
        progress(0.9 * len(findings) / (len(score.spurious) + len(score.missed)), "Explaining")
    return sorted(findings, key=lambda finding: (finding.step or 0, finding.link))


def _candidates(run: Run, cause: str) -> Iterator[Remedy]:
    """The method's own remedies, then another method, and last an easier problem."""
    method, asked = method_of(run.settings), run.fixed_settings
    yield from method.remedies(method, run, cause)
    fallback = Settings(FALLBACK.name, seed=run.seed, noise=asked.noise)
    # Switching to another method is no remedy for a bug in a user's detector.
    is_replaceable = "output" not in method.views and fallback != run.settings
    if is_replaceable and run.variables <= _MOST_VARIABLES_FOR_FALLBACK:
        switch = f"Switch to {FALLBACK.title.lower()}"
        yield Remedy("Use the default settings" if method is FALLBACK else switch, fallback)
    if asked.noise and cause in ("noise", "tolerance"):
        yield from larger(
            method, run, replace(asked, noise=0.0, tolerance=None), "Turn the noise off"
        )


def _unchecked(score: Score | None) -> Iterator[Finding]:
    text = "With no fitness function, nothing tells whether the groups or the blocks are right."
    for kind, links in (("spurious", score.spurious), ("missed", score.missed)) if score else ():
        yield from (Finding(link, kind, "unknown", text) for link in link_tuples(links))
