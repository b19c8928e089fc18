"""A result from another program, shown and explained like any run."""

from linkviz.methods.contract import Method
from linkviz.methods.findings import STRUCTURAL_CAUSES, TREE_CAUSES
from linkviz.methods.options import THRESHOLD
from linkviz.methods.run import State
from linkviz.problem.model import Problem
from linkviz.runtime.words import count


def _describe_step(problem: Problem, state: State) -> str:
    found, links = state.evidence, count(len(state.links), "link")
    if not state.run.generations:
        limit = (
            "" if found.threshold is None else f" with a weight of {found.threshold:.3g} or more"
        )
        return f"The result has {links}{limit}."
    sentence = (
        f"Generation {found.label} has {links}: {len(state.new):,} new, {len(state.gone):,} gone."
    )
    if found.converged is not None and found.converged.any():
        sentence += f" Converged: {count(int(found.converged.sum()), 'bit')}."
    return sentence


OUTSIDE = Method(
    name="found",
    title="Another program",
    options=(THRESHOLD,),
    detector=f"{__name__}.detector:detect",
    needs_fitness=False,
    is_users=True,
    views=("steps", "heatmaps", "dendrogram", "weights", "generations"),
    describe_step=_describe_step,
    causes=STRUCTURAL_CAUSES | TREE_CAUSES,
    explainer=f"{__name__}.explain:explain",
)
