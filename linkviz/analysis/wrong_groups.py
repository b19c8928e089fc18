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


def explain_groups(problem: Problem, run: OptimaRun, score: Score) -> Iterator[Finding]:
    name, optima = problem.name, len(run.optima)
    distinct = count(optima, "distinct optimum", "distinct optima")
    ones = run.optima.sum(axis=0, dtype=np.int64)
    rarer = np.minimum(ones, optima - ones).tolist()
    bits = standardised(run.optima)
    is_cut_by_user = run.settings.groups is not None or run.settings.cut is not None

    @cache
    def stuck_block(variable: int) -> bool:
        blocks = problem.blocks_of(variable)
        return any(all(rarer[v] < _RARE for v in block.variables) for block in blocks)

    def reason(link: Link, kind: str) -> tuple[str, str]:
        calm = min(link, key=rarer.__getitem__)
        if not rarer[calm] and optima >= FEW_OPTIMA:
            block = " and its block never left one optimum" if stuck_block(calm) else ""
            return "constant-bit", (
                f"{name(calm)} is {run.optima[0, calm]} in all {distinct}{block}. "
                "A bit that never varies correlates with nothing."
            )
        phi = f"|φ| = {abs(float(bits[link[0]] @ bits[link[1]])):.2f}"
        pair = f"{name(link[0])} and {name(link[1])}"
        if not (is_cut_by_user and optima >= FEW_OPTIMA):
            if optima < FEW_OPTIMA and not run.search.is_exhaustive:
                return "few-optima", f"With only {distinct}, {phi} for {pair} says little."
            if not rarer[calm]:
                return "constant-bit", (
                    f"{name(calm)} is {run.optima[0, calm]} after all "
                    f"{count(run.population, 'climb')}"
                    ". A bit that never varies correlates with nothing."
                )
            if rarer[calm] < min(_RARE, optima / 8):
                return "rare-optimum", (
                    f"{name(calm)} takes its rarer value in only {rarer[calm]} of {distinct}: the "
                    "climbers almost never reach the other optimum of its block."
                )
            if not run.grouping.has_blocks:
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
