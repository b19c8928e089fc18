"""What the Why? panel says of a whole run, a group of variables, a variable and a link."""

from collections import Counter

from linkviz.analysis.narration import verdict
from linkviz.analysis.outcome import Outcome
from linkviz.gui.workspaces.why.place import Group
from linkviz.methods.findings import Explanation, Finding
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, among, as_links, partners
from linkviz.runtime.words import count, listing


def of_run(problem: Problem, outcome: Outcome, explanation: Explanation | None) -> str:
    box, lines = problem.box, [verdict(outcome)]
    if explanation and box and box != NO_FITNESS and not outcome.score and len(outcome.run.links):
        confirmed = len(outcome.run.links) - len(explanation.findings)
        lines[0] += f" Witnesses confirm {confirmed:,} of them."
    lines += [outcome.doubt, *outcome.notes, *(explanation.notes if explanation else ())]
    if explanation and not explanation.findings and not box and not outcome.run.behaviour.notes:
        lines = [lines[0], "Try a smaller population to see where it starts to fail."]
    return "\n".join(filter(None, lines))


def of_group(outcome: Outcome, group: Group, findings: list[Finding]) -> str:
    advice = " Pick a variable to see its links." * bool(findings)
    return f"{group.title}: {_by_kind(outcome, findings)}.{advice}"


def of_variable(
    problem: Problem, outcome: Outcome, variable: int, findings: list[Finding], listed: int
) -> str:
    """`findings` are all of the variable's, of which a bar may have left only some `listed`."""
    score = outcome.score
    links, word = (score.true_links, score.true_word) if score else (outcome.run.links, "found")
    degree = count(len(partners(links, variable)), f"{word} partner")
    text = f"{problem.name(variable)} has {degree}, and {_by_kind(outcome, findings)}."
    if listed < len(findings):
        return f"{text} The bar that you picked holds {listed:,} of them."
    return text


def of_link(problem: Problem, outcome: Outcome, link: Link, explanation: Explanation | None) -> str:
    name, score = problem.link_name(link), outcome.score
    if not explanation:
        return f"{name} is selected."
    if finding := explanation.by_link.get(link):
        return f"{name} is {outcome.word_for(finding.kind)}. {finding.text}"
    if among(as_links(link), outcome.run.links).any():
        return f"{name} was found{f', and is {score.true_word}' if score else ''}."
    return f"{name} was not reported{f', and is no {score.true_word} link' if score else ''}."


def _by_kind(outcome: Outcome, findings: list[Finding]) -> str:
    kinds = Counter(outcome.word_for(finding.kind) for finding in findings).most_common()
    none = "no wrong links" if outcome.score else "no unconfirmed links"
    return listing([count(links, f"{kind} link") for kind, links in kinds]) or none
