"""Why LLLC's groups differ from the blocks."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from linkviz.analysis.findings import Finding
from linkviz.analysis.score import Score
from linkviz.methods.lllc.record import OptimaRun
from linkviz.methods.lllc.statistics import FEW_OPTIMA, standardised
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, link_tuples
from linkviz.runtime.words import count

_RARE = 5  # optima in which a bit takes its rarer value


def explain_groups(problem: Problem, run: OptimaRun, score: Score) -> Iterator[Finding]:
    name, optima = problem.name, len(run.optima)
    distinct = count(optima, "distinct optimum", "distinct optima")
    ones = run.optima.sum(axis=0, dtype=np.int64)
    rarer = np.minimum(ones, optima - ones).tolist()
    bits = standardised(run.optima)
    is_cut_by_user = run.settings.groups is not None or run.settings.cut is not None
    is_few = optima < FEW_OPTIMA and not run.search.is_exhaustive
    rare = min(_RARE, optima / 8)

    @cache
    def times_solved(number: int) -> int:
        block = problem.blocks[number]
        shares = Problem(problem.variables, (block,)).evaluate(run.optima)
        best = max(block.weight * value for value in block.outputs)
        return int(np.isclose(shares, best, atol=0).sum())

    def never_moves(variable: int) -> tuple[str, str] | None:
        for number in problem.block_numbers_of(variable) if rarer[variable] < rare else ():
            is_still = all(rarer[v] < rare for v in problem.blocks[number].variables)
            if is_still and times_solved(number) < rare:
                return "rare-optimum", (
                    f"Block {number + 1} has its best value in {times_solved(number)} of the "
                    f"{distinct}, and its bits hardly ever move."
                )
        if not rarer[variable]:
            return "constant-bit", (
                f"{name(variable)} is {run.optima[0, variable]} in all {distinct}. "
                "A bit that never varies correlates with nothing."
            )
        return None

    def reason(link: Link, kind: str) -> tuple[str, str]:
        is_constant = not min(rarer[v] for v in link)
        phi = f"|φ| = {abs(float(bits[link[0]] @ bits[link[1]])):.2f}"
        phi = "no correlation" if is_constant else phi
        pair = f"{name(link[0])} and {name(link[1])}"
        if is_few and not (is_cut_by_user and kind == "spurious"):
            return "few-optima", f"With only {distinct}, {phi} for {pair} says little."
        if kind == "missed" and (found := never_moves(min(link, key=rarer.__getitem__))):
            return found
        if not run.grouping.has_blocks and not is_cut_by_user:
            return "no-structure", (
                f"{pair} have {phi}, but the correlation in these optima is spread thin and "
                "forms no blocks, so no groups are reported."
            )
        were_together = run.grouping.clusters[link[0]] == run.grouping.clusters[link[1]]
        cut = "HGPA" if run.settings.linkage == "hgpa" else "The cut"
        by = cut if were_together == (kind == "spurious") else "Reassigning bits after the cut"
        if kind == "spurious":
            return "merged", f"{by} put {pair} ({phi}) together, though they are not linked."
        return "split", f"{by} parted {pair} ({phi}), though they are linked."

    for kind, links in ("spurious", score.spurious), ("missed", score.missed):
        for link in link_tuples(links):
            yield Finding(link, kind, *reason(link, kind))
