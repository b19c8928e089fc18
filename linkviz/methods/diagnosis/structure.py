"""What the true structure alone can tell of a spurious link."""

from collections.abc import Iterator
from functools import cache

from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, among, link_tuples, partners
from linkviz.runtime.words import listing


def explain_by_structure(problem: Problem, run: Run, spurious: Links) -> Iterator[Finding]:
    are_cancelled = among(spurious, problem.truth.cancelled).tolist()
    partners_of = cache(lambda variable: set(partners(problem.truth.links, variable)))
    steps = run.found_in(spurious) if run.steps else [None] * len(spurious)
    for link, is_cancelled, step in zip(link_tuples(spurious), are_cancelled, steps, strict=True):
        pair = " and ".join(map(problem.name, link))
        between = [problem.name(v) for v in sorted(partners_of(link[0]) & partners_of(link[1]))]
        if is_cancelled:
            reason = "cancelled", f"{pair} share a block, but neither changes the other's effect."
        elif between:
            reason = "two-apart", f"{pair} are not linked, but both are to {listing(between, 3)}."
        else:
            reason = "unknown", f"The cause is unknown: {pair} share no block and no partner."
        yield Finding(link, "spurious", *reason, step)
