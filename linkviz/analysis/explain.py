"""Why a run went wrong: link by link, and as a whole."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

from linkviz.analysis.black_box_links import explain_black_box
from linkviz.analysis.exactness import Judge
from linkviz.analysis.narration import describe_blocks
from linkviz.analysis.patterns import find_patterns
from linkviz.analysis.score import Score, score_run
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.diagnosis.weighted import explain_by_weight
from linkviz.methods.findings import GENERAL_CAUSES, WEIGHT_CAUSES, Explanation, Finding, Remedy
from linkviz.methods.registry import FALLBACK, method_of
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import NO_LINKS, link_tuples
from linkviz.runtime.errors import CodeError
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import percent

_MOST_VARIABLES_FOR_FALLBACK = 3000  # past that its trial takes minutes
_REVERSED = 0.75  # of other pairs that outweigh a true link, where chance gives a half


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
    score = score_run(problem, run)
    notes += tuple(filter(None, [_what_weights_hold(score), describe_blocks(problem, score)]))
    return Explanation(
        findings,
        meanings={**GENERAL_CAUSES, **WEIGHT_CAUSES, **method_of(run.settings).causes},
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

    score, by_threshold, remedies = score_run(problem, run), None, {}
    if score and (ranking := score.ranking()) and not any(ranking.best[1:]):
        threshold = ranking.best[0]
        by_threshold = Remedy(
            f"Set the threshold to {threshold:g}", replace(run.settings, threshold=threshold)
        )
    for cause in causes:
        candidates = _candidates(run, cause, by_threshold)
        working = (r for r in candidates if r is by_threshold or works(r.settings))
        if remedy := next(working, None):
            remedies[cause] = remedy
    return remedies


def find_causes(problem: Problem, run: Run, progress: Progress = silent) -> list[Finding]:
    score = score_run(problem, run)
    assert score
    findings = []
    for finding in _findings(problem, run, score):
        findings.append(finding)
        progress(0.9 * len(findings) / (len(score.spurious) + len(score.missed)), "Explaining")
    return sorted(findings, key=lambda finding: (finding.step or 0, finding.link))


def _findings(problem: Problem, run: Run, score: Score) -> Iterator[Finding]:
    explainer = resolve_name(method_of(run.settings).explainer)
    if run.threshold is None or not run.weights:
        yield from explainer(problem, run, score.spurious, score.missed)
        return
    # A link with no witness has no weight, so the threshold is not why it is missed.
    is_unseen = (run.weights.of(score.missed) == 0) & (run.witnesses is not None)
    yield from explain_by_weight(
        problem, run, score.true_links, score.spurious, score.missed[~is_unseen]
    )
    if is_unseen.any():
        yield from explainer(problem, run.as_found, NO_LINKS, score.missed[is_unseen])


def _what_weights_hold(score: Score | None) -> str:
    """Where that is more than the run's links, or the reverse of what weights should be."""
    if not score or score.exact or not score.true_count or not (ranking := score.ranking()):
        return ""
    if score.run.settings.found and ranking.share_outweighed > _REVERSED:
        return (
            f"On average, {score.true_word} links weigh less than "
            f"{percent(ranking.share_outweighed)} of the other pairs. If the weights are "
            "distances, negate them."
        )
    threshold, spurious, missed = ranking.best
    # Better than the run, and than reporting no link at all.
    is_better = spurious + missed < min(len(score.spurious) + len(score.missed), score.true_count)
    if not is_better or missed > max(len(score.missed), score.true_count / 2):
        return ""
    held = (
        f"{score.true_count - missed:,} of the {score.true_count:,}"
        if missed
        else f"all {score.true_count:,}"
    )
    claim = "hold more" if missed < len(score.missed) else "allow fewer errors"
    return (
        f"Its own weights {claim}: a threshold of {threshold:g}, chosen by the {score.true_word} "
        f"links, gives {held} with {spurious:,} {score.spurious_word}."
    )


def _candidates(run: Run, cause: str, by_threshold: Remedy | None) -> Iterator[Remedy]:
    """The method's own remedies, then a threshold, another method, and last an easier problem."""
    method, asked = method_of(run.settings), run.fixed_settings
    if not (by_threshold and run.threshold is not None):  # where one decides, it is the first thing
        yield from method.remedies(method, run, cause)
    yield from filter(None, [by_threshold])
    fallback = Settings(FALLBACK.name, seed=run.seed, noise=asked.noise)
    # Switching to another method is no remedy for a bug in a user's detector.
    is_replaceable = not method.is_users and not method.finds_signs and fallback != run.settings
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
