"""Why DLED's links differ from the sign links."""

from collections.abc import Iterator

import numpy as np

from linkviz.methods.findings import Finding, Reason
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.problem.sign_links import gains_of
from linkviz.runtime.arrays import Link, Links, among, link_tuples, partners
from linkviz.runtime.words import count


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    for link, step in zip(link_tuples(spurious), run.found_in(spurious), strict=True):
        reason = (
            ("tolerance", "The change of df crosses the tolerance, and does not cross 0.")
            if run.settings.tolerance
            else ("unknown", "Its change of sign is at the edge of what 64-bit floats resolve.")
        )
        yield Finding(link, "spurious", *reason, step)
    are_assumed = among(missed, problem.sign_links.assumed).tolist()
    for link, is_assumed in zip(link_tuples(missed), are_assumed, strict=True):
        yield Finding(link, "missed", *_why_missed(problem, run, link, is_assumed))


def _why_missed(problem: Problem, run: Run, link: Link, is_assumed: bool) -> Reason:
    strings = f"The run's {count(run.population or 0, 'string')}"
    if not (held := _witnesses(problem, run, link, 0)):
        if is_assumed:
            return "assumed", f"{strings} held no witness, and there may be none."
        return "rare-context", f"{strings} held none on which the one changes the other's sign."
    witnesses = count(held, "witness", "witnesses")
    if run.settings.tolerance and not _witnesses(problem, run, link, run.settings.tolerance):
        return "tolerance", f"{strings} held {witnesses}, which the tolerance hides."
    return "masked", f"{strings} held {witnesses}, but no comparison led to this pair."


def _witnesses(problem: Problem, run: Run, link: Link, tolerance: float) -> int:
    """How many of the run's strings show the link, from either end."""
    assert run.sample
    shows = np.zeros(run.sample.size, bool)
    for end, other in link, link[::-1]:
        around = np.array(partners(problem.truth.links, end))
        settings = run.sample.by_variable[around].T
        gains = np.array(
            [
                gains_of(problem.lookup, end, around, settings ^ (around == other) * np.uint8(flip))
                for flip in (0, 1)
            ]
        )
        signs = np.sign(gains) * (np.abs(gains) > max(problem.lookup.rounding[end], tolerance))
        shows |= signs[0] != signs[1]
    return int(shows.sum())
