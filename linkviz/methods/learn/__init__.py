"""Learning the whole function as a sum of products of variables: its sparse Möbius transform."""

from collections.abc import Iterator

from linkviz.methods.contract import Method
from linkviz.methods.findings import Remedy
from linkviz.methods.learn.record import LearnedRun
from linkviz.methods.options import Option
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links
from linkviz.problem.model import Problem
from linkviz.runtime.words import count

CHECKS = Option(
    "checks",
    "Checks",
    "How many fresh strings in a row the model must get right.",
    int,
    placeholder="auto",
    least=1,
    most=1_000_000,
)
BUDGET = Option(
    "budget",
    "Budget",
    "The evaluations after which a function counts as having no small model.",
    int,
    placeholder="auto",
    least=1,
)


def _describe_step(problem: Problem, state: State) -> str:
    step = state.run.discoveries[state.position - 1]
    product = "·".join(map(problem.name, step.scope))
    return (
        f"On a string with {count(len(step.ones), 'one')} the model is off by {step.error:.4g}. "
        f"Shrinking it in {count(step.cost, 'evaluation')} leaves {product}, which gives "
        f"{count(len(step.terms), 'new term')} and {new_links(state)}."
    )


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    assert isinstance(run, LearnedRun)
    for times in 4, 16, 64, 256:
        checks = times * run.checks
        if checks <= CHECKS.most and cause == "rare-term":
            yield Remedy(f"Use {checks:,} checks", method.configure(run.settings, checks=checks))


LEARN = Method(
    name="learn",
    title="Learning",
    options=(CHECKS, BUDGET),
    detector=f"{__name__}.detector:detect",
    learns=True,
    views=("learning", "steps", "hunt"),
    pseudocode=(
        "Fit the constant and the linear terms",
        "Until fresh strings all agree:",
        " Find a string that the model gets wrong",
        " Halve its ones to a small set that is still wrong",
        " Make the model exact on that set's subsets",
        "Gather the terms into blocks",
    ),
    line_of_step=4,
    describe_step=_describe_step,
    causes={
        "rare-term": "The model is right on every string evaluated, and lacks a term all the same.",
        "stopped": "Learning stopped before the model was complete.",
    },
    explainer=f"{__name__}.explain:explain",
    remedies=_remedies,
)
