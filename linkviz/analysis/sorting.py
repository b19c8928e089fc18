"""The orders of a matrix's rows. Each rests on the whole run, so stepping moves no row."""

import numpy as np

from linkviz.analysis.hiding import shuffled
from linkviz.analysis.outcome import Outcome
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints

SORTINGS = {
    "found": "By what was found",
    "index": "By index",
    "structure": "By structure",
    "degree": "By degree",
    "errors": "By errors",
}
DEFAULT_SORTING = "found"
BY_LEAVES = "cluster"  # the dendrogram's own order, which a scene may also ask for


def sortings_for(outcome: Outcome | None) -> dict[str, str]:
    """Those that have a meaning for a run."""
    if outcome and outcome.is_hidden:
        return {DEFAULT_SORTING: "As in the ring"}
    needs_truth = ("structure", "errors") if outcome and not outcome.score else ()
    return {key: title for key, title in SORTINGS.items() if key not in needs_truth}


def row_order(problem: Problem, outcome: Outcome, sorting: str) -> Ints:
    """The variables, row by row."""
    run, score = outcome.run, outcome.score
    if sorting == BY_LEAVES and run.hierarchy:
        return run.hierarchy.leaves
    if outcome.is_hidden:
        return shuffled(problem.variables)
    if sorting == "structure" and score:
        return _by_blocks(problem)
    if sorting == "degree":
        links = score.true_links if score else run.links
    elif sorting == "errors" and score:
        links = np.concatenate([score.spurious, score.missed])
    else:
        is_found = sorting in SORTINGS and sorting != "index"
        return outcome.found_order if is_found else np.arange(problem.variables)
    counts, order = np.bincount(links.ravel(), minlength=problem.variables), outcome.found_order
    return order[np.argsort(-counts[order], kind="stable")]  # ties keep their blocks together


def _by_blocks(problem: Problem) -> Ints:
    """Within a block, the variables that the next block shares come last."""
    blocks = [block.variables for block in problem.blocks]
    sequence = [
        variable
        for block, following in zip(blocks, [*blocks[1:], ()], strict=False)
        for variable in sorted(block, key=following.__contains__)
    ]
    return np.array(list(dict.fromkeys([*sequence, *range(problem.variables)])))
