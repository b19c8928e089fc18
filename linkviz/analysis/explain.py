"""Why a run went wrong, link by link."""

from collections import defaultdict
from collections.abc import Iterator

from linkviz.analysis.findings import Explanation, Finding
from linkviz.analysis.missed_links import explain_missed
from linkviz.analysis.remedies import find_remedies
from linkviz.analysis.score import Score, score_run
from linkviz.analysis.spurious_links import MORE_STRINGS, StepReview
from linkviz.analysis.wrong_groups import explain_groups
from linkviz.arrays import Link, as_links, link_tuples
from linkviz.detectors.fitness import Fitness
from linkviz.detectors.ili_record import IliRun
from linkviz.detectors.lllc.record import OptimaRun
from linkviz.detectors.record import Run
from linkviz.detectors.settings import Settings
from linkviz.detectors.witness import WitnessSearch, varied_strings
from linkviz.detectors.witness_record import Witness, WitnessRun
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.progress import Progress, silent

WITNESS_STRINGS = 2048  # tried by a search for the witness of one link
_TOO_MANY_STRINGS = "More strings would fix this, but no population under the cap is enough."
_STRINGS_TO_CONFIRM = 512  # for each of a black box's links


def explain(problem: Problem, run: Run, progress: Progress = silent) -> Explanation:
    """A finding for every wrong link, and a remedy for every cause.

    A black box has no truth, so there the findings are the links that no witness confirms.
    """
    if problem.box:
        return Explanation(list(_unconfirmed(problem, run, progress)))
    found = Explanation(find_causes(problem, run, progress))
    causes = [cause for cause, _ in found.causes]
    remedies, findings = find_remedies(problem, run, causes, progress), found.findings
    if "small-sample" in remedies and remedies["small-sample"].settings.method != run.method:
        findings = [
            f._replace(text=f.text.replace(MORE_STRINGS, _TOO_MANY_STRINGS)) for f in findings
        ]
    return Explanation(findings, remedies)


def find_causes(problem: Problem, run: Run, progress: Progress = silent) -> list[Finding]:
    score = score_run(problem, run)
    assert score
    findings = []
    for finding in _findings(problem, run, score):
        findings.append(finding)
        progress(0.9 * len(findings) / (len(score.spurious) + len(score.missed)), "Explaining")
    return sorted(findings, key=lambda finding: (finding.step or 0, finding.link))


def search_witness(problem: Problem, settings: Settings, link: Link) -> Witness | None:
    """Put one link to the test. This needs no known truth."""
    strings = varied_strings(WITNESS_STRINGS, problem.variables, settings.seed)
    search = WitnessSearch(Fitness(problem, settings), strings)
    return search.find(as_links(link))[0]


def _findings(problem: Problem, run: Run, score: Score) -> Iterator[Finding]:
    if isinstance(run, OptimaRun):
        yield from explain_groups(problem, run, score)
        return
    by_step = defaultdict(list)
    for link, step in zip(
        link_tuples(score.spurious), run.found_in[score.is_spurious].tolist(), strict=True
    ):
        by_step[step].append(link)
    for step, links in by_step.items():
        if isinstance(run, IliRun):
            yield from StepReview(problem, run, step).findings(links)
        else:
            text = "Noise alone moved df past the tolerance, and was taken for a witness."
            yield from (Finding(link, "spurious", "noise", text, step) for link in links)
    yield from explain_missed(problem, run, link_tuples(score.missed))


def _unconfirmed(problem: Problem, run: Run, progress: Progress) -> Iterator[Finding]:
    if isinstance(run, WitnessRun) or problem.box == NO_FITNESS:
        return
    strings = varied_strings(_STRINGS_TO_CONFIRM, problem.variables, run.seed)
    search = WitnessSearch(Fitness(problem, run.settings), strings)
    text = (
        f"None of {len(strings)} further strings is a witness, so this link is probably spurious."
    )
    for index, link in enumerate(link_tuples(run.links)):
        progress(index / len(run.links), "Looking for witnesses")
        if not search.find(run.links[index : index + 1])[0]:
            step = int(run.found_in[index]) if len(run.perturbed) else None
            yield Finding(link, "unconfirmed", "no-witness", text, step)
