"""Why a learned function has other links than the real one."""

from collections.abc import Iterator

from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, link_tuples


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    for link, step in zip(link_tuples(spurious), run.found_in(spurious), strict=True):
        text = "Its term is at the edge of what 64-bit floats resolve."
        yield Finding(link, "spurious", "unknown", text, step)
    reason = (
        ("rare-term", "No string that was evaluated showed a term with this pair.")
        if run.learned
        else ("stopped", "No term with this pair had been found when learning stopped.")
    )
    for link in link_tuples(missed):
        yield Finding(link, "missed", *reason)
