"""Adaptive probing, after Heckendorn and Wright: test whole sets, and halve those that interact."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import SAMPLING_CAUSES, larger
from linkviz.methods.findings import Remedy
from linkviz.methods.options import NOISE, ORDER, POPULATION, THRESHOLD, TOLERANCE
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links, partners_of
from linkviz.problem.model import Problem

PATIENCE = 80  # rounds with nothing new after which a run with no budget ends
_MOST_ROUNDS_TO_TRY = 8  # times as many, as a remedy


def _describe_step(problem: Problem, state: State) -> str:
    name, partners = partners_of(problem, state)
    return f"Halving the candidate partners of {name} leads to {partners}: {new_links(state)}."


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    if cause not in ("noise", "tolerance"):
        most = _MOST_ROUNDS_TO_TRY * max(run.population or 0, PATIENCE)
        yield from larger(method, run, run.fixed_settings, most=most)


PROBING = Method(
    name="probe",
    title="Probing",
    options=(replace(POPULATION, label="Rounds"), ORDER, NOISE, TOLERANCE, THRESHOLD),
    detector=f"{__name__}.detector:detect",
    cap=4096,
    views=("steps", "witness", "weights", "hunt"),
    pseudocode=(
        "Start with no links",
        "For each round:",
        " Draw a string",
        " Test whether one set changes the df of another",
        " If so, halve the sets until one pair is left",
        " Link that pair, and try its string on their neighbours",
        "Return the links",
    ),
    line_of_step=5,
    describe_step=_describe_step,
    causes=SAMPLING_CAUSES | {"masked": "A witness was there, but other flips hid it."},
    explainer=f"{__name__}.explain:explain",
    remedies=_remedies,
    overcomes={
        "noise": "repeats evaluations to see through noise",
        "no-witness": "reports only links that have a witness",
        "no-model": "finds the links alone",
        "cap": "needs no population",
        "rounding": "needs no classes",
    },
)
