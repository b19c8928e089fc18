"""Why a run went wrong, link by link."""

from collections import defaultdict
from collections.abc import Iterator

from linkviz.analysis.black_box_links import explain_black_box
from linkviz.analysis.findings import Explanation, Finding
from linkviz.analysis.missed_links import MissReview
from linkviz.analysis.remedies import find_remedies
from linkviz.analysis.score import Score, score_run
from linkviz.analysis.spurious_links import StepReview
from linkviz.analysis.variety import Variety
from linkviz.analysis.wrong_groups import explain_groups
from linkviz.methods.evidence.witness import WitnessRun
from linkviz.methods.ili.record import IliRun
from linkviz.methods.lllc.record import OptimaRun
from linkviz.methods.run import Run
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import link_tuples
from linkviz.runtime.progress import Progress, silent


def explain(problem: Problem, run: Run, progress: Progress = silent) -> Explanation:
    """A finding for every wrong link, and for each cause a remedy if one that was tried works.

    A black box has no truth, so there the findings come from a search for witnesses.
    """
    if problem.box == NO_FITNESS:
        return Explanation(list(_unchecked(score_run(problem, run))))
    if problem.box:
        findings, behaviour = explain_black_box(problem, run, score_run(problem, run), progress)
        is_news = behaviour.resolution > run.behaviour.resolution or (
            behaviour.noise and not run.behaviour.noise
        )
        return Explanation(findings, notes=behaviour.notes if is_news else ())
    found = Explanation(find_causes(problem, run, progress))
    causes = [cause for cause, _ in found.causes]
    return Explanation(found.findings, find_remedies(problem, run, causes, progress))


def find_causes(problem: Problem, run: Run, progress: Progress = silent) -> list[Finding]:
    score = score_run(problem, run)
    assert score
    findings = []
    for finding in _findings(problem, run, score):
        findings.append(finding)
        progress(0.9 * len(findings) / (len(score.spurious) + len(score.missed)), "Explaining")
    return sorted(findings, key=lambda finding: (finding.step or 0, finding.link))


def _findings(problem: Problem, run: Run, score: Score) -> Iterator[Finding]:
    if isinstance(run, OptimaRun):
        yield from explain_groups(problem, run, score)
        return
    assert isinstance(run, IliRun | WitnessRun)
    variety = Variety(problem, run, run.sample)
    by_step = defaultdict(list)
    for link, step in zip(
        link_tuples(score.spurious), run.found_in[score.is_spurious].tolist(), strict=True
    ):
        by_step[step].append(link)
    for step, links in by_step.items():
        if isinstance(run, IliRun):
            yield from StepReview(problem, run, step, variety).findings(links)
            continue
        # The pair is not linked, so its true change of df is zero on every string.
        reason = (
            ("noise", "Noise alone moved df past the tolerance, and was taken for a witness.")
            if run.settings.noise
            else ("unknown", "Its change of df is at the edge of what 64-bit floats resolve.")
        )
        yield from (Finding(link, "spurious", *reason, step) for link in links)
    yield from map(MissReview(problem, run, variety).finding, link_tuples(score.missed))


def _unchecked(score: Score | None) -> Iterator[Finding]:
    text = "With no fitness function, nothing tells whether the groups or the blocks are right."
    for kind, links in (("spurious", score.spurious), ("missed", score.missed)) if score else ():
        yield from (Finding(link, kind, "unknown", text) for link in link_tuples(links))
