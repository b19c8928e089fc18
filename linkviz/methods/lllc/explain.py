"""Why LLLC's groups differ from the blocks."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from linkviz.methods import lllc
from linkviz.methods.findings import Finding
from linkviz.methods.lllc.statistics import FEW_OPTIMA, standardised
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, Links, link_tuples
from linkviz.runtime.words import count

_RARE, _RARE_SHARE = 5, 1 / 8  # a value in fewer optima than both gives no usable correlation


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    assert run.optima and run.hierarchy
    strings, hierarchy = run.optima.strings, run.hierarchy
    name, optima = problem.name, len(strings)
    distinct = count(optima, "distinct optimum", "distinct optima")
    ones = strings.sum(axis=0, dtype=np.int64)
    rarer = np.minimum(ones, optima - ones).tolist()
    bits = standardised(strings)
    is_cut_by_user = lllc.is_cut_by_user(run.settings)
    is_few = optima < FEW_OPTIMA and not run.optima.is_exhaustive
    rare = min(_RARE, _RARE_SHARE * optima)

    @cache
    def times_solved(number: int) -> int:
        block = problem.blocks[number]
        shares = Problem(problem.variables, (block,)).evaluate(strings)
        best = max(block.weight * value for value in block.outputs)
        return int(np.isclose(shares, best, atol=0).sum())

    def never_moves(variable: int) -> tuple[str, str] | None:
        for number in problem.block_numbers_of(variable) if rarer[variable] < rare else ():
            is_still = all(rarer[v] < rare for v in problem.blocks[number].variables)
            if is_still and times_solved(number) < rare:
                return "rare-optimum", (
                    f"Block {problem.block_name(number)} has its best value in "
                    f"{times_solved(number)} of the {distinct}, and its bits hardly ever move."
                )
        if not rarer[variable]:
            return "constant-bit", (
                f"{name(variable)} is {strings[0, variable]} in all {distinct}. "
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
        if not hierarchy.has_blocks and not is_cut_by_user:
            return "no-structure", (
                f"{pair} have {phi}, but the correlation in these optima is spread thin and "
                "forms no blocks, so no groups are reported."
            )
        were_together = hierarchy.clusters[link[0]] == hierarchy.clusters[link[1]]
        cut = "HGPA" if lllc.LINKAGE.of(run.settings) == "hgpa" else "The cut"
        by = cut if were_together == (kind == "spurious") else "Reassigning bits after the cut"
        if kind == "spurious":
            return "merged", f"{by} put {pair} ({phi}) together, though they are not linked."
        return "split", f"{by} parted {pair} ({phi}), though they are linked."

    for kind, links in ("spurious", spurious), ("missed", missed):
        for link in link_tuples(links):
            yield Finding(link, kind, *reason(link, kind))
