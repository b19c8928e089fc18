"""How the links of one run differ from those of another, on the same problem."""

from typing import NamedTuple

import numpy as np

from linkviz.analysis.narration import describe_run
from linkviz.analysis.outcome import Outcome
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, among
from linkviz.runtime.words import count, listing


class Difference(NamedTuple):
    links: dict[str, Links]  # by what became of them
    sentence: str  # what an edit did, to follow “Your edit”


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


def describe_difference(problem: Problem, other: Outcome, current: Outcome) -> str:
    """What the current run does that another does not, in one sentence."""
    score = current.score
    true, spurious = (score.true_word, score.spurious_word) if score else ("", "")
    wordings = {
        "now found": ("finds", f"more {true} link"),
        "no longer spurious": ("avoids", f"{spurious} link"),
        "now spurious": ("adds", f"{spurious} link"),
        "now missed": ("misses", f"more {true} link"),
        "added": ("adds", "link"),
        "dropped": ("lacks", "link"),
    }
    parts = [
        f"{wordings[fate][0]} {count(len(links), wordings[fate][1])}"
        for fate, links in difference(problem, other, current).links.items()
        if len(links)
    ]
    name, other_name = describe_run(current), describe_run(other)
    if name == other_name and current.run.seed != other.run.seed:
        name, other_name = f"seed {current.run.seed}", f"seed {other.run.seed}"
    elif name == other_name:
        name, other_name = "the first run", "the one picked"
    return f"Against {other_name}, {name} {listing(parts) or 'finds the same links'}."
