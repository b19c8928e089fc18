"""Why LLLC's groups differ from the blocks."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from linkviz.analysis.findings import Finding
from linkviz.analysis.score import Score
from linkviz.arrays import Link, link_tuples
from linkviz.detectors.lllc.record import OptimaRun
from linkviz.detectors.lllc.statistics import FEW_OPTIMA, standardised
from linkviz.problem.model import Problem
from linkviz.words import count

_RARE = 5  # optima in which a bit takes its rarer value
_OPTIMA_CHECKED = 1000


def explain_groups(problem: Problem, run: OptimaRun, score: Score) -> Iterator[Finding]:
    name, optima = problem.name, len(run.optima)
    distinct = count(optima, "distinct optimum", "distinct optima")
    ones = run.optima.sum(axis=0, dtype=np.int64)
    rarer = np.minimum(ones, optima - ones).tolist()
    bits = standardised(run.optima)
    is_cut_by_user = run.settings.groups is not None or run.settings.cut is not None
    is_few = optima < FEW_OPTIMA and not run.search.is_exhaustive
    shares = problem.lookup.shares(run.optima[:_OPTIMA_CHECKED])

    rare = min(_RARE, optima / 8)

    @cache
    def times_solved(number: int) -> int:
        block = problem.blocks[number]
        best = max(block.weight * value for value in block.outputs)
        return int(np.isclose(shares[:, number], best, atol=0).sum())

    def reason(link: Link, kind: str) -> tuple[str, str]:
        calm = min(link, key=rarer.__getitem__)
        phi = f"|φ| = {abs(float(bits[link[0]] @ bits[link[1]])):.2f}"
        pair = f"{name(link[0])} and {name(link[1])}"
        if is_few:
            return "few-optima", f"With only {distinct}, {phi} for {pair} says little."
        if rarer[calm] < rare:
            for number in problem.block_numbers_of(calm):
                if times_solved(number) < rare and all(
                    rarer[v] < rare for v in problem.blocks[number].variables
                ):
                    return "rare-optimum", (
                        f"The climbers reached the optimum of block {number + 1} "
                        f"in {times_solved(number)} of "
                        f"{distinct}, so its bits hardly ever move."
                    )
        if not rarer[calm]:
            return "constant-bit", (
                f"{name(calm)} is {run.optima[0, calm]} in all {distinct}. "
                "A bit that never varies correlates with nothing."
            )
        if not run.grouping.has_blocks and not is_cut_by_user:
            return "no-structure", (
                f"{pair} have {phi}, but the correlation in these optima is spread thin and "
                "forms no blocks, so no groups are reported. Probing needs no blocks."
            )
        if kind == "spurious":
            return "merged", f"The cut put {pair} ({phi}) together, though they are not linked."
        return "split", f"The cut parted {pair} ({phi}), though they are linked."

    for kind, links in ("spurious", score.spurious), ("missed", score.missed):
        for link in link_tuples(links):
            yield Finding(link, kind, *reason(link, kind))
