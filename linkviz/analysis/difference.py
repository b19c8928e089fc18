"""How the links of one run differ from those of another, on the same problem."""

from typing import NamedTuple

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, among
from linkviz.runtime.words import count


class Difference(NamedTuple):
    links: dict[str, Links]  # by what became of them
    sentence: str


def difference(problem: Problem, before: Outcome, after: Outcome) -> Difference:
    old, new = before.run.links, after.run.links
    added, dropped = new[~among(new, old)], old[~among(old, new)]
    links = by_verb = {"added": added, "dropped": dropped}
    if score := after.score:
        is_bad, was_bad = score.are_spurious(added), score.are_spurious(dropped)
        corrected = {"now found": added[~is_bad], "no longer spurious": dropped[was_bad]}
        broken = {"now spurious": added[is_bad], "now missed": dropped[~was_bad]}
        links = corrected | broken
        by_verb = {
            "mended": np.concatenate(list(corrected.values())),
            "broke": np.concatenate(list(broken.values())),
        }
    parts = [
        f"{verb} {count(len(changed), 'link')} ({problem.link_names(changed, most=2)})"
        for verb, changed in by_verb.items()
        if len(changed)
    ]
    return Difference(links, " and ".join(parts) or "changed no link")
