"""LINC, the pairwise baseline: every pair is tested for a witness on every string."""

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import SAMPLING_CAUSES, sampling_remedies
from linkviz.methods.options import NOISE, ORDER, POPULATION, STRINGS, THRESHOLD, TOLERANCE
from linkviz.methods.run import State
from linkviz.methods.sentences import new_links, partners_of
from linkviz.problem.model import Problem


def _describe_step(problem: Problem, state: State) -> str:
    name, partners = partners_of(problem, state)
    if state.position == state.run.variables:
        return f"{name} has been tested against every other variable already."
    if not partners:
        return f"The df measured for {name} changes with none of the variables still to come."
    return f"Pair by pair, the df measured for {name} changes with {partners}: {new_links(state)}."


LINC = Method(
    name="linc",
    title="LINC",
    options=(POPULATION, STRINGS, ORDER, NOISE, TOLERANCE, THRESHOLD),
    detector=f"{__name__}.detector:detect",
    scanner=f"{__name__}.detector:scan",
    cap=16_384,
    follows_order=True,
    views=("steps", "witness", "weights", "hunt"),
    pseudocode=(
        "Draw n strings and evaluate them",
        "For each variable v:",
        " Flip v in every string",
        " df = f before − f after",
        " Take df again with each other variable flipped",
        " Link v to those that change df",
        "Return the links",
    ),
    line_of_step=5,
    describe_step=_describe_step,
    causes=SAMPLING_CAUSES,
    explainer=f"{__name__}.explain:explain",
    remedies=sampling_remedies,
)
