"""What the timeline says at each moment of a run."""

import numpy as np

from linkviz.analysis.narration import (
    describe_blocks,
    describe_run,
    describe_step,
    step_name,
    verdict,
)
from linkviz.analysis.outcome import Outcome
from linkviz.draw.figures.strings import DIFFERENCES, FLIP, REGROUP
from linkviz.gui.widgets.keys import key_name
from linkviz.gui.workspaces.detect.inspector import Inspector
from linkviz.methods.evidence.decision_tree import LEAF
from linkviz.methods.registry import FOR_TRANSFORMS
from linkviz.problem.model import Problem
from linkviz.runtime.words import count

_TRANSFORM = "Few of these pairs change the sign of df, as under an increasing transform."


def whole_step(problem: Problem, outcome: Outcome, position: int) -> str:
    steps = outcome.run.steps
    closing = _closing(outcome)
    if not steps:
        return closing
    if not position and outcome.doubt:
        return f"{closing} This run shows how it fails."
    if not position:
        return f"{describe_run(outcome)} is ready."
    sentence = describe_step(problem, outcome, position - 1)
    if position < steps:
        return sentence
    if outcome.score and not outcome.doubt:  # the tally has the numbers
        is_true = outcome.score.true_word == "true"
        exact = "The structure is exact." if is_true else "The structure is as expected."
        closing = exact * outcome.score.exact
    return f"{sentence} {_TRANSFORM if _seems_transformed(outcome) else closing}".strip()


def how_to_begin(outcome: Outcome) -> str:
    if outcome.doubt or not outcome.run.steps:
        return ""
    invitation = ", or click the variable to perturb first" * outcome.method.follows_order
    invitation = ", or click two variables to guess a link" if outcome.is_hidden else invitation
    return f"Press → to step or Space to play{invitation}."


def result(problem: Problem, outcome: Outcome) -> tuple[str, str]:
    """The sentence and, where that leaves room, a hint."""
    run = outcome.run
    if outcome.doubt and not _seems_transformed(outcome):
        return f"{_closing(outcome)} To show how it fails, here is {describe_run(outcome)}.", ""
    remark = _TRANSFORM if _seems_transformed(outcome) else describe_blocks(problem, outcome.score)
    if run.learned and run.notes and not remark:  # the model's size, and its error
        remark = run.notes[0].partition(". ")[0] + "."
    if remark or outcome.is_hidden or run.before_threshold.steps <= 1:
        return f"{_closing(outcome)} {remark}".strip(), ""
    return _closing(outcome), f"Press {key_name('Home')} and → to see each step."


def _seems_transformed(outcome: Outcome) -> bool:
    advice = outcome.run.advice
    return bool(advice and advice.settings.method == FOR_TRANSFORMS.name)


def _closing(outcome: Outcome) -> str:
    return outcome.doubt.partition(":")[0] + "." if outcome.doubt else verdict(outcome)


def part_of_step(
    problem: Problem, outcome: Outcome, position: int, part: int, inspector: Inspector
) -> str:
    name = step_name(problem, outcome.run.state(position))
    detail, node = inspector.detail, inspector.node
    if part == FLIP:
        return f"Flip {name} in each of the {count(outcome.run.population or 0, 'string')}."
    if part == DIFFERENCES:
        noise = ", and the noise" * bool(outcome.run.settings.noise)
        sources = "" if problem.box else f" Only the blocks of {name} contribute{noise}."
        return f"df is the fitness before the flip minus the fitness after it.{sources}"
    if not detail or not inspector.is_current:
        return ""
    if part == REGROUP:
        is_widened = outcome.run.settings.tolerance or outcome.run.behaviour.rounding
        alike = f"whose df lie within {detail.tolerance:.3g}" if is_widened else "with the same df"
        return f"Strings {alike} form a class. Classes here: {len(detail.class_values):,}."
    if not node:
        return f"The tree sorts the strings into those classes. Its root always tests {name}."
    if inspector.is_growing_the_rest:
        tests = int((detail.tree.tests != LEAF).sum())
        return (
            "The rest grows the same way, until every leaf holds one class or has no variable "
            f"left to test: {count(tests, 'test')} in all."
        )
    rows, chosen = detail.tree.rows_of(node), problem.name(int(detail.tree.tests[node]))
    classes = len(np.unique(detail.classes[rows]))
    return (
        f"These {len(rows):,} strings still mix {classes} classes. "
        f"No candidate gains more than {chosen}, so it is tested next."
    )


def tally(outcome: Outcome, steps_done: int) -> str:
    run, score = outcome.run, outcome.score
    state = run.state(steps_done)
    evaluations, links = count(state.evaluations, "evaluation"), state.links
    evaluations = f"from {run.settings.found.title[:40]}" if run.settings.found else evaluations
    if steps_done == run.steps and run.search_evaluations:
        evaluations += f", after {run.search_evaluations:,} for auto"
    if not score:
        return f"{count(len(links), 'link')}\n{evaluations}"
    spurious, missed = int(score.are_spurious(links).sum()), len(score.missed_by(steps_done))
    right = f"{len(links) - spurious:,} of {count(score.true_count, 'link')}"
    return f"{right} · {spurious:,} {score.spurious_word} · {missed:,} missed\n{evaluations}"
